"""What the journal knows of one project: its files, the calls that ran, and so whose each change is."""

import time
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from os import fsencode
from os.path import dirname
from typing import TypeVar

from ways.journal import copies, repository, versions
from ways.journal.repository import Tips
from ways.journal.versions import PERSON, Version, Versions

CLOCK_LAG = 0.005  # by which a file's time can be behind the clock
_MOST_REMEMBERED = 500
_COPYING_SECONDS = 5.0
_SHORT_CALL = 5.0  # seconds; in a longer one, the person may well have saved a file
_LONGEST_CALL = 900.0  # seconds; after that, its session has probably ended

Value = TypeVar("Value")


def checksum(path: str) -> int:
    return zlib.crc32(fsencode(path))


@dataclass
class Span:
    """The time in which a call ran, and how things stood before whatever changed in it."""

    agent: str
    start: float
    end: float = 0.0  # 0 while it runs
    named: list[int] = field(default_factory=list)  # checksums of the paths that it plainly writes
    is_plain: bool = False  # it writes nothing else
    files: Versions = field(default_factory=dict)
    staged: Versions = field(default_factory=dict)
    tips: dict[str, Tips] = field(default_factory=dict)  # by checkout

    @property
    def is_long(self) -> bool:
        return (self.end or time.time()) - self.start > _SHORT_CALL

    def names(self, path: str) -> bool:
        return checksum(path) in self.named


class Table(dict[str, Value]):
    """It knows which keys `put` has changed, so that a save need not write the others."""

    def __init__(self, kind: type[Value], most: int | None = None) -> None:
        self.kind = kind
        self.unsaved: set[str] = set()
        self._most = most

    def put(self, key: str, value: Value | None) -> None:
        """None removes the key."""
        if value is None and key not in self:
            return
        self.unsaved.add(key)
        if value is None:
            del self[key]
        else:
            self[key] = value
        if self._most and len(self) > self._most:
            self.put(next(iter(self)), None)

    def become(self, other: dict[str, Value]) -> None:
        for key in {*self, *other}:
            if self.get(key) != other.get(key):
                self.put(key, other.get(key))

    def changes(self) -> dict[str, Value | None]:
        return {key: self.get(key) for key in self.unsaved}


