"""The file of a project's notes. A save adds one line of JSON, which has only what has changed."""

import fcntl
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from ways.base.watch import Stamp, stamp
from ways.journal import copies, versions
from ways.journal.notes import Notes, Span

FORMAT = 1
_SLACK = 1 << 18  # bytes of changes that are never worth a rewrite


def _span(stored: dict[str, Any]) -> Span:
    files, staged = versions.from_rows(stored.pop("files")), versions.from_rows(stored.pop("staged"))
    return Span(**stored, files=files, staged=staged)


_READERS: dict[str, Callable[[Any], Any]] = {  # by the name of a table
    "files": versions.from_row,
    "staged": versions.from_row,
    "unsurveyed": bool,
    "deleted": bool,
    "crowded": bool,
    "tips": dict,
    "commits": tuple,
    "former": list,
    "found": tuple,
    "spans": _span,
    "turns": float,
}


class Storage:
    def __init__(self, root: str) -> None:
        self._file = copies.folder() / "projects" / copies.name_of(os.fsencode(root))
        self._lock = self._file.with_suffix(".lock")
        self._seen: Stamp = None
        self._room = 0  # bytes that may be added before the file is written anew

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Against other processes. If the lock cannot be made, neither can the notes."""
        with ExitStack() as stack:
            with suppress(OSError):
                if not self._lock.exists():
                    copies.make_folder(self._lock.parent)
                lock = os.open(self._lock, os.O_RDONLY | os.O_CREAT, 0o600)
                stack.callback(os.close, lock)
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def has_news(self) -> bool:
        return stamp(self._file) != self._seen

    def load(self) -> Notes:
        """A line that was cut short, or is from a later release, is passed over."""
        self._seen, self._room, notes = stamp(self._file), 0, Notes()
        lines = []
        with suppress(OSError):
            lines = self._file.read_bytes().split(b"\n")
            self._room = _SLACK + len(lines[0]) - sum(map(len, lines[1:]))
        for line in lines:
            with suppress(ValueError, TypeError, KeyError, AttributeError):
                _apply(json.loads(line), notes)
        notes.find_uncopied()
        return notes

    def save(self, notes: Notes) -> None:
        """On a full disk the changes stay unsaved, and a daemon carries on from memory."""
        tables = {name: getattr(notes, name) for name in _READERS}
        if not any(table.unsaved for table in tables.values()):
            return
        notes.spans.unsaved.update(notes.running())  # these change in place
        with suppress(OSError):
            if self._room > 0:
                self._add({name: table for name, table in tables.items() if table.unsaved})
            else:
                self._rewrite(notes)
            for table in tables.values():
                table.unsaved.clear()
        self._seen = stamp(self._file)

    def shorten(self, notes: Notes) -> None:
        """Older lines name copies that are no longer needed."""
        with suppress(OSError):
            self._rewrite(notes)

    def _add(self, tables: dict[str, Any]) -> None:
        changes = {name: {key: table.get(key) for key in table.unsaved} for name, table in tables.items()}
        with open(os.open(self._file, os.O_WRONLY | os.O_APPEND), "wb") as file:
            self._room -= file.write(b"\n" + _line(changes))

    def _rewrite(self, notes: Notes) -> None:
        line = _line({name: getattr(notes, name) for name in _READERS})
        copies.write(self._file, line)
        self._seen, self._room = stamp(self._file), _SLACK + len(line)


def _line(tables: dict[str, Any]) -> bytes:
    return json.dumps({"format": FORMAT, **tables}, default=vars).encode()


def _apply(line: dict[str, Any], notes: Notes) -> None:
    for name, read in _READERS.items() if line["format"] == FORMAT else ():
        table = getattr(notes, name)
        for key, row in line.get(name, {}).items():
            if row is None:
                table.pop(key, None)
            else:
                table[key] = read(row)
