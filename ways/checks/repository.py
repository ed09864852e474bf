"""A checkout as one command of a call will find it, once the earlier commands have run."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ways.base import branch, worktree
from ways.base.paths import real_path, true_name
from ways.checks import git_command
from ways.checks.call import Call, CutShort
from ways.checks.git_command import GitCommand

_MOST_PATHSPECS = 200  # git is quicker to look at everything than to match more


@dataclass(frozen=True)
class Repository:
    call: Call
    top: str
    folder: str  # from which git is asked

    def ask(self, *words: str) -> str | None:
        return self.call.git(self.folder, *words)

    def read(self, *words: str) -> str:
        """For a question that any sound repository answers."""
        said = self.ask(*words)
        if said is None:
            raise CutShort(f"got an error from `git {words[0]}`")
        return said

    def paths(self, names: str | None) -> list[str]:
        """Of git's names from the top, each of which ends in a NUL."""
        return [true_name(f"{self.top}/{name}") for name in (names or "").split("\0")[:-1]]

    def pathspecs(self, paths: Sequence[str]) -> list[str]:
        """They match these paths, and perhaps more."""
        if len(paths) > _MOST_PATHSPECS or self.top in paths:
            return []
        return [f":(top,literal){path.removeprefix(f'{self.top}/')}" for path in paths]

    def matcher(self, git: GitCommand, pathspecs: Sequence[str]) -> Callable[[str], bool]:
        """No pathspec matches all. Git is asked only about globs and magic."""
        folder = real_path(git.folder or self.top)
        if any(set(spec) & set(":*?[\\") for spec in pathspecs):
            listing = ("ls-files", "-z", "--full-name", "--cached", "--others", "--exclude-standard")
            return set(self.paths(self.call.git(folder, *listing, "--", *pathspecs))).__contains__
        tops = [own_place(os.path.join(folder, spec)) for spec in pathspecs] or [self.top]
        return lambda path: is_within(path, *tops)

    def steps(self) -> list[GitCommand]:
        """The earlier git commands in this checkout."""
        return [
            step._replace(is_sure=place in self.call.command.after_success_of)
            for place, step in enumerate(map(git_command.read, self.call.earlier))
            if step.verb and step.folder and top_of(step.folder) in (self.top, None)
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
        inner = [Repository(self.call, top, top) for top in tops if top_of(top) == top]
        return [each for one in inner for each in (one, *one.submodules())]


def _switched_to(git: GitCommand, before: str | None) -> str | None:
    if new := git.value("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan"):
        return new
    if not git.is_settled or git.has("--detach") or git.operands == ["-"]:
        return None
    if len(git.operands) != 1 or git.arguments.dashes == 0:
        return before
    return before if git.is_file(git.operands[0]) else git.operands[0]


def around(call: Call, folder: str | None) -> Repository | None:
    top = top_of(folder) if folder and os.path.isdir(folder) else None
    return Repository(call, top, real_path(folder)) if folder and top else None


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


def shown(call: Call, paths: Iterable[str]) -> list[str]:
    """From the top of the project, where they are in it."""
    top = real_path(call.event.project.checkout)
    return [path.removeprefix(f"{top}/") for path in paths]
