"""Keeps background threads out of an event's way.

After each system call a thread has to win the interpreter back from any that is computing. That makes a
walk of many files some fifty times slower, so background work pauses while an event is being matched.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

_LONGEST_PAUSE = 1.0  # seconds; a steady stream of events must not stop the work altogether
_LOOK_AGAIN = 0.005
_urgent: set[int] = set()  # threads


@contextmanager
def urgent() -> Iterator[None]:
    thread = get_ident()
    if thread in _urgent:
        yield
        return
    _urgent.add(thread)
    try:
        yield
    finally:
        _urgent.discard(thread)


@contextmanager
def waiting() -> Iterator[None]:
    """For an urgent thread that needs the background work to go on."""
    thread = get_ident()
    was_urgent = thread in _urgent
    _urgent.discard(thread)
    try:
        yield
    finally:
        if was_urgent:
            _urgent.add(thread)


def give_way() -> None:
    """For a background thread, between two steps and with no lock held."""
    deadline = time.monotonic() + _LONGEST_PAUSE
    while _urgent and time.monotonic() < deadline:
        time.sleep(_LOOK_AGAIN)
