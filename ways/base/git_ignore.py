"""Whether git ignores a path, by the repository's rules and the user's."""

import os
from pathlib import Path

from ways.base import git, worktree

_NOT_IGNORED = 1
_AT_ONCE = 200  # paths on one command line


def is_ignored(root: Path, path: Path) -> bool:
    """False outside a repository, and true where git cannot say."""
    if not worktree.git_folder(str(root)):
        return False
    name = os.fsencode(f"./{os.path.relpath(path, root)}\0")
    return (
        git.run(root, "check-ignore", "--quiet", "--stdin", "-z", timeout=5, stdin=name).code != _NOT_IGNORED
    )


def not_ignored(root: Path, paths: list[Path]) -> list[Path]:
    """Those for which `is_ignored` is false. Git is asked about many at once."""
    if not worktree.git_folder(str(root)):
        return paths
    kept = []
    for start in range(0, len(paths), _AT_ONCE):
        kept += _not_ignored(root, paths[start : start + _AT_ONCE])
    return kept


def _not_ignored(root: Path, paths: list[Path]) -> list[Path]:
    names = {f"./{os.path.relpath(path, root)}": path for path in paths}
    # As arguments, because git goes through its whole index for each path on standard input.
    said = git.run(root, "check-ignore", *names, timeout=60)
    ignored = set(said.stdout.split("\n")) - {""}
    if said.code in (0, _NOT_IGNORED) and ignored <= names.keys():
        return [path for name, path in names.items() if name not in ignored]
    # One path made git fail, or came back in quotes.
    return [path for path in paths if not is_ignored(root, path)]


def all_ignored(root: Path) -> frozenset[str]:
    """The absolute paths of ignored files and folders, without what is inside such a folder."""
    if not worktree.git_folder(str(root)):
        return frozenset()
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    listing = git.run(root, "ls-files", *options, timeout=60)
    return frozenset(str(root / name) for name in listing.stdout.split("\0") if name)


def is_file_ignored(root: Path, path: Path) -> bool:
    """By any repository from `root` down, such as a submodule."""
    for folder in path.parents:
        if folder.is_relative_to(root) and worktree.git_folder(str(folder)):
            if is_ignored(folder, path):
                return True
            path = folder
    return False
