"""How full an agent's context is. The transcript is read only if somebody asks."""

from functools import cached_property
from pathlib import Path

from ways.host import transcript
from ways.session.record import Record

USUAL_WINDOWS = (200_000, 1_000_000)


class Gauge:
    def __init__(self, record: Record, guess: int = 0) -> None:
        self._path = Path(record.transcript) if record.transcript else None
        self._stale_turn = record.stale_turn
        self._window = record.window or guess

    @cached_property
    def usage(self) -> transcript.Usage | None:
        found = transcript.usage(self._path)
        return None if found and found.turn and found.turn == self._stale_turn else found

    @property
    def used(self) -> int:
        return self.usage.tokens if self.usage else 0

    @property
    def window(self) -> int:
        """As the host last reported it; until it has, the smallest usual size that fits."""
        return self._window or USUAL_WINDOWS[self.used > USUAL_WINDOWS[0]]

    @property
    def remaining(self) -> int:
        return max(0, self.window - self.used)

    def percent_used(self) -> int:
        return min(100, self.used * 100 // self.window)
