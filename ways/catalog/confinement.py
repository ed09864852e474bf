"""The gate before a file that a way would send. Someone else's way must not reach the user's secrets.

A way reaches a file by an include, or by being a link to it. The file passes if `ways trust` has pinned
its place, or if the project shares it: git tracks it, or it is markdown that is neither hidden nor ignored.
"""

import os
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from ways.base import paths, places, tree, worktree
from ways.base.layer import Layer
from ways.base.watch import UNSETTLED, settled_stamp
from ways.catalog.way import Way
from ways.trust import gate, pins

_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")
_KEPT_SECONDS = 10  # the user's own ignore rules can be anywhere, so they are not watched


@dataclass(frozen=True)
class Read:
    """A file that someone other than the user has chosen."""

    layer: Layer  # whose trust decides
    asker: Path  # the way that includes it, or the link
    target: Path  # where that leads: the file, or a linked folder above it
    path: Path  # as written
    real: Path
    top: Path  # of the checkout, with no links in it

    @property
    def pin(self) -> pins.Place:
        """A place inside a project is the same one in each of its worktrees."""
        owner = self.layer.path.parents[1]
        asker = self.asker.relative_to(owner) if self.asker.is_relative_to(owner) else self.asker
        is_for_every_project = self.layer.top is None
        return str(asker), str(self.target if is_for_every_project else _in_checkout(self.target, self.top))


def of_include(way: Way, path: Path, checkout: Path) -> Read | None:
    """None for the user's own way, unless a link of the project decides where the path leads."""
    top, real = real_path(checkout), real_path(path)
    if not way.layer.trusted_by_default:
        return Read(way.layer, way.path, real, path, real, top)
    links = filter(os.path.islink, (path, *path.parents))
    if any(real_path(link.parent).is_relative_to(top) for link in links):
        return Read(gate.project_layer(checkout), way.path, real, path, real, top)
    return None


def of_link(layer: Layer, path: Path) -> Read | None:
    """For a project's way file that really lies outside its folder of ways."""
    if layer.pack or not layer.top:  # a pack's links cannot leave it
        return None
    below_top = (path, *path.parents)[: len(path.parts) - len(layer.top.parts)]
    link = next(filter(os.path.islink, below_top), None)
    if not link:
        return None
    top, real = real_path(layer.top), real_path(path)
    if _in_checkout(real, top).is_relative_to(layer.path.relative_to(layer.top)):
        return None
    return Read(layer, link, real_path(link), path, real, top)


@lru_cache(16_384)
def link_behind(way: Way) -> Read | None:
    return of_link(way.layer, way.path)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _in_checkout(real: Path, top: Path) -> Path:
    for checkout in filter(None, (top, worktree.main_checkout(top))):
        if real.is_relative_to(checkout):
            return real.relative_to(checkout)
    return real


def private(reads: Iterable[Read]) -> dict[Read, str]:
    """Those that need trust, each with the reason."""
    home = Path(paths.real_path(places.home()))
    reasons = {}
    by_top: dict[Path, list[Read]] = {}
    for read in reads:
        if read.top not in read.real.parents:
            reasons[read] = "it is outside the project"
        elif home.is_relative_to(read.top):
            reasons[read] = "the project here holds your whole home folder"
        elif ".git" in map(str.lower, read.real.relative_to(read.top).parts):
            reasons[read] = "it is inside .git"
        else:
            by_top.setdefault(read.top, []).append(read)
    for top, inside in by_top.items():
        reals = frozenset(read.real for read in inside)
        stamps = tuple(map(settled_stamp, deciding_files(top, reals)))
        version = object() if UNSETTLED in stamps else (stamps, time.monotonic() // _KEPT_SECONDS)
        unshared = _unshared(top, reals, version)
        reasons |= {read: unshared[read.real] for read in inside if read.real in unshared}
    return reasons


def deciding_files(top: Path, reals: Iterable[Path]) -> list[str]:
    """Git's answer about these paths can change when one of these files does."""
    found = []
    for folder in sorted({folder for path in reals for folder in path.parents if folder.is_relative_to(top)}):
        found.append(f"{folder}/.gitignore")
        if own := worktree.git_folder(str(folder)):
            found += [f"{own}/index", f"{own}/info/exclude"]
    return found


@lru_cache(256)
def _unshared(top: Path, reals: frozenset[Path], _version: object) -> dict[Path, str]:
    from ways.base import git_ignore  # running a process needs slow imports

    # The folders of ways are written for the model, so they do not count as hidden.
    hidden = {path for path in reals if "/." in f"/{path.relative_to(top)}".replace("/.claude/ways/", "/")}
    prose = {path for path in reals - hidden if tree.has_suffix(path.name, *_MARKDOWN)}
    reasons = dict.fromkeys(git_ignore.ignored(top, prose), "git ignores it")
    for path in git_ignore.untracked(top, reals - prose):
        kind = "a hidden file" if path in hidden else "not markdown"
        reasons[path] = f"it is {kind}, and git does not track it"
    return reasons


@dataclass(frozen=True)
class Gate:
    denying: Callable[[Path], str]  # the user's rule against reading a path, and where it stands
    needs_pins: bool = False  # the agent's sandbox can write the project's ways

    def refusals(self, reads: Iterable[Read]) -> dict[Read, str]:
        """Why each may not be sent, with the fix. Git is asked about all of them at once."""
        standing = cache(lambda layer: gate.Standing(layer, self.needs_pins))
        refused = {}
        unpinned = []
        for read in reads:
            if rule := self.denying(read.path) or self.denying(read.real):
                refused[read] = f"{rule} denies it, so it is not sent; name another file, or change that rule"
            elif not standing(read.layer).may_send(read.pin, read.path):
                unpinned.append(read)
        for read, reason in private(unpinned).items():
            command = standing(read.layer).command
            fix = f"run `{command}`" if command else "move the way to your own ways"
            refused[read] = f"{reason}; to have {places.pretty(read.real)} sent to the model, {fix}"
        return refused
