"""What git's own files say about a checkout. Running git would cost more than the whole hook."""

import os
from pathlib import Path
from typing import NamedTuple

from ways.base import files
from ways.base.paths import real_path


class Checkout(NamedTuple):
    top: Path
    git_folder: Path


def text_of(path: Path) -> str:
    """One of git's small files; empty if it cannot be read."""
    return files.text_or_empty(path).strip().replace("\0", "")


def git_folder(top: str) -> str | None:
    """The git folder of a checkout, if `top` is the top of one. An empty `.git` makes no checkout."""
    folder = f"{top}/.git"
    if os.path.isfile(folder):
        pointer = text_of(Path(folder))
        if not pointer.startswith("gitdir: "):
            return None
        folder = os.path.join(top, pointer.removeprefix("gitdir: "))
    return folder if os.path.lexists(f"{folder}/HEAD") else None


def checkout_around(folder: Path) -> Checkout | None:
    for top in (folder, *folder.parents):
        if found := git_folder(str(top)):
            return Checkout(top, Path(found))
    return None


def entered(root: Path, cwd: Path) -> Path:
    """The top of the other worktree of `root`'s repository that holds `cwd`, or else `root`."""
    if cwd == root:
        return root
    other = checkout_around(cwd)
    if not other or other.top == root:
        return root
    own = checkout_around(root)
    if not own or _same(own.top, other.top):
        return root
    return other.top if _is_worktree_of(_repository(own), other) else root


def main_checkout(top: Path) -> Path | None:
    """The main checkout of a linked worktree, if that lists it. A bare repository has none."""
    folder = git_folder(str(top)) if os.path.isfile(f"{top}/.git") else None
    if not folder:
        return None
    checkout = Checkout(top, Path(folder))
    repository = Path(real_path(_repository(checkout)))
    if repository.name == ".git" and _is_worktree_of(repository, checkout):
        return repository.parent
    return None


def _repository(checkout: Checkout) -> Path:
    return checkout.git_folder / text_of(checkout.git_folder / "commondir")


def _is_worktree_of(repository: Path, checkout: Checkout) -> bool:
    """Anyone can write a `.git` file; only the repository's own record of the worktree proves it."""
    registered = _same(checkout.git_folder.parent, repository / "worktrees")
    recorded_place = checkout.git_folder / text_of(checkout.git_folder / "gitdir")
    return registered and _same(recorded_place, checkout.top / ".git")


def _same(one: Path, other: Path) -> bool:
    return real_path(one) == real_path(other)
