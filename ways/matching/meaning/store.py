"""Embeddings on disk, by content."""

import sqlite3
import threading
from contextlib import suppress
from pathlib import Path

MAX_STORED = 80_000  # texts: enough for the largest catalog allowed


class Store:
    """Embeddings on disk, by content. It is only a cache: any failure is a miss."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        self.run("DELETE FROM embeddings WHERE rowid <= (SELECT max(rowid) FROM embeddings) - ?", MAX_STORED)

    def run(self, statement: str, *values: object) -> list[tuple[bytes]]:
        """Committed at once, since the process may end at any moment."""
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
