"""Which matches an agent is given now, and recording that it was."""

import math
from dataclasses import dataclass, replace

from ways.catalog import nested
from ways.catalog.config import PRESETS, Config
from ways.catalog.layers import Catalog
from ways.catalog.way import HOLD_SUFFIX, Way
from ways.matching.match import Match
from ways.session.gauge import Gauge
from ways.session.record import Record, Showing, debt_for, in_flight

FAR = 30  # the greatest distance, in epochs, between a check and its way
ANCHOR_DISTANCE = 5
CHECK_WEIGHT = 3.0
CHECK_BAR = 2.0
_MOST_DOUBLINGS = 60
MOST_WAITS = 4  # events after which a way that found no room is no longer to the point
ALWAYS_ON = ("core", "session-start")


@dataclass(frozen=True)
class Claim:
    """A way that is due."""

    match: Match
    holds: bool = False
    kept: str = ""  # names what was kept of its macro while it waited for room
    waited: int = 0
    anchored: bool = False  # a check far enough from its way to repeat the anchor

    @property
    def way(self) -> Way:
        return self.match.way

    @property
    def is_budgeted(self) -> bool:
        return not (self.holds or self.way.finding_of or must_go(self.match))


def must_go(match: Match) -> bool:
    """Whatever is left of the budget: what the session's state calls for, and what explains a finding."""
    return match.trigger in (*ALWAYS_ON, "context-threshold", "precheck") or bool(match.way.at)


def choose(
    record: Record, matches: list[Match], holdable: set[str], catalog: Catalog, gauge: Gauge
) -> list[Claim]:
    """The due matches and whatever was left waiting, in the order of sending. Changes nothing."""
    wanted: dict[str, Claim] = {}
    for match in matches:
        if not match.way.is_check and is_due(match.way, record, catalog.config, gauge):
            debt = record.deferred.get(match.way.id)
            wanted[match.way.id] = Claim(match, kept=debt["kept"] if debt else "")
    for way_id in list(wanted):
        has_guard = way_id + HOLD_SUFFIX in wanted or way_id + HOLD_SUFFIX in record.shown
        if has_guard and not wanted[way_id].way.include:  # the guard has the same text
            del wanted[way_id]
    for match in matches:
        if match.way.is_check:
            _add_check(wanted, match, record, catalog)
    _add_waiting(wanted, record, catalog)
    for way_id in (holdable & wanted.keys()) - record.shown.keys():
        wanted[way_id] = replace(wanted[way_id], holds=True)
    return sorted(wanted.values(), key=_order)


def _order(claim: Claim) -> tuple[bool, bool, bool, bool, int, float, str]:
    way, match = claim.way, claim.match
    is_overdue = match.trigger in ALWAYS_ON and claim.waited > 0  # it must arrive before the first turn
    return (
        not way.finding_of,
        not claim.holds,
        not is_overdue,
        way.is_check,
        match.rank,
        -match.score,
        way.id,
    )


def may_be_due(way: Way, record: Record) -> bool:
    return way.refire is not None or way.is_check or not record.showing_of(way)


def is_due(way: Way, record: Record, config: Config, gauge: Gauge) -> bool:
    showing = record.showing_of(way)
    if not showing:
        return True
    if way.refire is None or way.trigger == "session-start":
        return False
    if isinstance(way.refire, str):
        fraction = config.refire_presets.get(way.refire, PRESETS["normal"])
    else:
        fraction = way.refire
    repeats = min(record.counts.get(way.id, 1) - 1, _MOST_DOUBLINGS)
    wait = fraction * gauge.likely_window * config.refire_backoff**repeats
    return gauge.used - showing["tokens"] > wait


def _add_check(wanted: dict[str, Claim], match: Match, record: Record, catalog: Catalog) -> None:
    """A check grows likelier with distance from its way, and rarer each time."""
    check = match.way
    showing = record.shown.get(check.base_id)
    if check.base_id in wanted:
        distance = 0
    elif showing:
        distance = max(0, min(FAR, record.epoch - showing["epoch"]))
    else:
        distance = FAR
    urge = CHECK_WEIGHT * (math.log(distance + 1) + 1) / (record.counts.get(check.id, 0) + 1)
    bar = CHECK_BAR if check.threshold is None else check.threshold
    if urge < bar:
        return
    wanted[check.id] = Claim(match, anchored=distance >= ANCHOR_DISTANCE)
    way = nested.live_way(check.base_id, catalog)
    would_spend_hold = check.base_id in catalog.guarded and check.layer.is_strangers
    if way and not showing and not would_spend_hold:
        wanted.setdefault(way.id, Claim(replace(match, way=way, trigger="check")))


def _add_waiting(wanted: dict[str, Claim], record: Record, catalog: Catalog) -> None:
    for way_id, debt in record.owed.items():
        way = nested.live_way(way_id, catalog)
        if in_flight(debt):  # another hook is sending it
            wanted.pop(way_id, None)
        elif (
            way and not way.is_check and (debt.get("waited", 0) <= MOST_WAITS or debt["trigger"] in ALWAYS_ON)
        ):
            match = Match(way, debt["trigger"], score=debt["score"], rule=debt["fragment"])
            waiting = Claim(match, waited=debt.get("waited", 0))
            wanted[way_id] = replace(wanted.get(way_id, waiting), kept=debt["kept"])


def take(record: Record, claims: list[Claim], token: str) -> None:
    """Put this hook's name on its claims, so that no other hook sends them, and drop what has lapsed."""
    record.owed = {way_id: debt for way_id, debt in record.owed.items() if in_flight(debt)}
    for claim in claims:
        record.owed[claim.way.id] = debt_for(claim.match, token, claim.kept)
        record.owed[claim.way.id]["waited"] = claim.waited + 1


def follow_shrinking(record: Record, matches: list[Match], gauge: Gauge) -> None:
    """The context can shrink without a compaction. A way's wait to repeat then counts from there."""
    for match in matches:
        showing = record.shown.get(match.way.id)
        if showing and match.way.refire is not None and gauge.usage:
            showing["tokens"] = min(showing["tokens"], gauge.used)


def settle(record: Record, fitted: dict[Way, int], kept: dict[str, str], tokens: int, token: str) -> set[Way]:
    """Count what fits as shown, and leave this hook's other claims waiting for the next answer.

    `fitted` has what each way takes of the budget. Returns the ways to send, which leaves out any whose
    claim a reset has voided in the meantime.
    """
    sent = set()
    for way, spent in fitted.items():
        debt = record.owed.get(way.id)
        if debt and debt["owner"] == token:
            sent.add(way)
            del record.owed[way.id]
            record.shown[way.id] = Showing(
                digest=way.digest, tokens=tokens, epoch=record.epoch, spent=spent, debt=debt
            )
            record.spent += spent
            record.counts[way.id] = record.counts.get(way.id, 0) + 1
    for way_id, debt in record.owed.items():
        if debt["owner"] == token:
            debt["owner"] = ""
            debt["kept"] = kept.get(way_id, debt["kept"])
            record.holds.pop(way_id, None)
    return sent
