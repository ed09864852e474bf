"""A file as it was at one moment, and which files are worth keeping."""

import os
import re
import stat
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ways.base import places
from ways.journal import copies

PERSON = "person"  # the owner of whatever no agent is known to have made
NOT_KEPT = "-"  # in place of a copy's name: the file was too large, or there was no room

_DEPENDENCIES = ("node_modules", "__pycache__")
_MARKS_OF_A_CACHE = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")
# A name alone never makes a file worthless. These count only where git ignores the path as well.
_BUILD_OUTPUT = re.compile(
    r"""(?x) dist | _?build | out | target | obj | bin | vendor | coverage | htmlcov | bower_components
    | Pods | DerivedData | test-results | playwright-report | cmake-build-.* | \.?venv | .*\.egg-info
    | (.*[._-])?cache | \.(next | nuxt | turbo | svelte-kit | gradle | tox | nox | terraform | yarn)
    | \.(pnpm-store | dart_tool | DS_Store | coverage | hypothesis)
    | .*\.(py[co] | o | d | so | a | dylib | class | log | pid | swp | tsbuildinfo)"""
)


class Version(NamedTuple):
    changed: int  # the inode's time of change, in nanoseconds
    size: int
    inode: int
    mode: int
    folder_mode: int = 0o755
    copy: str = ""  # empty until one has been made
    owners: Sequence[str] = (PERSON,)  # of the work in it that git does not have
    since: float = 0.0  # when the oldest of that work was done

    @property
    def is_kept(self) -> bool:
        return self.copy not in ("", NOT_KEPT)

    @property
    def time(self) -> float:
        return self.changed / 1e9

    def content(self) -> bytes | None:
        return copies.get(self.copy) if self.is_kept else None


Versions = dict[str, Version]  # by absolute path


def is_same(one: Version | None, other: Version | None) -> bool:
    return one[:4] == other[:4] if one and other else one is other


def of(path: str) -> Version | None:
    """None for anything but a file or a link."""
    try:
        found = os.lstat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(found.st_mode) and not stat.S_ISLNK(found.st_mode):
        return None
    return Version(found.st_ctime_ns, found.st_size, found.st_ino, found.st_mode)


def time_of_folder(folder: str) -> float:
    """When a file last came or went there. Of a folder that has gone, that is the time of one above it."""
    for above in (Path(folder), *Path(folder).parents):
        with suppress(OSError):
            return os.stat(above).st_ctime
    return 0.0


def content_of(path: str, most: int = copies.MAX_FILE) -> bytes | None:
    """Of a link, where it leads. None if there is no such file, or it is too large to keep."""
    version = of(path)
    if not version or version.size > most:
        return None
    with suppress(OSError):
        if stat.S_ISLNK(version.mode):
            return os.fsencode(os.readlink(path))
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return file.read(most)
    return None


def kept(path: str, version: Version) -> Version:
    """Not if the file has changed since, as a copy of that would pass for the work that it replaced."""
    content = content_of(path)
    return with_copy(path, version, content if is_same(of(path), version) else None)


def with_copy(path: str, version: Version, content: bytes | None) -> Version:
    with suppress(OSError):
        if content is not None:
            version = version._replace(copy=copies.put(content))
            return version._replace(folder_mode=stat.S_IMODE(os.stat(os.path.dirname(path)).st_mode))
    return version._replace(copy=version.copy or NOT_KEPT)


def is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def is_named_like_output(path: str) -> bool:
    return _BUILD_OUTPUT.fullmatch(os.path.basename(path)) is not None


def holds_dependencies(folder: str) -> bool:
    """Or a tool's own cache. Such a folder is never kept, whether or not git ignores it."""
    if os.path.basename(folder) in _DEPENDENCIES or folder in _caches():
        return True
    return any(os.access(f"{folder}/{mark}", os.F_OK) for mark in _MARKS_OF_A_CACHE)


def _caches() -> tuple[str, str]:
    """The home folder may be a repository, and the journal must not keep copies of its copies."""
    return os.path.realpath(places.cache().parent), os.path.realpath(places.state())


def files_at(path: str) -> Iterator[str]:
    """The file itself, or those in the folder, a repository's own among them."""
    if not is_folder(path):
        yield path
    elif not holds_dependencies(path):
        yield from (file for _, files in walk(path, with_git=True) for file in files)


def walk(
    top: str,
    skipped: Container[str] = (),
    is_ignored: bool = False,
    with_git: bool = False,
    on_entering: Callable[[str], None] | None = None,
) -> Iterator[tuple[str, list[str]]]:
    """Each folder from `top` down that may hold work, with its files. Links are not followed."""
    pending, caches = [top], _caches()
    while pending:
        folder = pending.pop()
        if folder in caches:
            continue
        if on_entering:
            on_entering(folder)
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in listing if entry.path not in skipped]
        except OSError:
            continue
        if any(entry.name in _MARKS_OF_A_CACHE for entry in entries):
            continue
        unwanted = _DEPENDENCIES if with_git else (*_DEPENDENCIES, ".git")
        entries = [entry for entry in entries if entry.name not in unwanted]
        if is_ignored:
            entries = [entry for entry in entries if not is_named_like_output(entry.name)]
        yield folder, [entry.path for entry in entries if not entry.is_dir(follow_symlinks=False)]
        pending += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
