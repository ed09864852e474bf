"""Embeddings on disk, by content. It is only a cache: any failure is a miss."""

import sqlite3
import threading
from contextlib import suppress
from pathlib import Path

MAX_ROWS = 80_000  # enough for the largest catalog allowed


class EmbeddingStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        trim = "DELETE FROM embeddings WHERE rowid <= (SELECT max(rowid) FROM embeddings) - ?"
        self._execute(trim, MAX_ROWS)

    def get(self, key: bytes) -> bytes | None:
        row = self._execute("SELECT value FROM embeddings WHERE key = ?", key)
        return row[0] if row else None

    def put(self, key: bytes, value: bytes) -> None:
        """Committed at once, since the process may end at any moment."""
        self._execute("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", key, value)

    def _execute(self, statement: str, *values: object) -> tuple[bytes] | None:
        with self._lock:
            try:
                self._database = self._database or self._open()
                row: tuple[bytes] | None = self._database.execute(statement, values).fetchone()
                return row
            except (OSError, sqlite3.OperationalError):  # busy, full or read-only
                return None
            except sqlite3.DatabaseError:
                self._discard()
                return None

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self._path.exists():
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
