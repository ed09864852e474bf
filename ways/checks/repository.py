"""A checkout as one command of a call will find it, once the earlier commands have run."""

import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ways.base import branch, worktree
from ways.base import git as git_door
from ways.base.paths import real_path, true_name
from ways.checks.call import Call, CutShort
from ways.checks.git_command import GitCommand, git_command

_MOST_COMMITS = 500
_PATCH = ("-U0", "--text", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-prefix", "--full-index")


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


def is_within(path: str, *tops: str) -> bool:
    """A folder is within itself."""
    return f"{path}/".startswith(tuple(f"{top.rstrip('/')}/" for top in tops))
