"""The database. While it cannot be written, a daemon carries on from memory and saves later."""

import os
import re
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ways.base import files, places
from ways.base.errors import WaysError
from ways.base.watch import stamp
from ways.session.record import Record, decoded, encoded

FORMAT = 2
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS records (
    session TEXT, agent TEXT, day INTEGER, record TEXT, PRIMARY KEY (session, agent)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS records_by_day ON records (day);
CREATE TABLE IF NOT EXISTS log (
    id INTEGER PRIMARY KEY, time REAL, session TEXT, agent TEXT, project TEXT, token TEXT, action TEXT,
    way TEXT, trigger TEXT, fragment TEXT, score REAL, chars INTEGER, tokens INTEGER, window INTEGER,
    macro TEXT, macro_ms INTEGER);
CREATE INDEX IF NOT EXISTS log_by_session ON log (session);
-- Format 1 logged the text that a trigger matched. Of that, keep only plain words.
UPDATE log SET fragment = '' WHERE fragment GLOB '*[^A-Za-z ]*' AND trigger IN
    ('pattern', 'commands', 'files', 'reads', 'content', 'urls', 'output', 'check');
UPDATE records SET record = without_matched_text(record);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_NETWORK_FILE_SYSTEM = re.compile(r"nfs|cifs|smb|afs|afp|9p|ceph|lustre|gpfs|webdav|fuse\.")
_FRAGMENT = re.compile(r'"fragment": "(?:[^"\\]|\\.)*"')
_REMEMBERED = 512
_FAULTS = (sqlite3.Error, OSError)


class Store:
    def __init__(self, resident: bool = False) -> None:
        self.path = places.state() / "ways.db"
        self.problem: str | None = None  # for the person
        self.resident = resident
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._recent: dict[tuple[str, str], tuple[str, Record]] = {}  # as stored, and with what is not
        self._unsaved: set[tuple[str, str]] = set()

    def read(self, session: str, agent: str) -> Record:
        with self._lock:
            return self._load((session, agent)).copy()

    @contextmanager
    def edit(self, session: str, agent: str) -> Iterator[Record]:
        """One transaction. Raises WaysError if the result could be remembered nowhere."""
        key = session, agent
        with self._lock:
            with suppress(*_FAULTS):
                self._execute("BEGIN IMMEDIATE")
            try:
                before = self._load(key)
                record = before.copy()
                yield record
                record.day = int(time.time() // 86400)
                if record != before:
                    self._remember(key, encoded(record), record.copy())
                    self._unsaved.add(key)
                self._save()
            finally:
                if self._connection and self._connection.in_transaction:
                    with suppress(*_FAULTS):
                        self._connection.rollback()

    def rows(self, sql: str, values: Sequence[Any] = ()) -> list[sqlite3.Row]:
        """Run one statement. Raises WaysError."""
        with self._lock:
            try:
                return self._execute(sql, values)
            except _FAULTS:
                raise WaysError(self.problem) from None

    def take_problem(self) -> str | None:
        problem, self.problem = self.problem, None
        return problem

    def _load(self, key: tuple[str, str]) -> Record:
        """The one in memory, unless another process has written the record since."""
        text, record = self._recent.get(key) or ("{}", Record())
        if key not in self._unsaved:
            with suppress(*_FAULTS):
                rows = self._execute("SELECT record FROM records WHERE session = ? AND agent = ?", key)
                stored = rows[0][0] if rows else "{}"
                if key not in self._unsaved and stored != text:  # opening may have found the file corrupt
                    text, record = stored, decoded(stored)
        self._remember(key, text, record)
        return record

    def _remember(self, key: tuple[str, str], text: str, record: Record) -> None:
        self._recent.pop(key, None)
        self._recent[key] = text, record
        if len(self._recent) > _REMEMBERED:
            self._unsaved.discard(oldest := next(iter(self._recent)))
            del self._recent[oldest]

    def _save(self) -> None:
        if self._connection and self._connection.in_transaction:
            with suppress(*_FAULTS):
                for key in list(self._unsaved):
                    values = (*key, int(time.time() // 86400), self._recent[key][0])
                    self._execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", values)
                self._execute("COMMIT")
                self._unsaved.clear()
        if self._unsaved and not self.resident:
            raise WaysError(self.problem)

    def _execute(self, sql: str, values: Sequence[Any] = (), retry: bool = True) -> list[sqlite3.Row]:
        within = bool(self._connection and self._connection.in_transaction)
        try:
            return self._connect().execute(sql, values).fetchall()
        except _FAULTS as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            where = places.pretty(self.path)
            self.problem = f"{where} cannot be used ({error}); check its permissions, locks and free space"
            self._close()
            if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or not retry:
                raise
            self.problem = f"{where} was corrupt; it is now ways.corrupt, and a new one has been started"
            self._set_aside()
            if within:
                self._execute("BEGIN IMMEDIATE", retry=False)
            return self._execute(sql, values, retry=False)

    def _set_aside(self) -> None:
        if (found := stamp(self.path)) and found[2] == self._inode:  # unless another hook just has
            for suffix in ("-wal", "-shm"):
                self.path.with_name(self.path.name + suffix).unlink(missing_ok=True)
            self.path.replace(self.path.with_suffix(".corrupt"))
        self._unsaved = set(self._recent)

    def _close(self) -> None:
        if self._connection:
            with suppress(*_FAULTS):
                self._connection.close()
        self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self._connection and self._connection.in_transaction:
            return self._connection
        found = stamp(self.path)
        if self._connection and found and found[2] == self._inode:
            return self._connection
        self._close()
        if not found:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        self._inode = self.path.stat().st_ino
        patience = 0.5 if self.resident else 3.0
        connection = self._connection = sqlite3.connect(
            self.path, timeout=patience, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        if _format_of(connection) < FORMAT:
            with files.locked(self.path):  # SQLite does not wait its turn to change the journal mode
                _upgrade(connection, self.path)
        connection.execute("PRAGMA synchronous = NORMAL")
        return connection


def _format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _upgrade(connection: sqlite3.Connection, path: Path) -> None:
    """Make a new database, or bring an older one up to date."""
    found = _format_of(connection)
    if found >= FORMAT:  # another hook has just done it
        return
    # A write-ahead log needs shared memory, which machines that share a folder do not have.
    connection.execute(f"PRAGMA journal_mode = {'DELETE' if _is_on_network(path) else 'WAL'}")
    connection.create_function("without_matched_text", 1, partial(_FRAGMENT.sub, '"fragment": ""'))
    connection.executescript(_SCHEMA)
    if found:
        connection.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")  # leave no copy in a free page


def _is_on_network(path: Path) -> bool:
    import psutil

    real = path.resolve()
    mounts = [mount for mount in psutil.disk_partitions(all=True) if real.is_relative_to(mount.mountpoint)]
    nearest = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    return bool(nearest and _NETWORK_FILE_SYSTEM.match(nearest.fstype))
