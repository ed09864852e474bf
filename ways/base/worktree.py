"""What git's own files say about a checkout. Running git would cost more than the whole hook."""

import os
from pathlib import Path

from ways.base import files
from ways.base.errors import WaysError


def _line(path: Path) -> str:
    try:
        return files.read_text(path, 4096).strip().replace("\0", "")
    except (OSError, WaysError):
        return ""


def git_folder(top: Path) -> Path | None:
    """The git folder of a checkout, if `top` is the top of one. An empty `.git` makes no checkout."""
    folder = top / ".git"
    if not os.path.isdir(folder):
        pointer = _line(folder)
        if not pointer.startswith("gitdir: "):
            return None
        folder = top / pointer.removeprefix("gitdir: ")
    return folder if os.path.lexists(folder / "HEAD") else None


def _checkout(folder: Path) -> tuple[Path, Path] | None:
    """The top of the checkout around a folder, and its git folder."""
    for top in (folder, *folder.parents):
        if found := git_folder(top):
            return top, found
    return None


def _repository(git_folder: Path) -> str:
    return os.path.realpath(git_folder / _line(git_folder / "commondir"))


def root(project: Path, cwd: Path) -> Path:
    """The project, or the other worktree of its repository that the agent has entered."""
    if cwd == project or not (entered := _checkout(cwd)) or entered[0] == project:
        return project
    if not (own := _checkout(project)) or os.path.realpath(own[0]) == os.path.realpath(entered[0]):
        return project
    top, git_folder = entered
    repository = _repository(own[1])
    # Anyone can write a `.git` file; only the repository's own record of the worktree proves it.
    registered = os.path.realpath(git_folder.parent) == f"{repository}/worktrees"
    points_back = os.path.realpath(git_folder / _line(git_folder / "gitdir")) == os.path.realpath(
        top / ".git"
    )
    return top if registered and points_back else project
