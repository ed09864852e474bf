"""Which paths git ignores, by the repository's rules and the user's, and which it does not track."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from ways.base import git, worktree

_NOT_IGNORED = 1
_AT_ONCE = 200  # paths on one command line


def is_ignored(repository: Path, path: Path) -> bool:
    """True where git cannot say."""
    name = os.fsencode(f"./{os.path.relpath(path, repository)}\0")
    said = git.run(repository, "check-ignore", "--quiet", "--stdin", "-z", timeout=5, stdin=name)
    return said.code != _NOT_IGNORED


def ignored(top: Path, paths: Iterable[Path]) -> set[Path]:
    """By any repository from `top` down. Git is asked about many at once."""
    return _left_out(top, paths, _ignored_in)


def untracked(top: Path, paths: Iterable[Path]) -> set[Path]:
    return _left_out(top, paths, _untracked_in) if worktree.git_folder(str(top)) else set(paths)


def all_ignored(top: Path) -> frozenset[str]:
    """The absolute paths of ignored files and folders, without what is inside such a folder."""
    if not worktree.git_folder(str(top)):
        return frozenset()
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    listing = git.run(top, "ls-files", *options, timeout=60)
    return frozenset(str(top / name) for name in listing.stdout.split("\0") if name)


def _left_out(top: Path, paths: Iterable[Path], ask: Callable[[Path, list[Path]], set[Path]]) -> set[Path]:
    """A file must pass in its own repository, and a repository in the one around it, as a submodule does."""
    stands_for: dict[Path, dict[Path, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        entry = path
        for folder in path.parents:
            if folder.is_relative_to(top) and worktree.git_folder(str(folder)):
                stands_for[folder][entry].append(path)
                entry = folder
    failed = set()
    for repository, behind in stands_for.items():
        entries = list(behind)
        for start in range(0, len(entries), _AT_ONCE):
            for entry in ask(repository, entries[start : start + _AT_ONCE]):
                failed.update(behind[entry])
    return failed


def _ignored_in(repository: Path, paths: list[Path]) -> set[Path]:
    names = {f"./{path.relative_to(repository)}": path for path in paths}
    # As arguments, because git goes through its whole index for each path on standard input.
    said = git.run(repository, "check-ignore", *names, timeout=60)
    listed = set(said.stdout.split("\n")) - {""}
    if said.code in (0, _NOT_IGNORED) and listed <= names.keys():
        return {names[name] for name in listed}
    # One path made git fail, or came back in quotes.
    return {path for path in paths if is_ignored(repository, path)}


def _untracked_in(repository: Path, paths: list[Path]) -> set[Path]:
    names = [f":(literal){path.relative_to(repository)}" for path in paths]
    listed = git.run(repository, "ls-files", "-z", "--", *names).stdout.split("\0")
    return set(paths) - {repository / name for name in listed}
