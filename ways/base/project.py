"""Which project a folder belongs to. The hook, the commands, config and trust all ask here."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ways.base import tree, worktree
from ways.base.paths import true_name

_OUR_FILES = ("ways", "ways.yaml", "macros")  # under .claude
NEVER_NESTED = (*tree.GENERATED, ".claude")  # what lies under these is not the project's own


@dataclass(frozen=True)
class Project:
    root: Path
    nested: tuple[Path, ...] = ()  # the folders below the root whose own ways apply, nearest first
    cwd: Path | None = field(default=None, compare=False)  # where the agent is

    @property
    def folders(self) -> tuple[Path, ...]:
        return (*self.nested, self.root)

    @property
    def nearest(self) -> Path:
        """The folder whose `.claude` a command writes to."""
        return self.folders[0]

    @cached_property
    def checkout(self) -> Path:
        """The root, or the other worktree of its repository that the agent has entered."""
        return worktree.entered(self.root, self.cwd or self.root)

    @cached_property
    def sources(self) -> tuple[Path, ...]:
        """The checkouts that ways come from: the agent's own, then those that supply what it lacks."""
        main = worktree.main_checkout(self.root)
        return tuple(dict.fromkeys((self.checkout, self.root, main or self.root)))

    def under(self, folder: Path) -> str:
        """One of the project's folders as a path from the root; empty for the root."""
        return "" if folder == self.root else str(folder.relative_to(self.root))

    def checked_out(self, under: str) -> Path:
        return self.checkout / under if under else self.checkout

    def nested_at(self, place: str) -> tuple[Path, ...]:
        """The nested folders whose ways apply in a folder, nearest first. Only the way to it is looked at."""
        relative = self._relative(place) or self._relative(os.path.realpath(place), through_links=True)
        if relative is None:
            return self.nested
        found = []
        under = ""
        for name in filter(None, relative.split("/")):
            under += f"/{name}"
            if name in NEVER_NESTED or os.access(f"{self.checkout}{under}/.git", os.F_OK):
                break
            if any(has_our_files(f"{source}{under}") for source in self.sources):
                found.append(Path(f"{self.root}{under}"))
        return tuple(reversed(found))

    def _relative(self, place: str, through_links: bool = False) -> str | None:
        """A folder's path under the first source that holds it, with a slash at each end."""
        for source in self.sources:
            top = os.path.realpath(source) if through_links else str(source)
            if f"{place}/".startswith(f"{top}/"):
                return f"{place}/".removeprefix(top)
        return None

    def at(self, folder: Path) -> "Project":
        """The project of a command that runs in another folder: this one, or that of another repository."""
        moved = replace(self, cwd=folder)
        there = worktree.checkout_around(folder)
        in_inner_checkout = there and moved.checkout in there.top.parents
        if folder.is_relative_to(moved.checkout) and not in_inner_checkout:
            return moved
        return project_around(folder, folder)


def current_project() -> Project:
    """The project of a command typed in a shell or run by a script."""
    start = os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
    return project_around(Path(start).absolute(), Path.cwd())


def project_around(start: Path, cwd: Path | None = None) -> Project:
    """The checkout that holds `start`. Outside one, the nearest folder with ways, or else a `.claude`."""
    start, cwd = Path(true_name(str(start))), cwd and Path(true_name(str(cwd)))
    with_ways: list[str] = []
    configured = []
    for folder in _upward(str(start)):
        if _is_checkout(folder):
            return Project(Path(folder), tuple(map(Path, with_ways)), cwd)
        if _belongs_in(folder, ".claude"):
            configured.append(folder)
            if has_our_files(folder):
                with_ways.append(folder)
    candidates = with_ways or configured
    return Project(Path(candidates[0]) if candidates else start, (), cwd)


def has_our_files(folder: str) -> bool:
    if not os.access(f"{folder}/.claude", os.F_OK):  # quicker than a stat that raises
        return False
    has_any = any(os.path.lexists(f"{folder}/.claude/{name}") for name in _OUR_FILES)
    return has_any and _belongs_in(folder, ".claude")


def _upward(start: str) -> Iterator[str]:
    """A folder and those above it that are the user's, stopping short of the home folder and `/`."""
    home = os.path.expanduser("~")
    limits = ("", "/", "//", os.path.normpath(home), os.path.realpath(home))
    folder = start
    while folder not in limits:
        if folder == start or _owner(folder) == os.getuid():
            yield folder
        folder = os.path.dirname(folder)


def _is_checkout(folder: str) -> bool:
    return _belongs_in(folder, ".git") and worktree.git_folder(folder) is not None


def _belongs_in(folder: str, name: str) -> bool:
    """Whether a folder has this entry, and it was not put there by another user."""
    owner = _owner(f"{folder}/{name}")
    return owner is not None and (owner == os.getuid() or owner == _owner(folder))


def _owner(path: str) -> int | None:
    try:
        return os.stat(path).st_uid
    except OSError:
        return None
