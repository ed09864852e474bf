"""One project's journal. It keeps the notes up with the files, as cheaply as it can."""

import os
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, filterfalse, islice
from pathlib import Path

from ways.base import worktree
from ways.base.project import project_around
from ways.base.watch import Stamp
from ways.journal import copies, repository, versions
from ways.journal.notes import CLOCK_LAG, Notes, Span
from ways.journal.repository import Survey
from ways.journal.storage import Storage
from ways.journal.versions import Version, Versions
from ways.journal.watcher import Watcher

_MOST_UNASKED = 200  # changed files that are copied without asking git whether it has them
_MOST_NAMED = 5_000  # files of one call that no survey would find
_SHARE_OF_A_CORE, _BURST_SECONDS = 0.03, 1.0  # for surveys that no call waits for


@lru_cache(8)
def of(root: Path) -> "Journal":
    return Journal(os.path.realpath(root))


class Journal:
    """Each method but `survey`, `watch`, `tidy` and `take_edits` is for use inside `opened`."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.notes = Notes()
        self.is_stale = True  # a survey may find something new
        self.is_unsafe = True  # and that may be the person's work
        self.survey_seconds = 0.0  # that the last one took
        self._surveyed_at = 0.0  # git has every file that is older and is not in the notes
        self._storage = Storage(root)
        self._watcher = Watcher()
        self._git_stamps: dict[str, tuple[Stamp, list[Stamp]]] = {}
        self._has_missed = False  # too much changed at once to note it all
        self._lock = threading.Lock()
        self._surveying = threading.Lock()
        self._watching = threading.Lock()
        self._rested_at = 0.0

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Other threads and processes wait."""
        with self._lock, self._storage.locked():
            if self._storage.has_news():
                self.notes, self._git_stamps, self._surveyed_at = self._storage.load(), {}, 0.0
                self.is_stale = True
                self.is_unsafe |= not self.notes.tips
            try:
                yield
            finally:
                self._storage.save(self.notes)

    def tidy(self) -> None:
        with self.opened():
            self._storage.save(self.notes, anew=True)  # older lines name copies that are no longer needed
        copies.tidy()
        copies.reserve_room()

    # Calls.

    def begin_turn(self, agent: str) -> None:
        self.notes.turns.put(agent, time.time())
        self.notes.give_up_on(agent)
        self.look()
        self.is_unsafe |= self.is_stale

    def end_call(self, call: str, agent: str, named: Collection[str], is_plain: bool) -> Span:
        """The span has all that changed in it. If its start was missed, that counts from the last look."""
        span = self.notes.spans.get(call) or self.notes.begin_call(call, agent, named, is_plain)
        span.end = 0.0
        was_unsafe = self.is_unsafe
        self.look(named, is_plain)
        self.is_unsafe = was_unsafe
        span.end, span.staged = time.time(), self.notes.staged | span.staged
        self.notes.spans.put(call, span)
        if span.is_long and not span.is_plain:  # some changes were noted before that was known
            self.notes.share(filterfalse(span.names, self.notes.changed_in(span)), [versions.PERSON])
        return span

    def take_edits(self, agent: str) -> set[str]:
        with self._lock:
            return self.notes.edits.pop(agent, set())

    # Where to look.

    def add_checkout_around(self, folder: str) -> None:
        if folder in self.notes.tips:
            return
        if not self.notes.covers(f"{folder}/") or os.path.lexists(f"{folder}/.git"):
            top = os.path.realpath(project_around(Path(folder)).root)
            if top not in self.notes.tips and worktree.git_folder(top):
                self.notes.tips.put(top, {})
                self.is_stale = self.is_unsafe = True

    def is_beyond_surveys(self, path: str) -> bool:
        """Outside every checkout, among git's hooks, or holding a repository and so git's own copies."""
        has_repository = any(f"{top}/.git/".startswith(f"{path}/") for top in self.notes.tips)
        return has_repository or "/.git/hooks" in path or not self.notes.covers(path)

    def add_unsurveyed(self, paths: Iterable[str]) -> None:
        found = list(islice(chain.from_iterable(map(versions.files_at, paths)), _MOST_NAMED))
        if len(found) == _MOST_NAMED:
            self.notes.crowded.put(os.path.commonpath(found), True)
        new = [path for path in found if path not in self.notes.files]
        self.notes.note(new)
        for path in filter(self.notes.files.__contains__, new):
            self.notes.unsurveyed.put(path, True)

    # Looking.

    @property
    def is_watched(self) -> bool:
        return not self._has_missed and self._watcher.watches(list(self.notes.tips))

    def look(self, named: Iterable[str] = (), only_named: bool = False) -> None:
        """Note what has changed, as far as that can be told without a survey."""
        paths = [*self._told_by_watcher(), *self.notes.unsurveyed]
        if not self.is_watched:
            paths += filter(self._may_hold_work, named)
            paths += () if only_named else self.notes.files
            self.is_stale |= not only_named  # only a survey finds what the person has saved since
        self.notes.note(paths)
        for top in () if only_named else list(self.notes.tips):
            before, now = self._git_stamps.get(top), repository.stamps(top)
            self._git_stamps[top] = now
            self.is_stale |= before != now
            if not before or before[1] != now[1]:
                self.notes.note_tips(top)

    def _may_hold_work(self, path: str) -> bool:
        """A file that git has must stay out of the notes, or it would count as the person's work."""
        if path in self.notes.files:
            return True
        version = None if self.is_beyond_surveys(path) else versions.of(path)
        return version is not None and version.time >= self._surveyed_at

    def _told_by_watcher(self) -> list[str]:
        changes, files = self._watcher.changes(), self.notes.files
        folders = tuple(f"{folder}/" for folder in changes.folders)
        known = [path for path in files if path.startswith(folders)] if folders else []
        known += filter(files.__contains__, changes.files)
        others = [path for path in changes.files if path not in files]
        sure = [path for path in others if not versions.is_named_like_output(path)]
        if len(sure) > _MOST_UNASKED or not changes.is_whole:
            self.is_stale = self.is_unsafe = self._has_missed = True
            return known
        self.notes.note_deleted([path for path in sure if path not in changes.new and not versions.of(path)])
        self.is_stale |= changes.needs_survey or len(sure) < len(others)
        return known + sure

    @property
    def is_behind(self) -> bool:
        """A survey is due, or one is under way and its news is not in the notes yet."""
        return self.is_stale or self._surveying.locked()

    @property
    def is_rested(self) -> bool:
        return time.monotonic() > self._rested_at - _BURST_SECONDS / _SHARE_OF_A_CORE

    def survey(self) -> None:
        """Ask git about everything, if that may find something new. Calls do not wait while git works."""
        with self._surveying:
            with self.opened():
                if not self.is_stale:
                    return
                started = time.time()
                self.add_checkout_around(self.root)
                self.look()
                self.is_stale, checkouts = False, list(self.notes.tips)
            found = repository.survey(checkouts)
            with self.opened():
                self._take(found, started)
                self._watcher.skipped = found.skipped
                self._has_missed &= self.is_stale
                self.is_unsafe &= self.is_stale
                self.survey_seconds = time.time() - started
                rest = self.survey_seconds / _SHARE_OF_A_CORE
                self._rested_at = max(self._rested_at, time.monotonic()) + rest
                self.notes.find_uncopied()
                self.notes.keep()

    def watch(self) -> None:
        """For a daemon, after a survey."""
        with self._watching:
            with self._lock:
                tops = set() if self.is_stale else self._watcher.wanted(self.notes.tips)
            if not tops:
                return
            self._watcher.add(tops)
            with self.opened():
                self._watcher.checkouts |= tops & self.notes.tips.keys()
                self.notes.note(list(self.notes.files))
                self.is_stale |= self.is_watched  # something may have changed before it was watched
        self.survey()

    def _take(self, found: Survey, started: float) -> None:
        notes = self.notes
        notes.note([*notes.files, *found.files])
        notes.note_deleted(found.deleted - notes.deleted.keys())
        if found.is_whole:
            self._surveyed_at = started - CLOCK_LAG
            notes.deleted.become(dict.fromkeys(found.deleted, True))
        unlisted = notes.files.keys() - {*found.files, *notes.unsurveyed} if found.is_whole else ()
        in_git = [path for path in unlisted if notes.files[path].time < started - CLOCK_LAG]
        notes.set_aside(in_git)  # unless a call is under way
        for path in in_git:
            notes.files.put(path, None)
        for span in notes.running().values():
            span.staged = notes.staged | span.staged
        for folder in found.crowded:
            notes.crowded.put(folder, True)
        notes.staged.become(self._staged(found))
        present = filter(worktree.git_folder, {*found.checkouts, *notes.tips})  # a call may have added one
        notes.tips.become({top: notes.tips.get(top) or repository.tips(top) for top in present})

    def _staged(self, found: Survey) -> Versions:
        staged = {}
        for path, (top, blob) in islice(found.staged.items(), _MOST_UNASKED):
            version = self.notes.files.get(path) or Version(0, 0, 0, 0o100644)
            content = repository.contents(top, [blob]).get(blob)
            staged[path] = versions.with_copy(path, version._replace(copy=""), content)
        return staged
