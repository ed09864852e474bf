"""Which matches an agent is given now. These functions run inside one transaction on its Record."""

import math
from dataclasses import dataclass, replace

from ways.catalog.config import PRESETS, Config
from ways.catalog.layers import Catalog
from ways.catalog.way import CHECK_SUFFIX, HOLD_SUFFIX, Way
from ways.matching.match import Match
from ways.session.gauge import Gauge
from ways.session.record import Record, debt_for, in_flight

FAR = 30  # the greatest distance, in epochs, between a check and its way
ANCHOR_DISTANCE = 5
CHECK_WEIGHT = 3.0
CHECK_BAR = 2.0


@dataclass(frozen=True)
class Claim:
    match: Match
    holds: bool = False
    kept: str = ""  # of a way that waited
    anchored: bool = False  # a check far enough from its way to repeat the anchor

    @property
    def way(self) -> Way:
        return self.match.way


def may_act(way: Way, record: Record) -> bool:
    """False if nothing can come of a match, which spares most events a transaction."""
    repeats = way.refire is not None or way.is_check
    return repeats or not record.showing_of(way)


def is_due(way: Way, record: Record, config: Config, gauge: Gauge) -> bool:
    if not (showing := record.showing_of(way)):
        return True
    if way.refire is None or way.trigger == "session-start":
        return False
    presets = config.refire_presets
    fraction = presets.get(way.refire, PRESETS["normal"]) if isinstance(way.refire, str) else way.refire
    wait = fraction * gauge.likely_window * config.refire_backoff ** min(record.counts.get(way.id, 1) - 1, 60)
    if gauge.usage:  # the context can shrink without a compaction; count on from there
        showing["tokens"] = min(showing["tokens"], gauge.used)
    return gauge.used - showing["tokens"] > wait


def claim(
    record: Record, matches: list[Match], holdable: set[str], catalog: Catalog, gauge: Gauge, token: str
) -> list[Claim]:
    """Take the due matches, and whatever was left waiting, so that no other hook sends them."""
    wanted = {
        match.way.id: match
        for match in matches
        if not match.way.is_check and is_due(match.way, record, catalog.config, gauge)
    }
    for way_id in list(wanted):
        if way_id + HOLD_SUFFIX in wanted or way_id + HOLD_SUFFIX in record.shown:  # it has the same text
            del wanted[way_id]
    anchored = _add_checks(wanted, [match for match in matches if match.way.is_check], record, catalog)
    waited = {}
    for way_id, debt in list(record.owed.items()):
        if in_flight(debt):
            wanted.pop(way_id, None)
        elif way_id not in catalog.live or way_id.endswith(CHECK_SUFFIX):
            del record.owed[way_id]
        else:
            wanted.setdefault(
                way_id,
                Match(catalog.live[way_id], debt["trigger"], score=debt["score"], rule=debt["fragment"]),
            )
            waited[way_id] = debt["kept"]
    claims = []
    for way_id, match in wanted.items():
        kept = waited.get(way_id, "")
        record.owed[way_id] = debt_for(match, token, kept)
        holds = way_id in holdable and way_id not in record.shown
        claims.append(Claim(match, holds, kept, way_id in anchored))
    return sorted(claims, key=lambda c: (not c.holds, c.way.is_check, -c.match.score, c.way.id))


def _add_checks(wanted: dict[str, Match], checks: list[Match], record: Record, catalog: Catalog) -> set[str]:
    """A check grows likelier with distance from its way, and rarer each time. Returns the anchored ones."""
    anchored = set()
    for match in checks:
        way_id = match.way.id.removesuffix(CHECK_SUFFIX)
        showing = record.shown.get(way_id)
        distance = 0 if way_id in wanted else min(FAR, record.epoch - showing["epoch"]) if showing else FAR
        urge = CHECK_WEIGHT * (math.log(max(distance, 0) + 1) + 1) / (record.counts.get(match.way.id, 0) + 1)
        if urge < (CHECK_BAR if match.way.threshold is None else match.way.threshold):
            continue
        wanted[match.way.id] = match
        if distance >= ANCHOR_DISTANCE:
            anchored.add(match.way.id)
        would_spend_hold = way_id in catalog.guarded and match.way.layer == "project"
        if not showing and way_id in catalog.live and not would_spend_hold:
            wanted.setdefault(way_id, replace(match, way=catalog.live[way_id], trigger="check"))
    return anchored


def settle(record: Record, fitted: set[Way], kept: dict[str, str], tokens: int, token: str) -> set[Way]:
    """Count what fits as shown, and leave this hook's other claims waiting for the next answer.

    Returns the ways to send, which leaves out any whose claim a reset has voided in the meantime.
    """
    sent = set()
    for way in fitted:
        if (debt := record.owed.get(way.id)) and debt["owner"] == token:
            sent.add(way)
            del record.owed[way.id]
            record.shown[way.id] = {
                "digest": way.digest,
                "tokens": tokens,
                "epoch": record.epoch,
                "debt": debt,
            }
            record.counts[way.id] = record.counts.get(way.id, 0) + 1
    for way_id, debt in record.owed.items():
        if debt["owner"] == token:
            debt["owner"], debt["kept"] = "", kept.get(way_id, debt["kept"])
            record.holds.pop(way_id, None)
    return sent
