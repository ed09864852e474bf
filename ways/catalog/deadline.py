"""How long a caller will wait for a catalog. Only the reading of a great many files is ever cut short."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_LOOK_AGAIN = 0.02  # seconds

long_reads: dict[object, Path] = {}  # those under way, and their folders


class StillReading(Exception):
    """Nothing is lost: the next caller goes on from the same file."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.folder = folder


def check(deadline: float | None) -> None:
    """`deadline` is on the monotonic clock, and None waits for as long as it takes."""
    if deadline is not None and time.monotonic() > deadline:
        for folder in list(long_reads.values()):
            raise StillReading(folder)


@contextmanager
def holding(lock: threading.Lock, deadline: float | None) -> Iterator[None]:
    while not lock.acquire(timeout=_LOOK_AGAIN):
        check(deadline)
    try:
        yield
    finally:
        lock.release()
