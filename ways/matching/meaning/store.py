"""Embeddings on disk, by content. This is only a cache: any failure is a miss."""

import sqlite3
import threading
from contextlib import suppress
from pathlib import Path

MAX_STORED = 80_000  # texts: enough for the largest catalog allowed


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        self._run("DELETE FROM embeddings WHERE rowid <= (SELECT max(rowid) FROM embeddings) - ?", MAX_STORED)

    def get(self, key: bytes) -> bytes | None:
        rows = self._run("SELECT value FROM embeddings WHERE key = ?", key)
        return rows[0][0] if rows else None

    def put(self, key: bytes, value: bytes) -> None:
        """Committed at once, since the process may end at any moment."""
        self._run("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", key, value)

    def _run(self, statement: str, *values: object) -> list[tuple[bytes]]:
        with self._lock:
            try:
                self._database = self._database or self._open()
                return self._database.execute(statement, values).fetchall()
            except (OSError, sqlite3.OperationalError):  # busy, full or read-only
                pass
            except sqlite3.DatabaseError:
                self._discard()
            return []

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch(mode=0o600)
        database = sqlite3.connect(self._path, timeout=0.2, isolation_level=None, check_same_thread=False)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA cache_size = 64;"
            "CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, value BLOB NOT NULL)"
        )
        return database

    def _discard(self) -> None:
        if self._database:
            self._database.close()
        self._database = None
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):
                Path(f"{self._path}{suffix}").unlink()
