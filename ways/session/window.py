"""How full an agent's context is. The transcript is read only if somebody asks."""

from functools import cached_property, lru_cache
from pathlib import Path

from ways.hosts import registry
from ways.hosts.host import Usage
from ways.session.record import Record

USUAL_WINDOWS = (200_000, 1_000_000)
_path = lru_cache(256)(Path)


class Window:
    def __init__(self, record: Record, stated_window: int = 0) -> None:
        self._record = record
        self.size = record.window or stated_window  # 0 while neither the host nor the user has said

    @cached_property
    def usage(self) -> Usage | None:
        transcript, stale_turn = self._record.transcript, self._record.stale_turn
        found = registry.of_transcript(transcript).transcript.usage(_path(transcript)) if transcript else None
        return None if found and found.turn and found.turn == stale_turn else found

    def set_to(self, usage: Usage | None) -> None:
        """For a moment of a past session. A transcript does not record the window, so it is assumed."""
        self.usage = usage
        self.size = self.likely_size

    @property
    def used(self) -> int:
        return self.usage.tokens if self.usage else 0

    @property
    def likely_size(self) -> int:
        """Good enough to pace a way's repeats, but never to be told to anyone."""
        return self.size or USUAL_WINDOWS[self.used > USUAL_WINDOWS[0]]

    def remaining(self) -> int | None:
        return max(0, self.size - self.used) if self.size else None

    def percent_used(self) -> int | None:
        """Rounded half up, as `/context` rounds it."""
        return min(100, (self.used * 200 + self.size) // (2 * self.size)) if self.size else None
