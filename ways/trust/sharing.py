"""Which files a project shares: those that git tracks, and markdown that is neither hidden nor ignored."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

from ways.base import git, git_ignore, places, tree, worktree
from ways.base.paths import real_path
from ways.base.watch import UNSETTLED, settled_stamp

_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")
_AT_ONCE = 200  # paths on one command line
_KEPT_SECONDS = 10  # the user's own ignore rules can be anywhere, so they are not watched


def private(top: Path, paths: Iterable[Path]) -> dict[Path, str]:
    """Those that the checkout does not share, each with the reason. All paths are real ones."""
    holds_home = Path(real_path(places.home())).is_relative_to(top)
    reasons = {}
    inside = set()
    for path in paths:
        if top not in path.parents:
            reasons[path] = "it is outside the project"
        elif holds_home:
            reasons[path] = "the project here holds your whole home folder"
        elif ".git" in map(str.lower, path.relative_to(top).parts):
            reasons[path] = "it is inside .git"
        else:
            inside.add(path)
    stamps = tuple(map(settled_stamp, deciding_files(top, inside)))
    if UNSETTLED in stamps:
        return reasons | _unshared(top, inside)
    return reasons | _remembered(top, frozenset(inside), (stamps, time.monotonic() // _KEPT_SECONDS))


def deciding_files(top: Path, paths: Iterable[Path]) -> list[str]:
    """Git's answer about these paths can change when one of these files does."""
    found = []
    for folder in sorted({folder for path in paths for folder in _folders(top, path)}):
        found.append(f"{folder}/.gitignore")
        if own := worktree.git_folder(str(folder)):
            found += [f"{own}/index", f"{own}/info/exclude"]
    return found


def _folders(top: Path, path: Path) -> list[Path]:
    return [folder for folder in path.parents if folder.is_relative_to(top)]


@lru_cache(256)
def _remembered(top: Path, paths: frozenset[Path], _: object) -> dict[Path, str]:
    return _unshared(top, paths)


def _unshared(top: Path, paths: Iterable[Path]) -> dict[Path, str]:
    prose = {path for path in paths if tree.has_suffix(path.name, *_MARKDOWN) and not _is_hidden(top, path)}
    others = set(paths) - prose
    reasons = dict.fromkeys(_failing(top, prose, git_ignore.not_ignored), "git ignores it")
    untracked = _failing(top, others, _tracked) if worktree.git_folder(str(top)) else others
    for path in untracked:
        kind = "a hidden file" if _is_hidden(top, path) else "not markdown"
        reasons[path] = f"it is {kind}, and git does not track it"
    return reasons


def _is_hidden(top: Path, path: Path) -> bool:
    """The folders of ways are written for the model, so they do not count."""
    return "/." in f"/{path.relative_to(top)}".replace("/.claude/ways/", "/")


def _failing(top: Path, paths: set[Path], passing: Callable[[Path, list[Path]], list[Path]]) -> set[Path]:
    """A file must pass in its own repository, and a repository in the one around it, as a submodule does."""
    asked: dict[Path, dict[Path, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        entry = path
        for folder in _folders(top, path):
            if worktree.git_folder(str(folder)):
                asked[folder][entry].append(path)
                entry = folder
    failed = set()
    for repository, entries in asked.items():
        for entry in entries.keys() - passing(repository, list(entries)):
            failed.update(entries[entry])
    return failed


def _tracked(repository: Path, paths: list[Path]) -> list[Path]:
    names = [f":(literal){path.relative_to(repository)}" for path in paths]
    listed = []
    for start in range(0, len(names), _AT_ONCE):
        said = git.run(repository, "ls-files", "-z", "--", *names[start : start + _AT_ONCE])
        listed += said.stdout.split("\0")
    return [repository / name for name in listed]
