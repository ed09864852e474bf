"""How full an agent's context is. The transcript is read only if somebody asks."""

from functools import cached_property
from pathlib import Path

from ways.hosts.claude import transcript
from ways.session.record import Record

USUAL_WINDOWS = (200_000, 1_000_000)


class Gauge:
    def __init__(self, record: Record, stated_window: int = 0) -> None:
        self._path = Path(record.transcript) if record.transcript else None
        self._stale_turn = record.stale_turn
        self.window = record.window or stated_window  # 0 while neither the host nor the user has said

    @cached_property
    def usage(self) -> transcript.Usage | None:
        found = transcript.usage(self._path)
        return None if found and found.turn and found.turn == self._stale_turn else found

    @property
    def used(self) -> int:
        return self.usage.tokens if self.usage else 0

    @property
    def likely_window(self) -> int:
        """Good enough to pace a way's repeats, but never to be told to anyone."""
        return self.window or USUAL_WINDOWS[self.used > USUAL_WINDOWS[0]]

    def remaining(self) -> int | None:
        return max(0, self.window - self.used) if self.window else None

    def percent_used(self) -> int | None:
        """Rounded half up, as `/context` rounds it."""
        return min(100, (self.used * 200 + self.window) // (2 * self.window)) if self.window else None
