"""Which paths of a tree have changed, as Linux tells it. It spares a call from waiting for `git status`."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from ways.base import inotify, worktree
from ways.journal import versions

_MAX_FOLDERS = 30_000
_IS_FOLDER, _WATCH_ENDED = 0x40000000, 0x8000  # IN_ISDIR and IN_IGNORED
_CAME = 0x100 | 0x80  # IN_CREATE and IN_MOVED_TO


@dataclass
class Changes:
    files: set[str] = field(default_factory=set)
    new: set[str] = field(default_factory=set)  # those that were made since, whether or not they are left
    folders: set[str] = field(default_factory=set)  # that have come or gone, with all that is in them
    needs_survey: bool = False
    is_whole: bool = True


class Watcher:
    """Where there is no inotify, or no room for so many watches, it watches no checkout."""

    def __init__(self) -> None:
        self.checkouts: set[str] = set()
        self.skipped: set[str] = set()  # ignored build output
        self._undecided: set[str] = set()  # new folders that are named like it
        self._folders: dict[int, str] = {}
        self._is_usable = True

    def wanted(self, checkouts: Iterable[str]) -> set[str]:
        """The folders that are yet to be watched, once a survey has said which are build output."""
        undecided, self._undecided = self._undecided, set()
        return {*checkouts} - self.checkouts | undecided - self.skipped if self._is_usable else set()

    def add(self, tops: Collection[str]) -> list[str]:
        """Returns the files in these folders. Each is watched before it is listed, so that none slips by."""
        try:
            if not self._folders:
                self._inotify, self._mask = inotify.opened()
            if not all(map(inotify.is_local, filter(worktree.git_folder, tops))):
                raise OSError("another machine may write there")
            walks = (versions.walk(top, self.skipped, on_entering=self._watch) for top in tops)
            return [path for walk in walks for _, files in walk for path in files]
        except OSError:
            self._is_usable = False
            return []

    def watches(self, checkouts: Iterable[str]) -> bool:
        return self._is_usable and bool(self.checkouts) and self.checkouts.issuperset(checkouts)

    def _watch(self, folder: str) -> None:
        if len(self._folders) > _MAX_FOLDERS:
            raise OSError("too many folders")
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            self._folders[self._inotify.add_watch(folder, self._mask)] = folder

    def changes(self) -> Changes:
        """Since the last time."""
        found = Changes()
        if not self._is_usable or not self._folders:
            return found
        for event in self._inotify.read(timeout=0):
            if event.wd < 0:  # the queue has overflowed, perhaps with news of folders
                found.is_whole, self.checkouts = False, set()
            elif event.mask & _WATCH_ENDED:
                self._folders.pop(event.wd, None)
            elif event.name and event.wd in self._folders:
                path = f"{self._folders[event.wd]}/{event.name}"
                if event.name == ".git":
                    found.needs_survey = True
                elif path not in self.skipped:
                    (found.folders if event.mask & _IS_FOLDER else found.files).add(path)
                    if event.mask & _CAME:
                        found.new.add(path)
        self._enter_new_folders(found)
        return found

    def _enter_new_folders(self, found: Changes) -> None:
        present = filter(versions.is_folder, found.folders)
        new = {folder for folder in present if not versions.holds_dependencies(folder)}
        undecided = set(filter(versions.is_named_like_output, new))
        self._undecided |= undecided
        found.files.update(self.add(new - undecided))
        found.needs_survey |= bool(undecided) or any(map(worktree.git_folder, new))
        found.is_whole &= self._is_usable
