"""The search of a whole repository for its nested folders. The hook never makes it."""

import os
from pathlib import Path

from ways.base import git_ignore, tree
from ways.base.project import NEVER_NESTED, has_our_files

_MAX_SEARCHED = 5_000_000  # entries


def every_nested(top: Path) -> list[Path]:
    """The folders below `top` that have ways, config or macros of their own, and that git does not ignore."""
    found = []
    for folder in tree.walk(top, _MAX_SEARCHED):
        if folder.prefix and os.path.lexists(f"{folder.path}/.git"):
            folder.folders = []
            continue
        if folder.prefix and has_our_files(folder.path):
            found.append(Path(folder.path))
        folder.drop_linked_folders()
        folder.folders = [child for child in folder.folders if child.name not in NEVER_NESTED]
        if not folder.prefix:
            _drop_ignored(folder, top)
    return git_ignore.not_ignored(top, sorted(found))


def _drop_ignored(folder: tree.Folder, top: Path) -> None:
    """Build output can be most of a tree. Asking git at every level would cost more than it saves."""
    kept = set(git_ignore.not_ignored(top, [Path(child.path) for child in folder.folders]))
    folder.folders = [child for child in folder.folders if Path(child.path) in kept]
