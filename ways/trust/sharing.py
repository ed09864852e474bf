"""Which files a project shares: those that git tracks, and markdown that is neither hidden nor ignored."""

import time
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from ways.base import git_ignore, places, tree, worktree
from ways.base.paths import real_path
from ways.base.watch import UNSETTLED, settled_stamp

_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")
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
    for folder in sorted({folder for path in paths for folder in path.parents if folder.is_relative_to(top)}):
        found.append(f"{folder}/.gitignore")
        if own := worktree.git_folder(str(folder)):
            found += [f"{own}/index", f"{own}/info/exclude"]
    return found


@lru_cache(256)
def _remembered(top: Path, paths: frozenset[Path], _: object) -> dict[Path, str]:
    return _unshared(top, paths)


def _unshared(top: Path, paths: Iterable[Path]) -> dict[Path, str]:
    prose = {path for path in paths if tree.has_suffix(path.name, *_MARKDOWN) and not _is_hidden(top, path)}
    reasons = dict.fromkeys(git_ignore.ignored(top, prose), "git ignores it")
    for path in git_ignore.untracked(top, set(paths) - prose):
        kind = "a hidden file" if _is_hidden(top, path) else "not markdown"
        reasons[path] = f"it is {kind}, and git does not track it"
    return reasons


def _is_hidden(top: Path, path: Path) -> bool:
    """The folders of ways are written for the model, so they do not count."""
    return "/." in f"/{path.relative_to(top)}".replace("/.claude/ways/", "/")
