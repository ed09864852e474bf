"""Lets Linux tell us that nothing has changed, so that a large catalog costs an event nothing.

The kernel queues a notice before the write that caused it returns, so an empty queue is as good as a stat.
That holds only for changes made through this kernel and through the watched folder: paths on other file
systems, links and files with a second name are left to stat.
"""

import os
import select
import stat
import sys
from collections.abc import Collection
from typing import Any

_LOCAL = ("ext2", "ext3", "ext4", "xfs", "btrfs", "tmpfs", "overlay", "zfs", "f2fs", "bcachefs")


def opened() -> tuple[Any, int]:
    """A new queue, and the mask of all that changes a file."""
    if sys.platform != "linux":
        raise OSError("inotify is Linux's")
    from inotify_simple import INotify, flags

    moves = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
    return INotify(), moves | flags.MODIFY | flags.ATTRIB


def is_local(path: str) -> bool:
    with open("/proc/self/mounts", errors="surrogateescape") as table:
        rows = [line.split() for line in table]
    types = {row[1].replace("\\040", " ").rstrip("/") + "/": row[2] for row in rows}  # by mount point
    real = os.path.realpath(path) + "/"
    return types.get(max(filter(real.startswith, types), key=len, default="")) in _LOCAL


class Notifier:
    """Watches the folders among `paths`. `uncovered` are those that it cannot answer for."""

    def __init__(self, paths: Collection[bytes]) -> None:
        self._inotify, changes = opened()
        local: dict[int, bool] = {}
        watched: dict[bytes, int] = {}
        for path in filter(os.path.isdir, paths):
            device = os.stat(path).st_dev
            if device not in local:
                local[device] = is_local(os.fsdecode(path))
            if local[device]:
                self._inotify.add_watch(path, changes)
                watched[path] = device
        self.uncovered = [path for path in paths if not _is_covered(path, os.lstat(path), watched)]

    def fired(self) -> bool:
        """The queue is never read, so this stays true for every thread that asks."""
        poller = select.poll()
        poller.register(self._inotify, select.POLLIN)
        return bool(poller.poll(0))


def _is_covered(path: bytes, found: os.stat_result, watched: dict[bytes, int]) -> bool:
    if watched.get(os.path.dirname(path)) != found.st_dev:
        return False
    if stat.S_ISDIR(found.st_mode):
        return path in watched
    return stat.S_ISREG(found.st_mode) and found.st_nlink == 1
