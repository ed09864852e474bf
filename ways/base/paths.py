"""A path's true name. A disk that ignores case or Unicode form answers to many, and lists only one."""

import os
import unicodedata
from contextlib import suppress
from functools import lru_cache

MAX_PATH = 4096


def real_path(path: str | os.PathLike[str]) -> str:
    return true_name(os.path.realpath(path))


def own_place(path: str) -> str:
    """Of a link, its own place, unless a slash follows its name."""
    folder, name = os.path.split(path)
    return real_path(path) if name in ("", ".", "..") else true_name(os.path.join(real_path(folder), name))


def true_name(path: str) -> str:
    """An absolute path as its folders list it. Links stay, and so does what is not there yet."""
    if not path.startswith("/") or len(path) > MAX_PATH:
        return path
    folder, below = path, ""
    while folder.strip("/") and not _has_one_name(folder):
        folder, _, name = folder.rpartition("/")
        below = f"/{_as_listed(folder or '/', name)}{below}"
    return folder + below


def _has_one_name(path: str) -> bool:
    """Two quick questions settle it on a disk that tells cases apart."""
    folder, _, name = path.rpartition("/")
    return path.isascii() and os.path.lexists(path) and not os.path.lexists(f"{folder}/{name.swapcase()}")


def _as_listed(folder: str, name: str) -> str:
    if os.path.lexists(f"{folder}/{name}"):
        with suppress(OSError):  # a folder may let us through, and not be listed
            found = os.stat(folder)
            alike = _listing(folder, found.st_ino, found.st_mtime_ns).get(_folded(name), [name])
            return name if name in alike else alike[0]
    return name


@lru_cache(128)
def _listing(folder: str, *_version: int) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        names.setdefault(_folded(name), []).append(name)
    return names


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
