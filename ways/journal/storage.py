"""The file of a project's notes. A save adds one line of JSON, which has only what has changed."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from ways.base.stored import DAMAGED, restored
from ways.base.watch import Stamp, stamp
from ways.journal import copies
from ways.journal.notes import Notes

FORMAT = 1
_SLACK = 1 << 18  # bytes of changes that are never worth a rewrite


def encoded(parts: dict[str, Any]) -> bytes:
    return json.dumps({"format": FORMAT, **parts}, default=vars).encode()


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
            with suppress(*DAMAGED):
                _apply(json.loads(line), notes)
        notes.find_uncopied()
        return notes

    def save(self, notes: Notes, anew: bool = False) -> None:
        """On a full disk the changes stay unsaved, and a daemon carries on from memory."""
        if not anew and not any(table.unsaved for table in notes.tables.values()):
            return
        notes.spans.unsaved.update(notes.running())  # these change in place
        with suppress(OSError):
            if anew or self._room <= 0:
                line = encoded(notes.tables)
                copies.write(self._file, line)
                self._room = _SLACK + len(line)
            else:
                changes = {name: table.changes() for name, table in notes.tables.items() if table.unsaved}
                with open(os.open(self._file, os.O_WRONLY | os.O_APPEND), "wb") as file:
                    self._room -= file.write(b"\n" + encoded(changes))
            for table in notes.tables.values():
                table.unsaved.clear()
        self._seen = stamp(self._file)


def _apply(line: dict[str, Any], notes: Notes) -> None:
    for name, table in notes.tables.items() if line["format"] == FORMAT else ():
        for key, row in line.get(name, {}).items():
            if row is None:
                table.pop(key, None)
            else:
                table[key] = restored(table.kind, row)
