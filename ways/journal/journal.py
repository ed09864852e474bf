"""One project's journal. It looks at the files before and after each call, and never reads a command."""

import fcntl
import os
import threading
import time
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from ways.base import inotify, worktree
from ways.base.watch import Stamp, stamp
from ways.journal import copies, notes, repository, versions
from ways.journal.notes import Notes, Span, Versions
from ways.journal.repository import Survey
from ways.journal.versions import NOT_KEPT, PERSON, Version
from ways.journal.watcher import Watcher

_MOST_UNSURVEYED = 200  # changed files that are copied without asking git whether it has them
_MOST_REMEMBERED = 500  # spans, commits and former owners
_COPYING_SECONDS = 5.0
_SHARE_OF_A_CORE, _BURST_SECONDS = 0.03, 1.0  # for surveys that no call waits for
_CLOCK_LAG = 0.005  # by which a file's time can be behind the clock


@lru_cache(8)
def of(root: Path) -> "Journal":
    return Journal(os.path.realpath(root))


def checksum(path: str) -> int:
    return zlib.crc32(os.fsencode(path))


class Journal:
    """Each method but `survey` and `watch` is for use inside `opened`."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.notes = Notes()
        self.edits: dict[str, set[str]] = {}  # by agent, the changed files that no way has been matched with
        self.is_stale = True  # a survey may find something new
        self.is_unsafe = True  # and that may be the person's work
        self._file = copies.folder() / "projects" / copies.name_of(os.fsencode(root))
        self._stored: Stamp = None
        self._is_changed = False
        self._git_stamps: dict[str, tuple[Stamp, list[Stamp]]] = {}
        self._watcher: Watcher | None = None
        self._watched: set[str] = set()
        self._skipped: set[str] = set()  # ignored build output
        self._undecided: set[str] = set()  # new folders that are named like it
        self._has_missed = False  # too much changed at once to note it all
        self._lock = threading.Lock()
        self._surveying = threading.Lock()
        self._watching = threading.Lock()
        self._rested_at = 0.0

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Other threads and processes wait. On a full disk a daemon carries on from memory."""
        with self._lock, _locked(self._file.with_suffix(".lock")):
            if stamp(self._file) != self._stored:
                self._load()
            yield

    def save(self) -> None:
        if self._is_changed:
            with suppress(OSError):
                copies.write(self._file, notes.encoded(self.notes))
                self._stored, self._is_changed = stamp(self._file), False

    def _load(self) -> None:
        self._stored, self._git_stamps = stamp(self._file), {}
        try:
            self.notes = notes.decoded(self._file.read_bytes())
        except OSError:
            self.notes = Notes()
        self.is_stale = True
        self.is_unsafe = not self.notes.tips

    # Calls.

    def begin_turn(self, agent: str) -> None:
        self.notes.turns[agent] = time.time()
        _trim(self.notes.turns)
        self._give_up_on(agent)
        self.look()
        self.is_stale |= not self.is_watched
        self.is_unsafe |= self.is_stale

    def begin_call(self, call: str, agent: str, named: Collection[str], is_plain: bool) -> None:
        self._give_up_on(agent)
        span = Span(agent, time.time() - _CLOCK_LAG, named=list(map(checksum, named)), is_plain=is_plain)
        self.notes.spans[call] = span
        _trim(self.notes.spans)
        self._is_changed = True

    def end_call(self, call: str, agent: str, named: Collection[str], is_plain: bool) -> Span:
        """The span has all that changed in it. If its start was missed, that counts from the last look."""
        if call not in self.notes.spans:
            self.begin_call(call, agent, named, is_plain)
        span = self.notes.spans[call]
        span.end = 0.0
        was_unsafe = self.is_unsafe
        self.look(named)
        self.is_unsafe = was_unsafe
        self.is_stale |= not self.is_watched and not is_plain
        span.end = time.time()
        return span

    def close_call(self, call: str) -> None:
        """Its result has been told."""
        if span := self.notes.spans.get(call):
            span.files, span.staged, span.tips = {}, {}, {}
        if not self._running():
            for path in self.notes.outside:
                self.notes.files.pop(path, None)
            self.notes.outside = []
        self._is_changed = True

    def _give_up_on(self, agent: str) -> None:
        """No event follows a call that was refused, and the person's later edits must not count as its."""
        for span in self._running():
            if span.agent == agent:
                for path, version in list(self.notes.files.items()):
                    if version.changed / 1e9 >= span.start and agent in version.owners:
                        self.set_owners(path, {*version.owners, PERSON})
                span.end, self._is_changed = span.start, True
                self.edits.pop(agent, None)

    def set_owners(self, path: str, owners: Iterable[str]) -> None:
        if version := self.notes.files.get(path):
            self.notes.files[path] = version._replace(owners=tuple(sorted(owners)))
            self._is_changed = True

    def company_of(self, span: Span) -> list[Span]:
        """The other calls that ran at some time during this one."""
        others = [other for other in self.notes.spans.values() if other is not span]
        return [other for other in others if not other.end or other.end > max(span.start, other.start)]

    def _running(self) -> list[Span]:
        return [span for span in self.notes.spans.values() if not span.end]

    # Looking.

    @property
    def is_watched(self) -> bool:
        return self._watcher is not None and not self._has_missed and self._watched >= self.notes.tips.keys()

    def covers(self, path: str) -> bool:
        return any(path.startswith(f"{top}/") for top in self.notes.tips)

    def add_checkout(self, top: str) -> None:
        if top not in self.notes.tips and worktree.git_folder(top):
            self.notes.tips[top] = {}
            self.is_stale = self.is_unsafe = True

    def add_outside(self, paths: Iterable[str]) -> None:
        """Files that no survey would find, and that a call is about to write."""
        new = [path for path in paths if path not in self.notes.files]
        self.notes.outside += new
        self._note(new)

    def look(self, named: Iterable[str] = ()) -> None:
        """Note what has changed, as far as that can be told without a survey."""
        changed = self._told_by_watcher()
        if self.is_watched:
            self._note([*changed, *self.notes.outside])
        else:
            self._note([*changed, *self.notes.files, *filter(self.covers, named)])
        for top in list(self.notes.tips):
            before, now = self._git_stamps.get(top), repository.stamps(top)
            self._git_stamps[top] = now
            self.is_stale |= before != now
            if not before or before[1] != now[1]:
                self._note_tips(top)

    def _told_by_watcher(self) -> list[str]:
        if not self._watcher:
            return []
        try:
            paths = self._watcher.changed() - self._skipped
            paths = {
                path for path in paths if not path.endswith("/.git") and not versions.holds_dependencies(path)
            }
            folders = {path for path in paths if os.path.isdir(path) and not os.path.islink(path)}
            self._undecided |= set(filter(versions.is_named_like_output, folders))
            inside = self._watcher.add(folders - self._undecided, self._skipped)
        except OSError:
            self._watcher, self.is_stale, self.is_unsafe = None, True, True
            return []
        gone = tuple(f"{path}/" for path in paths if not versions.of(path))
        known = [path for path in self.notes.files if path.startswith(gone)] if gone else []
        known += [path for path in paths if path in self.notes.files]
        others = [path for path in (*paths, *inside) if path not in self.notes.files]
        sure = [path for path in others if not versions.is_named_like_output(path)]
        if len(sure) > _MOST_UNSURVEYED:
            self.is_stale = self.is_unsafe = self._has_missed = True
            return known
        self.is_stale |= len(sure) < len(others) or any(map(worktree.git_folder, folders))
        return known + sure

    def _note(self, paths: Iterable[str]) -> None:
        for path in paths:
            before, now = self.notes.files.get(path), versions.of(path)
            if now and not now.is_state_of(before):
                owner = self._changer(path, now.changed / 1e9)
                owners = {owner, *before.owners} if before else {owner}
                since = before.since if before else now.changed / 1e9
                self.notes.files[path] = now._replace(owners=tuple(sorted(owners)), since=since)
                if owner != PERSON:
                    self.edits.setdefault(owner, set()).add(path)
            elif before and not now:
                del self.notes.files[path]
            else:
                continue
            self._is_changed = True
            if before:
                self._remember(path, before)

    def _remember(self, path: str, replaced: Version) -> None:
        for span in self._running():
            span.files.setdefault(path, replaced)
        if replaced.is_kept:  # it may come back under another name, or from a stash
            self.notes.former[replaced.copy[:16]] = list(replaced.owners)
            _trim(self.notes.former)

    def _changer(self, path: str, at: float) -> str:
        """The agent whose call was running at that time. Of several, one that names the file."""
        spans = [span for span in self.notes.spans.values() if span.start <= at <= (span.end or at)]
        naming = [span for span in spans if checksum(path) in span.named]
        agents = {span.agent for span in naming or spans if naming or not span.is_plain}
        return agents.pop() if len(agents) == 1 else PERSON

    def _note_tips(self, top: str) -> None:
        before, now = self.notes.tips[top], repository.tips(top)
        if now != before:
            self.notes.tips[top], self._is_changed = now, True
            for span in self._running():
                span.tips.setdefault(top, before)

    def credit_commits(self, span: Span) -> None:
        """A commit that a call has made is its agent's, and also whose ever work went into it."""
        for top, before in span.tips.items():
            now = self.notes.tips.get(top, {})
            remote = [commit for name, commit in now.items() if name.startswith("refs/remotes/")]
            rows = repository.commits(
                top, now.values(), [*before.values(), *remote], "--format=%at %H", "-n50"
            )
            dated = [row.split() for row in rows if not row.startswith("commit ")]
            made = [commit for at, commit in dated if int(at) >= int(span.start)]
            owners = {span.agent}
            for name in repository.changed_by(top, made) if made else ():
                if version := span.files.get(f"{top}/{name}") or self.notes.files.get(f"{top}/{name}"):
                    owners.update(version.owners)
            self.notes.commits |= {commit[:16]: (sorted(owners), span.start) for commit in made}
            _trim(self.notes.commits)

    # Keeping.

    def keep(self) -> None:
        """Copy what has no copy yet, the smallest first."""
        new = [(version.size, path) for path, version in self.notes.files.items() if not version.copy]
        deadline = time.monotonic() + _COPYING_SECONDS
        for _, path in sorted(new):
            if time.monotonic() > deadline:
                break
            version = versions.kept(path, self.notes.files[path], versions.content_of(path))
            if owners := self.notes.former.get(version.copy[:16]):
                version = version._replace(owners=tuple(owners))
            self.notes.files[path], self._is_changed = version, True

    @property
    def is_rested(self) -> bool:
        return time.monotonic() > self._rested_at - _BURST_SECONDS / _SHARE_OF_A_CORE

    def survey(self) -> None:
        """Ask git about everything, if that may find something new. Calls do not wait while git works."""
        with self._surveying:
            with self.opened():
                if not self.is_stale:
                    return
                self.add_checkout(self.root)
                self.look()
                self.is_stale, checkouts, started = False, list(self.notes.tips), time.time()
            found = repository.survey(checkouts)
            seconds = time.time() - started
            with self.opened():
                self._take(found, started)
                self._skipped, self._has_missed = found.skipped, False
                self.notes.survey_seconds, self.is_unsafe = seconds, self.is_unsafe and self.is_stale
                self._rested_at = max(self._rested_at, time.monotonic()) + seconds / _SHARE_OF_A_CORE
                self.keep()
                self.save()

    def watch(self) -> None:
        """For a daemon, after a survey has said which folders are build output."""
        with self._watching:
            is_new = self._watch_more()
        if is_new:
            self.survey()

    def _watch_more(self) -> bool:
        with self.opened():
            checkouts = [top for top in self.notes.tips if top not in self._watched]
            tops = [*checkouts, *(self._undecided - self._skipped)]
            if self.is_stale or not tops or (self._watched and not self._watcher):
                return False
            self._undecided = set()
        try:
            watcher = self._watcher or Watcher()
            watcher.add(tops, self._skipped)
        except OSError:
            watcher = None
        with self.opened():
            self._watcher = watcher if all(map(inotify.is_local, checkouts if watcher else ())) else None
            self._watched.update(checkouts)
            self._note(list(self.notes.files))
            self.is_stale |= self._watcher is not None  # something may have changed before it was watched
        return self._watcher is not None

    def _take(self, found: Survey, started: float) -> None:
        self._note([*self.notes.files, *found.files])
        listed = {*found.files, *self.notes.outside}
        for path, version in list(self.notes.files.items()):
            if found.is_whole and path not in listed and version.changed / 1e9 < started - _CLOCK_LAG:
                self._remember(path, self.notes.files.pop(path))  # git has it, unless a call is under way
            elif version.copy == NOT_KEPT and version.size <= copies.MAX_FILE:
                self.notes.files[path] = version._replace(copy="")  # there may be room now
        for span in self._running():
            span.staged = self.notes.staged | span.staged
        self.notes.staged = self._staged(found)
        self.notes.tips = {top: self.notes.tips.get(top) or repository.tips(top) for top in found.checkouts}
        self._is_changed = True

    def _staged(self, found: Survey) -> Versions:
        staged = {}
        for path, (top, blob) in list(found.staged.items())[:_MOST_UNSURVEYED]:
            version = self.notes.files.get(path) or Version(0, 0, 0, 0o100644)
            content = repository.contents(top, [blob]).get(blob)
            staged[path] = versions.kept(path, version._replace(copy=""), content)
        return staged


def _trim(newest_last: dict[str, Any]) -> None:
    for key in list(newest_last)[:-_MOST_REMEMBERED]:
        del newest_last[key]


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    try:
        if not path.exists():
            copies.write(path, b"")
        lock = os.open(path, os.O_RDONLY)
    except OSError:
        yield
        return
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)
