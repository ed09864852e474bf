"""Which ways and checks are due to an agent, and in what order. Nothing here changes the ledger."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ways.catalog import nested
from ways.catalog.config import PRESETS, Config
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.catalog.way import Check, Guard, Way
from ways.matching.match import Match
from ways.session.ledger import DEFERRED_MARK, Entry, Kept, Ledger, State
from ways.session.window import Window

FAR = 30  # the greatest distance, in epochs, between a check and its way
ANCHOR_DISTANCE = 5
CHECK_WEIGHT = 3.0
CHECK_BAR = 2.0
_MOST_DOUBLINGS = 60
MOST_TRIES = 4  # answers after which a way that found no room is no longer to the point


@dataclass(frozen=True)
class Claim:
    """A way that is due."""

    match: Match
    holds: bool = False
    kept: Kept | None = None  # if an earlier event triggered it
    tries: int = 0
    anchored: bool = False  # a check far enough from its way to repeat the anchor

    @property
    def way(self) -> Way:
        return self.match.way

    @property
    def is_budgeted(self) -> bool:
        return not (self.holds or must_go(self.match))


def must_go(match: Match) -> bool:
    """Whatever is left of the budget: what the session's state calls for, and what explains a finding."""
    return match.trigger.ignores_budget or bool(match.way.delivery.at)


def choose(
    ledger: Ledger, matches: list[Match], holdable: set[str], catalog: Catalog, window: Window
) -> list[Claim]:
    """The due matches and whatever was left waiting, in the order of sending."""
    wanted: dict[str, Claim] = {}
    for match in matches:
        if not isinstance(match.way, Check) and is_due(match.way, ledger, catalog.config, window):
            wanted[match.way.id] = Claim(match)
    for way_id in list(wanted):
        has_guard = Guard.id_beside(way_id) in wanted or ledger.given(Guard.id_beside(way_id))
        if has_guard and not wanted[way_id].way.include:  # the guard has the same text
            del wanted[way_id]
    for match in matches:
        if isinstance(match.way, Check):
            _add_check(wanted, match, ledger, catalog)
    _add_pending(wanted, ledger, catalog)
    for way_id in holdable & wanted.keys():
        wanted[way_id] = replace(wanted[way_id], holds=not ledger.given(way_id))
    return sorted(wanted.values(), key=_order)


def deferred(ledger: Ledger, catalog: Catalog) -> list[Claim]:
    return sorted(_from_entries(ledger.in_state(State.DEFERRED), catalog), key=_order)


def _order(claim: Claim) -> tuple[bool, bool, bool, int, float, str]:
    way, match = claim.way, claim.match
    is_overdue = match.trigger.is_always_on and claim.tries > 0  # it must arrive before the first turn
    return not claim.holds, not is_overdue, isinstance(way, Check), match.rank, -match.score, way.id


def _showing(way: Way, ledger: Ledger) -> Entry | None:
    """None if the way has not been shown, or has been edited since."""
    entry = ledger.given(way.id)
    return entry if entry and entry.showing.digest == way.digest else None


def may_be_due(way: Way, ledger: Ledger) -> bool:
    return way.delivery.refire is not None or isinstance(way, Check) or not _showing(way, ledger)


def is_due(way: Way, ledger: Ledger, config: Config, window: Window) -> bool:
    entry = _showing(way, ledger)
    if not entry:
        return True
    if way.delivery.refire is None or way.triggers.named == Trigger.SESSION_START:
        return False
    if isinstance(way.delivery.refire, str):
        fraction = config.refire_presets.get(way.delivery.refire, PRESETS["normal"])
    else:
        fraction = way.delivery.refire
    repeats = min(ledger.counts.get(way.id, 1) - 1, _MOST_DOUBLINGS)
    wait = fraction * window.likely_size * config.refire_backoff**repeats
    return window.used - entry.showing.tokens > wait


def _add_check(wanted: dict[str, Claim], match: Match, ledger: Ledger, catalog: Catalog) -> None:
    """A check grows likelier with distance from its way, and rarer each time."""
    check = match.way
    shown = ledger.given(check.way_id)
    if check.way_id in wanted:
        distance = 0
    elif shown:
        distance = max(0, min(FAR, ledger.epoch - shown.showing.epoch))
    else:
        distance = FAR
    urge = CHECK_WEIGHT * (math.log(distance + 1) + 1) / (ledger.counts.get(check.id, 0) + 1)
    bar = CHECK_BAR if check.triggers.threshold is None else check.triggers.threshold
    if urge < bar:
        return
    wanted[check.id] = Claim(match, anchored=distance >= ANCHOR_DISTANCE)
    way = nested.live_way(check.way_id, catalog)
    would_spend_hold = check.way_id in catalog.guarded and check.layer.is_strangers
    if way and not shown and not would_spend_hold:
        wanted.setdefault(way.id, Claim(replace(match, way=way, trigger=Trigger.CHECK)))


def _add_pending(wanted: dict[str, Claim], ledger: Ledger, catalog: Catalog) -> None:
    waiting = {}
    for key, entry in ledger.pending().items():
        if entry.is_being_sent:
            wanted.pop(key, None)
        elif entry.tries <= MOST_TRIES or entry.trigger.is_always_on:
            waiting[key] = entry
    for claim in _from_entries(waiting, catalog):
        triggered_again = wanted.get(claim.way.id)
        if not triggered_again:
            wanted[claim.way.id] = claim
        elif claim.kept and claim.kept.output is not None:
            wanted[claim.way.id] = replace(triggered_again, kept=claim.kept)


def _from_entries(entries: dict[str, Entry], catalog: Catalog) -> Iterator[Claim]:
    """Only a way can wait. A check or a finding is about one call, and comes with that or not at all."""
    for key, entry in entries.items():
        way = nested.live_way(key.removesuffix(DEFERRED_MARK), catalog)
        if way and not isinstance(way, Check):
            match = Match(way, entry.trigger, score=entry.score, rule=entry.rule)
            yield Claim(match, kept=entry.kept or Kept({}), tries=entry.tries)
