"""What replayed sessions add up to."""

import math
import statistics
from collections.abc import Collection
from dataclasses import dataclass

from ways.base import files
from ways.catalog import layers
from ways.catalog.way import CORE_ID
from ways.hosts.history import always_loaded
from ways.reports.replay import Replayed


@dataclass
class WayTotal:
    way: str
    sessions: int = 0
    showings: int = 0
    chars: int = 0
    holds: int = 0
    prechecks: int = 0


@dataclass(frozen=True)
class Spread:
    median: int
    p90: int  # by nearest rank
    most: int


@dataclass(frozen=True)
class Totals:
    chars: Spread  # in a session, to all its agents
    main_chars: Spread
    always_loaded: int  # characters of the project's own rule files
    per_context: int  # the mean of what ways add to one of the main agent's contexts
    ways: list[WayTotal]  # the costliest first
    never: list[str]
    undecided: list[str]  # no trigger brought them, but their postcheck might have

    @property
    def in_context(self) -> int:
        return self.always_loaded + self.per_context


def add_up(sessions: Collection[Replayed], catalog: layers.Catalog) -> Totals:
    ways = _by_way(sessions)
    came = {total.way for total in ways}
    absent = [way for way in catalog.live.values() if way.shown_id not in came and way.id != CORE_ID]
    return Totals(
        _spread([session.chars for session in sessions]),
        _spread([session.main_chars for session in sessions]),
        sum(len(files.text_or_empty(path)) for path in always_loaded(catalog.project.checkout)),
        sum(session.main_chars for session in sessions) // sum(session.main_contexts for session in sessions),
        ways,
        never=sorted({way.shown_id for way in absent if not way.scripts.postcheck}),
        undecided=sorted({way.shown_id for way in absent if way.scripts.postcheck}),
    )


def _spread(values: list[int]) -> Spread:
    values = sorted(values)
    return Spread(round(statistics.median(values)), values[math.ceil(len(values) * 9 / 10) - 1], values[-1])


def _by_way(sessions: Collection[Replayed]) -> list[WayTotal]:
    totals: dict[str, WayTotal] = {}
    for session in sessions:
        seen = set()
        for step in session.timeline:
            for arrival in step.ways:
                total = totals.setdefault(arrival.way, WayTotal(arrival.way))
                total.showings += 1
                total.chars += arrival.chars
                total.holds += arrival.holds
                seen.add(arrival.way)
            for way_id in step.prechecks:
                totals.setdefault(way_id, WayTotal(way_id)).prechecks += 1
                seen.add(way_id)
        for way_id in seen:
            totals[way_id].sessions += 1
    return sorted(totals.values(), key=lambda total: (-total.chars, total.way))
