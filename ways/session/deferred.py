"""`at: stop`: a way that is triggered during a turn waits for the end of it."""

from collections.abc import Callable

from ways.catalog import nested
from ways.catalog.layers import Catalog
from ways.hosts.event import Event
from ways.matching import unless
from ways.matching.match import Match
from ways.session.record import Record, debt_for


def due(record: Record, catalog: Catalog) -> list[Match]:
    matches = []
    for way_id, debt in record.deferred.items():
        if way := nested.live_way(way_id, catalog):
            matches.append(Match(way, debt["trigger"], score=debt["score"], rule=debt["fragment"]))
    return matches


def excused(
    record: Record, catalog: Catalog, event: Event, percent_used: Callable[[], int | None]
) -> set[str]:
    """The waiting ways whose `unless:` this event hits."""
    return {match.way.id for match in due(record, catalog) if unless.hits(match.way, event, percent_used)}


def note(record: Record, triggered: list[Match], excused: set[str], kept: dict[str, str]) -> None:
    """`kept` names what is kept of each way's trigger, for its macro."""
    for way_id in excused:
        record.deferred.pop(way_id, None)
    for match in triggered:
        record.deferred[match.way.id] = debt_for(match, kept=kept.get(match.way.id, ""))


def drop_with_turn(record: Record) -> None:
    """An interrupted turn has no end. A way of the session's start waits for the first one that has."""
    record.deferred = {
        key: debt for key, debt in record.deferred.items() if debt["trigger"] == "session-start"
    }
