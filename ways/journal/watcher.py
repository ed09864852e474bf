"""Which paths of a tree have changed, as Linux tells it. It spares a call from waiting for `git status`."""

import os
from collections.abc import Iterable

from ways.base import inotify
from ways.journal import versions

_MAX_FOLDERS = 30_000


class Watcher:
    """Raises OSError where there is no inotify, or no room for so many watches."""

    def __init__(self) -> None:
        self._inotify, self._changes = inotify.opened()
        self._folders: dict[int, str] = {}

    def add(self, tops: Iterable[str], skipped: set[str]) -> list[str]:
        """Returns the files in these folders. Each is watched before it is listed, so that none slips by."""
        walks = (versions.walk(top, skipped, on_entering=self._watch) for top in tops)
        return [path for walk in walks for _, files in walk for path in files]

    def _watch(self, folder: str) -> None:
        if len(self._folders) > _MAX_FOLDERS:
            raise OSError("too many folders")
        try:
            self._folders[self._inotify.add_watch(folder, self._changes)] = folder
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return

    def changed(self) -> set[str]:
        """Files and folders, since the last time. Raises OSError if some were missed."""
        paths = set()
        for event in self._inotify.read(timeout=0):
            if event.wd < 0:
                raise OSError("the queue overflowed")
            if event.name and event.wd in self._folders:
                paths.add(os.path.join(self._folders[event.wd], event.name))
        return paths
