"""Which project a folder belongs to. The hook, the commands, config and trust all ask here."""

import os
from collections.abc import Iterator
from pathlib import Path

from ways.base import places, worktree

_OUR_FILES = ("ways", "ways.yaml", "macros")  # under .claude


def current_project() -> Path:
    """The project of a command typed in a shell or run by a script."""
    return around(Path(os.environ.get("CLAUDE_PROJECT_DIR") or Path.cwd()).absolute())


def around(start: Path) -> Path:
    """The nearest folder that has ways of its own or is the top of a checkout.

    With no such folder it is the nearest one with a `.claude`, or else `start` itself.
    """
    configured = None
    for folder in _upward(start):
        if _has_ways(folder) or _is_checkout(folder):
            return folder
        if not configured and _is_ours(f"{folder}/.claude"):
            configured = folder
    return configured or start


def enclosing(project: Path) -> tuple[Path, ...]:
    """The folders above a project whose ways also apply, nearest first, up to the top of the checkout."""
    found = []
    for folder in _upward(project):
        if folder != project and _has_ways(folder):
            found.append(folder)
        if _is_checkout(folder):
            break
    return tuple(found)


def owner(path: Path, project: Path) -> Path:
    """Of a project and the folders above it, the one whose `.claude` holds this file."""
    for folder in (project, *project.parents):
        if path.is_relative_to(folder / ".claude"):
            return folder
    return project


def _upward(start: Path) -> Iterator[Path]:
    """A folder and those above it that are the user's, stopping short of the home folder and `/`."""
    home = places.home()
    limits = (home, Path(os.path.realpath(home)))
    for folder in (start, *start.parents):
        if folder in limits or not folder.name:
            return
        if folder == start or _is_ours(folder):
            yield folder


def _has_ways(folder: Path) -> bool:
    claude = f"{folder}/.claude"
    return _is_ours(claude, folder) and any(os.path.lexists(f"{claude}/{name}") for name in _OUR_FILES)


def _is_checkout(folder: Path) -> bool:
    return _is_ours(f"{folder}/.git", folder) and worktree.git_folder(folder) is not None


def _is_ours(path: str | Path, folder: Path | None = None) -> bool:
    """Whether a path is the user's, or belongs to whoever owns the folder that it stands in."""
    try:
        uid = os.lstat(path).st_uid
        return uid == os.getuid() or (folder is not None and uid == folder.stat().st_uid)
    except OSError:
        return False
