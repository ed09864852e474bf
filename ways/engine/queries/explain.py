"""What would fire on an event and what nearly would: the hook's own steps, with no effect and no script."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ways.catalog.layers import Catalog
from ways.catalog.way import CHECK_SUFFIX, Way
from ways.engine import budget
from ways.engine.queries import listing, way_named
from ways.engine.request import Request
from ways.hosts.claude import payload
from ways.hosts.event import Event
from ways.matching import gates, index, triggers
from ways.matching.match import Miss
from ways.session import claims, holds, lifecycle
from ways.session.gauge import Gauge
from ways.session.record import Record

NEAR = 0.2  # of the bar: a lower score is no near miss
NEAR_MISSES = 3


def answer(
    request: Request,
    catalog: Catalog,
    cwd: Path,
    events: list[dict[str, Any]],
    scope: str = "agent",
    session: str | None = None,
    way_id: str | None = None,
) -> dict[str, Any]:
    record = lifecycle.look_up(request.store, session, catalog.project) if session else Record()
    record.owed = {}
    asked_about = way_named(catalog, way_id) if way_id else None
    fires: list[dict[str, Any]] = []
    misses: list[Miss] = []
    notices = [str(problem) for problem in catalog.problems]
    for fields in events:
        event = Event(project=catalog.project, cwd=cwd, **fields)
        if payload.is_machine_prompt(event.prompt):
            notices.append("this looks like a message from a machine, so it matches nothing")
            continue
        fired, missed, noticed = trace(event, catalog, (scope,), record)
        fires, misses, notices = fires + fired, misses + missed, notices + noticed
        if asked_about and asked_about.id not in {f["id"] for f in fires} | {m.way.id for m in misses}:
            misses.append(_unmatched(asked_about, event, catalog, (scope,)))
    if asked_about:
        fires = [fire for fire in fires if fire["id"] == asked_about.id]
        misses = [miss for miss in misses if miss.way.id == asked_about.id]
    else:
        low = sorted((m for m in misses if m.reason == "below the bar"), key=lambda m: -(m.score or 0))
        near = [miss for miss in low[:NEAR_MISSES] if (miss.score or 0) >= NEAR * miss.bar]
        misses = [miss for miss in misses if miss.reason != "below the bar"] + near
    return {
        "fires": fires,
        "misses": [
            {"id": m.way.id, "layer": m.way.layer, "reason": m.reason, "detail": m.detail, "score": m.score}
            for m in misses
        ],
        "way": listing.describe(asked_about, catalog) if asked_about else None,
        "notices": notices,
    }


def trace(
    event: Event, catalog: Catalog, scopes: tuple[str, ...], record: Record
) -> tuple[list[dict[str, Any]], list[Miss], list[str]]:
    """Changes only `record`, which is a copy."""
    gauge = Gauge(record)
    found = triggers.find(event, catalog, scopes, lambda: gauge.percent_used() or 0, patient=True)
    holdable = holds.holdable(event, found.matches)
    claimed = {c.way.id: c for c in claims.claim(record, found.matches, holdable, catalog, gauge, "")}
    pieces = budget.pack(list(claimed.values()), {})
    claims.settle(record, {piece.claim.way for piece in pieces}, {}, gauge.used, "")
    record.owed = {}
    sent = {piece.claim.way.id for piece in pieces}
    misses = found.misses
    for match in found.matches:
        if match.way.id not in claimed:
            misses.append(Miss(match.way, "already shown", "in this session"))
        elif match.way.id not in sent:
            misses.append(Miss(match.way, "no room", "it would come with the next answer"))
    for reason, other, absent in _counterfactuals(catalog):
        for match in triggers.find(event, other, scopes, patient=True).matches:
            if match.way in absent and not (
                reason == "shadowed" and match.way.layer == "bundled" and match.way.id in sent
            ):
                misses.append(Miss(match.way, reason, _why_absent(match.way, catalog)))
    fires = [
        {
            "id": piece.claim.way.id,
            "layer": piece.claim.way.layer,
            "trigger": piece.claim.match.trigger,
            "fragment": piece.claim.match.fragment,
            "score": round(piece.claim.match.score, 3) if piece.claim.match.trigger == "meaning" else None,
            "holds": piece.claim.holds,
            "macro": piece.claim.way.macro or None,
            "chars": len(piece.text),
        }
        for piece in pieces
    ]
    return fires, misses, found.notices


@lru_cache(2)
def _counterfactuals(catalog: Catalog) -> list[tuple[str, Catalog, set[Way]]]:
    """The catalog as it would be with the ways that are left out, so as to see whether they would fire."""
    groups = {
        "disabled": [way for way in catalog.ways() if way.id not in catalog.live and not way.broken],
        "broken": [way for way in catalog.ways() if way.broken],
        "shadowed": [lower[0] for lower in catalog.shadowed.values() if not lower[0].is_check],
    }
    return [
        (reason, replace(catalog, live=catalog.live | {way.id: way for way in ways}), set(ways))
        for reason, ways in groups.items()
        if ways
    ]


def _why_absent(way: Way, catalog: Catalog) -> str:
    winner = catalog.winners[way.id]
    if winner is not way:
        return f"the {way.layer} way is replaced by the {winner.layer} one"
    return (
        str(way.problems[0])
        if way.broken
        else catalog.config.why_off(way.id.removesuffix(CHECK_SUFFIX)) or ""
    )


def _unmatched(way: Way, event: Event, catalog: Catalog, scopes: tuple[str, ...]) -> Miss:
    if way.id not in catalog.live:
        return Miss(way, "broken" if way.broken else "disabled", _why_absent(way, catalog))
    if gated := gates.miss(way, event, catalog.config, scopes, []):
        return gated
    if event.prompt and way in index.of(catalog).by_meaning:
        score = triggers.meaning_score(way.id, event, catalog, scopes)
        return Miss(way, "below the bar", "it is not among the nearest ways", score)
    return Miss(way, "no match", "none of its triggers matches" if way.triggers() else "it has no trigger")
