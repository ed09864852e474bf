"""A git command, and its checkout as it will find it once the earlier commands of the call have run."""

import os
import re
import time
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ways.base import branch, worktree
from ways.base import git as git_door
from ways.base.paths import real_path, true_name
from ways.checks.call import Call, CutShort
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
_MOST_COMMITS = 500
_PATCH = ("-U0", "--text", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-prefix", "--full-index")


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


class Commit(NamedTuple):
    id: str
    email: str
    written_at: str  # which amending and rebasing keep
    label: str


class Repository(NamedTuple):
    call: Call
    top: str
    folder: str = ""  # from which git is asked, if not from the top
    env: Mapping[str, str] | None = None

    def ask(self, *words: str, stdin: str = "") -> str | None:
        """Git's output, or None if it says no. Raises CutShort if it could not finish."""
        self.call.check_time()
        folder, seconds = self.folder or self.top, self.call.deadline - time.monotonic()
        said = git_door.run(folder, *words, timeout=seconds, stdin=os.fsencode(stdin), env=self.env)
        if said.code is None:
            why = "ran out of time" if said.ended == "timeout" else "could not get git's whole answer"
            raise CutShort(why)
        return said.stdout if said.code == 0 else None

    def read(self, *words: str) -> str:
        """For a question that any sound repository answers."""
        said = self.ask(*words)
        if said is None:
            raise CutShort(f"got an error from `git {words[0]}`")
        return said

    def paths(self, verb: str, *words: str) -> list[str]:
        """Those that git lists by their names from the top."""
        names = (self.ask(verb, "-z", *words) or "").split("\0")[:-1]
        return [true_name(f"{self.top}/{name}") for name in names]

    def seen_by(self, git: GitCommand) -> "Repository":
        return self._replace(folder=git.folder or "")

    def steps(self) -> list[GitCommand]:
        """The earlier git commands in this checkout."""
        tops = (top_of(self.top), None)  # until `git init` has run, it is in another checkout or in none
        return [
            step._replace(is_sure=place in self.call.command.after_success_of)
            for place, step in enumerate(map(git_command, self.call.earlier))
            if step.verb and step.folder and top_of(step.folder) in tops
        ]

    def branch(self) -> str | None:
        """None where HEAD is detached, or an earlier command may have moved it anywhere."""
        name = branch.current(Path(self.top))
        for git in self.steps():
            if git.verb in ("checkout", "switch"):
                name = _switched_to(git, name)
        return name

    def submodules(self) -> list["Repository"]:
        """Those that are checked out, at any depth."""
        if not os.path.isfile(f"{self.top}/.gitmodules"):
            return []
        rows = self.read("ls-files", "-z", "--stage", "--full-name", "--", ":/").split("\0")
        tops = [os.path.join(self.top, row.partition("\t")[2]) for row in rows if row.startswith("160000")]
        inner = [Repository(self.call, top) for top in tops if top_of(top) == top]
        return [each for one in inner for each in (one, *one.submodules())]

    def commits(self, *revisions: str) -> list[Commit]:
        """The newest first. None for a missing revision, since git would refuse the command too."""
        fields = "--format=%H%x00%aE%x00%at%x00%h %aN: %s"
        said = self.ask("log", f"-n{_MOST_COMMITS}", fields, *revisions, "--")
        return [Commit(*row.split("\0", 3)) for row in (said or "").split("\n") if row]

    def default_branch(self, remote: str = "origin") -> str | None:
        """The ref that work is merged into, the remote's copy for choice."""
        usual = ("main", "master", "trunk")
        names = [f"refs/remotes/{remote}/{name}" for name in ("HEAD", *usual)]
        names += [f"refs/heads/{name}" for name in usual]
        rows = self.read("for-each-ref", "--format=%(refname) %(symref)", *names)
        leads_to = dict(row.split(" ") for row in rows.splitlines())
        return next((leads_to[name] or name for name in names if name in leads_to), None)

    def refs_but(self, *names: str) -> list[str]:
        """For `commits`: every branch and tag, except these and those that the call has deleted by now."""
        gone = [*names, "*/HEAD"]
        for git in self.steps():
            if git.verb == "branch" and git.has("-d", "-D", "--delete"):
                gone += git.operands
            elif git.verb == "push" and git.has("-d", "--delete"):
                gone += [f"{git.operands[0]}/{name}" for name in git.operands[1:]]
        left_out = [f"--exclude={name}" for name in gone]
        return [*left_out, "--branches", *left_out, "--remotes", "--tags"]

    def lives_on(self, tip: str, target: str | None) -> bool:
        """Whether `target`, or else HEAD or the default branch, has the same changes, as after a squash."""
        for base in [target] if target else ["HEAD", self.default_branch() or "HEAD"]:
            theirs = self.changed_lines("log", "-p", "--format=", f"-n{_MOST_COMMITS}", base, f"^{tip}")
            if theirs and (own := self.changed_lines("diff", f"{base}...{tip}")) and own <= theirs:
                return True
        return False

    def changed_lines(self, verb: str, *revisions: str) -> set[tuple[str, str]]:
        """Each line that is added or removed, with its file."""
        lines, file = set(), ""
        for line in (self.ask(verb, *_PATCH, *revisions, "--") or "").split("\n"):
            if line.startswith("diff --git "):
                file = line
            elif line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- ")):
                lines.add((file, line))
        return lines


def _switched_to(git: GitCommand, before: str | None) -> str | None:
    if new := git.value("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan"):
        return new
    if not git.is_settled or git.has("--detach") or git.operands == ["-"]:
        return None
    return git.revision if git.operands == [git.revision] else before


def short_name(ref: str) -> str:
    return re.sub("^refs/(heads|remotes/[^/]+)/", "", ref)


def around(call: Call, folder: str | None) -> Repository | None:
    top = top_of(folder) if folder and os.path.isdir(folder) else None
    return Repository(call, top, folder) if folder and top else None


def top_of(folder: str) -> str | None:
    checkout = worktree.checkout_around(Path(real_path(folder)))
    return str(checkout.top) if checkout else None


def own_place(path: str) -> str:
    """Of a link, its own place, unless a slash follows its name."""
    folder, name = os.path.split(path)
    return real_path(path) if name in ("", ".", "..") else true_name(os.path.join(real_path(folder), name))


def is_within(path: str, *tops: str) -> bool:
    """A folder is within itself."""
    return f"{path}/".startswith(tuple(f"{top.rstrip('/')}/" for top in tops))
