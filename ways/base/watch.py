"""Noticing that files have changed since they were read."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from ways.base.inotify import Notifier

_WORTH_A_NOTIFIER = 30  # paths
_CHECKS_BEFORE_NOTIFIER = 3  # a process that answers one event never gets this far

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
        self._checks = 0
        self._notifier: Notifier | None = None

    def add(self, path: str | os.PathLike[str]) -> Stamp:
        found = self._stamps[os.fsencode(path)] = settled_stamp(path)
        return found

    def changed(self) -> bool:
        if notifier := self._notifier:
            return notifier.fired() or self._differs(notifier.uncovered)
        self._checks += 1
        if self._checks == _CHECKS_BEFORE_NOTIFIER and len(self._stamps) > _WORTH_A_NOTIFIER:
            from ways.base.inotify import Notifier

            with suppress(OSError):  # not Linux, or out of watches
                notifier = Notifier(self._stamps)
        if self._differs(self._stamps):
            return True
        self._notifier = self._notifier or notifier  # only now is it known to have missed nothing
        return False

    def _differs(self, paths: Iterable[bytes]) -> bool:
        return any(stamp(path) != self._stamps[path] for path in paths)
