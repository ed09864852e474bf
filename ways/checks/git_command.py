"""A git command's verb and arguments."""

import os
from functools import lru_cache
from typing import NamedTuple

from ways.base.paths import own_place
from ways.shell import SimpleCommand, options, programs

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
_DRY = {"commit": "--short --porcelain"}
_DRY |= dict.fromkeys(("add", "clean", "mv", "push", "read-tree", "reflog", "rm"), "-n")


class GitCommand(NamedTuple):
    verb: str  # empty unless it is git on this machine, and does more than explain or rehearse
    arguments: options.Parsed
    folder: str | None
    is_sure: bool = False  # of an earlier command: it has run and succeeded

    @property
    def operands(self) -> list[str]:
        """Those that are known."""
        return [word for word in self.arguments.operands if word is not None]

    @property
    def is_settled(self) -> bool:
        """Its text says where it runs, and on what."""
        is_listed = None not in self.arguments.operands and not self.has("--pathspec-from-file")
        return is_listed and self.folder is not None

    @property
    def revision(self) -> str:
        """The first operand of a `checkout` or a `reset`, unless that is a path."""
        first = self.operand(0)
        if self.arguments.dashes is not None:
            return first if self.arguments.dashes else ""
        return "" if "*" in first or os.path.lexists(self.path(first)) else first

    def has(self, *spellings: str) -> bool:
        return self.arguments.has(*spellings)

    def value(self, *spellings: str) -> str:
        return next(filter(None, self.arguments.values(*spellings)), "")

    def operand(self, place: int, default: str = "") -> str:
        return next(iter(self.operands[place:]), default)

    def stashes(self, *actions: str) -> bool:
        return self.verb == "stash" and self.operand(0) in actions

    def path(self, word: str) -> str:
        return own_place(os.path.join(self.folder or "/", word))


@lru_cache(64)
def git_command(command: SimpleCommand) -> GitCommand:
    words = command.words[1:] if command.program == "git" and not command.is_remote else ()
    from_verb = options.parse(words, programs.GLOBAL_OPTIONS["git"].split(), leading=True).operands
    verb = next(iter(from_verb), "") or ""
    arguments = options.parse(from_verb[1:], _VALUED.get(verb, "").split())
    if verb == "stash" and (not arguments.operands or arguments.dashes == 0):
        arguments = arguments._replace(operands=("push", *arguments.operands))
    is_rehearsal = arguments.has("-h", "--help", "--dry-run", *_DRY.get(verb, "").split())
    return GitCommand("" if is_rehearsal else verb, arguments, command.folder)
