"""A git command's verb and arguments."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ways.shell import SimpleCommand
    from ways.shell.options import Parsed

_BEFORE_THE_VERB = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_VALUED = {
    "commit": "-m --message -F --file -C --reuse-message -c --reedit-message --fixup --squash --author --date"
    " -t --template --cleanup --trailer",
    "checkout": "-b -B --orphan",
    "switch": "-c -C --create --force-create --orphan",
    "init": "-b --initial-branch --template",
    "restore": "-s --source",
    "clean": "-e --exclude",
    "stash": "-m --message",
    "tag": "-m --message -F --file",
    "merge": "-m -F --file -s --strategy -X --strategy-option",
    "push": "-o --push-option --repo --receive-pack --exec",
}
_DRY_WITH_N = ("add", "clean", "mv", "push", "read-tree", "reflog", "rm")


class GitCommand(NamedTuple):
    verb: str
    arguments: "Parsed"
    folder: str | None

    @property
    def operands(self) -> list[str]:
        """Those that are known."""
        return [word for word in self.arguments.operands if word is not None]

    @property
    def is_settled(self) -> bool:
        """Its text says where it runs, and on what."""
        is_listed = None not in self.arguments.operands and not self.has("--pathspec-from-file")
        return is_listed and self.folder is not None

    def has(self, *spellings: str) -> bool:
        return self.arguments.has(*spellings)

    def value(self, *spellings: str) -> str:
        return next(filter(None, self.arguments.values(*spellings)), "")


def program(command: "SimpleCommand") -> str:
    return (command.words[0] or "").rpartition("/")[2] if command.words else ""


def from_verb(command: "SimpleCommand") -> tuple[str | None, ...]:
    """Empty for any other program, and for git on another machine."""
    if program(command) != "git" or command.is_remote:
        return ()
    words = command.words[1:]
    while words and (words[0] or "").startswith("-"):
        words = words[2 if words[0] in _BEFORE_THE_VERB else 1 :]
    return words


def verb(command: "SimpleCommand") -> str:
    return next(iter(from_verb(command)), "") or ""


@lru_cache(64)
def read(command: "SimpleCommand") -> GitCommand | None:
    """None unless it is git, and does more than explain or rehearse."""
    from ways.shell import options  # the shell parser is slow to import

    name = verb(command)
    arguments = options.parse(from_verb(command)[1:], _VALUED.get(name, "").split())
    is_rehearsal = arguments.has("-h", "--help", "--dry-run") or (name in _DRY_WITH_N and arguments.has("-n"))
    return GitCommand(name, arguments, command.folder) if name and not is_rehearsal else None