class Notes:
    def __init__(self) -> None:
        self.files = Table(Version)  # that git may be unable to restore
        self.staged = Table(Version)  # what the index has, where the file has changed since
        self.unsurveyed = Table(bool)  # those of the files that are noted only while a call names them
        self.deleted = Table(bool)  # so that no survey takes these for newly deleted
        self.crowded = Table(bool, _MOST_REMEMBERED)  # the folders that had too many files to note them all
        self.tips = Table(Tips)  # by checkout
        self.commits = Table(tuple[list[str], float], _MOST_REMEMBERED)  # agents' own: owners and time
        self.former = Table(list[str], _MOST_REMEMBERED)  # the owners of copies whose files have gone
        self.found = Table(tuple[str, str], _MOST_REMEMBERED)  # by path: its latest editor, and what it found
        self.spans = Table(Span, _MOST_REMEMBERED)  # by call
        self.turns = Table(float, _MOST_REMEMBERED)  # when each agent's turn began
        self.tables = dict(vars(self))  # all of the above are stored
        self.uncopied: set[str] = set()
        self.edits: dict[str, set[str]] = {}  # by agent, the changed files that no way has been matched with

    def covers(self, path: str) -> bool:
        return any(path.startswith(f"{top}/") for top in list(self.tips))

    # Calls.

    def begin_call(self, call: str, agent: str, named: Collection[str], is_plain: bool) -> Span:
        span = Span(agent, time.time() - CLOCK_LAG, named=list(map(checksum, named)), is_plain=is_plain)
        self.spans.put(call, span)
        return span

    def close_call(self, call: str) -> None:
        """Its result has been told."""
        if span := self.spans.get(call):
            span.files, span.staged, span.tips = {}, {}, {}
            self.spans.put(call, span)
        for path in () if self.running() else list(self.unsurveyed):
            self.unsurveyed.put(path, None)
            self.files.put(path, None)

    def give_up_on(self, agent: str) -> None:
        """No event follows a call that was refused, and the person's later edits must not count as its."""
        for call, span in self.running().items():
            if span.agent == agent or time.time() - span.start > _LONGEST_CALL:
                self.share(self.changed_in(span), [PERSON])
                span.end = span.start
                self.spans.put(call, span)
                self.edits.pop(span.agent, None)

    def changed_in(self, span: Span) -> list[str]:
        files = self.files.items()
        return [path for path, one in files if one.time >= span.start and span.agent in one.owners]

    def share(self, paths: Iterable[str], owners: Collection[str]) -> None:
        for path in filter(self.files.__contains__, paths):
            self.set_owners(path, {*self.files[path].owners, *owners})
            self.found.put(path, None)

    def running(self) -> dict[str, Span]:
        return {call: span for call, span in self.spans.items() if not span.end}

    def company_of(self, span: Span) -> list[Span]:
        """The other calls that ran at some time during this one."""
        return [other for other in self._spans_since(span.start) if other is not span]

    def _spans_since(self, moment: float) -> list[Span]:
        spans = self.spans.values()
        return [span for span in spans if not span.end or (span.end >= moment and span.end > span.start)]

    # Files.

    def note(self, paths: Iterable[str]) -> None:
        """Look at these files again."""
        changed = {}
        for path in paths:
            now = versions.of(path)
            if not versions.is_same(now, self.files.get(path)):
                changed[path] = now
        if not changed:
            return
        spans = self._spans_since(min((now.time for now in changed.values() if now), default=time.time()))
        self.set_aside(changed)
        for path, now in changed.items():
            if now:
                self._add(path, now, _changers(path, now.time, spans))
            else:
                self.files.put(path, None)
        self.note_deleted([path for path, now in changed.items() if not now])

    def note_deleted(self, paths: Collection[str]) -> None:
        """A deletion is an edit too, unless the call named the file and so has been matched with it."""
        times = {folder: versions.time_of_folder(folder) for folder in set(map(dirname, paths))}
        spans = self._spans_since(min(times.values())) if paths else []
        for path in paths:
            self.deleted.put(path, True)
            if not any(span.names(path) for span in spans):
                self._add_edit(path, _changers(path, times[dirname(path)], spans))

    def set_aside(self, paths: Iterable[str]) -> None:
        """Their versions are about to go from the notes, and a running call may be what has lost them."""
        running = self.running().values()
        for path in filter(self.files.__contains__, paths):
            version = self.files[path]
            for span in running:
                span.files.setdefault(path, version)
            if version.is_kept:  # it may come back under another name, or from a stash
                key = version.copy[:16]
                self.former.put(key, sorted({*version.owners, *self.former.get(key, ())}))

    def _add(self, path: str, now: Version, changers: set[str]) -> None:
        before = self.files.get(path) or now._replace(owners=[], since=now.time)
        self.files.put(path, now._replace(owners=sorted({*changers, *before.owners}), since=before.since))
        self.uncopied.add(path)
        if PERSON in changers:
            self.found.put(path, None)
        elif before.is_kept and not changers.issubset(before.owners):
            self.found.put(path, (min(changers), before.copy[:16]))
        self._add_edit(path, changers)

    def _add_edit(self, path: str, changers: set[str]) -> None:
        for agent in changers - {PERSON}:
            self.edits.setdefault(agent, set()).add(path)

    def set_owners(self, path: str, owners: Iterable[str]) -> None:
        if version := self.files.get(path):
            self.files.put(path, version._replace(owners=sorted(owners)))

    def keep(self) -> None:
        """Copy what has no copy yet, the smallest first."""
        deadline = time.monotonic() + _COPYING_SECONDS
        self.uncopied = {path for path in self.uncopied if path in self.files}
        for path in sorted(self.uncopied, key=lambda path: self.files[path].size):
            if time.monotonic() > deadline:
                break
            self.uncopied.remove(path)
            self.files.put(path, versions.kept(path, self.files[path]))
            if owners := self.former.get(self.files[path].copy[:16]):
                self.set_owners(path, owners)

    def find_uncopied(self) -> None:
        """There may be room now for a small file that had none."""
        for path, version in self.files.items():
            if not version.copy or (not version.is_kept and version.size <= copies.SMALL_FILE):
                self.uncopied.add(path)

    # Commits.

    def note_tips(self, top: str) -> None:
        before, now = self.tips[top], repository.tips(top)
        if now != before:
            self.tips.put(top, now)
            for span in self.running().values():
                span.tips.setdefault(top, before)

    def credit_commits(self, span: Span) -> None:
        """A commit that a call has made is its agent's, and also whose ever work or commit went into it."""
        for top, before in span.tips.items():
            now = self.tips.get(top, {})
            new = repository.dated(top, now.values(), before.values())
            moved = {tip: now.get(name, tip) for name, tip in before.items() if new and now.get(name) != tip}
            replaced = {at: old for old, at in repository.dated(top, moved, moved.values()).items()}
            made = [commit for commit, at in new.items() if at >= int(span.start) or at in replaced]
            owners = {span.agent}
            for name in repository.changed_by(top, made) if made else ():
                if version := span.files.get(f"{top}/{name}") or self.files.get(f"{top}/{name}"):
                    owners.update(version.owners)
            for commit in made:
                old = replaced.get(new[commit])
                authors, since = self.commits.get(old[:16], ([PERSON], 0)) if old else ([], span.start)
                self.commits.put(commit[:16], (sorted({*owners, *authors}), since))


def _changers(path: str, at: float, spans: list[Span]) -> set[str]:
    """The agent whose call was running at that time. Of several, one that names the file."""
    spans = [span for span in spans if span.start <= at <= (span.end or at)]
    naming = [span for span in spans if span.names(path)]
    suspects = naming or [span for span in spans if not span.is_plain]
    agents = {span.agent for span in suspects}
    if len(agents) != 1:
        return {PERSON}
    is_long = any(span.is_long for span in suspects)
    return {*agents, PERSON} if is_long and not naming else agents
