"""Noticing, with one stat for each path, that files have changed since they were read."""

import os
import time
from typing import TypeAlias

Stamp: TypeAlias = tuple[int, int, int] | None
UNSETTLED: Stamp = (0, 0, -1)


def stamp(path: str | bytes | os.PathLike[str]) -> Stamp:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_ctime_ns, found.st_size, found.st_ino


def settled_stamp(path: str | bytes | os.PathLike[str]) -> Stamp:
    """A stamp to remember. File clocks tick coarsely, so a very recent one could hide a second edit."""
    found = stamp(path)
    if found is None:
        return None
    tick = 20_000_000 if found[0] % 1_000_000_000 else 2_000_000_000
    return UNSETTLED if abs(time.time_ns() - found[0]) < tick else found


class Watch:
    """The paths that a result was made from. Add each one before reading it."""

    def __init__(self) -> None:
        self._stamps: dict[bytes, Stamp] = {}

    def add(self, path: str | os.PathLike[str]) -> Stamp:
        found = self._stamps[os.fsencode(path)] = settled_stamp(path)
        return found

    def changed(self) -> bool:
        return list(map(stamp, self._stamps)) != list(self._stamps.values())
