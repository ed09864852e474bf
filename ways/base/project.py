"""Which project a folder belongs to. The hook, the commands, config and trust all ask here."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from ways.base import worktree

_OUR_FILES = ("ways", "ways.yaml", "macros")  # under .claude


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

    def checked_out(self, folder: Path | None) -> Path:
        """Where one of the project's folders is in that checkout; by default the root."""
        if folder is None or folder not in self.nested:
            return self.checkout
        return self.checkout / folder.relative_to(self.root)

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
    with_ways: list[str] = []
    configured = []
    for folder in _upward(str(start)):
        if _is_checkout(folder):
            return Project(_path(folder), tuple(map(_path, with_ways)), cwd)
        if _belongs_in(folder, ".claude"):
            configured.append(folder)
            if any(os.path.lexists(f"{folder}/.claude/{name}") for name in _OUR_FILES):
                with_ways.append(folder)
    candidates = with_ways or configured
    return Project(_path(candidates[0]) if candidates else start, (), cwd)


@lru_cache(256)
def _path(folder: str) -> Path:
    """Making a Path costs more than the search does, and this runs on every event."""
    return Path(folder)


def _upward(start: str) -> Iterator[str]:
    """A folder and those above it that are the user's, stopping short of the home folder and `/`."""
    limits = _limits(os.path.expanduser("~"))
    folder = start
    while folder not in limits:
        if folder == start or _owner(folder) == os.getuid():
            yield folder
        folder = os.path.dirname(folder)


@lru_cache(4)
def _limits(home: str) -> tuple[str, ...]:
    return "", "/", "//", os.path.normpath(home), os.path.realpath(home)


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
