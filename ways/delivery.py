"""Matches to text for one agent: claim, run the macros, fit the budget, record what is sent."""

from dataclasses import dataclass, field
from functools import partial

from ways import budget
from ways.catalog.layers import Catalog
from ways.macros import outputs
from ways.macros.outputs import Output
from ways.macros.variables import Occasion
from ways.matching.match import Match
from ways.request import Request
from ways.session import claims, holds, log
from ways.session.record import Record


@dataclass(frozen=True)
class Delivery:
    context: str = ""
    refusal: str = ""
    notices: list[str] = field(default_factory=list)


def deliver(
    request: Request, catalog: Catalog, occasion: Occasion, agent: str, matches: list[Match]
) -> Delivery:
    event, store, gauge = occasion.event, request.store, occasion.gauge
    holdable = holds.holdable(event, matches) if catalog.config.hold else set()
    with store.edit(event.session, agent) as record:
        claimed = claims.claim(record, matches, holdable, catalog, gauge, request.token)
        opened = {claim.match.way.id: holds.opened_by(event) for claim in claimed if claim.holds}
        earlier_holds = sorted((holdable & record.holds.keys()) - opened.keys())
        record.holds |= opened
    unread = _unread_holds(request, occasion, record, earlier_holds)
    refusal = holds.sibling_reason(unread) if unread else ""
    if not claimed:
        return Delivery(refusal=refusal)
    request.if_lost.append(partial(_take_back, request, event.session, agent))

    likely = [piece.claim for piece in budget.pack(claimed, {})]
    produced = outputs.produce(likely, occasion, catalog.config, request.run)
    pieces = budget.pack(likely, produced)
    sent = {piece.claim.match.way.id: piece for piece in pieces}
    waiting = [claim for claim in claimed if claim.match.way.id not in sent and not claim.match.way.is_check]
    kept = {
        c.match.way.id: produced.get(c.match.way.id, Output()).kept or outputs.keep_trigger(c, occasion)
        for c in waiting
    }
    with store.edit(event.session, agent) as record:
        # A reset while the macros ran has voided these claims, and another hook may have them by now.
        pieces = [
            p for key, p in sent.items() if key in record.owed and record.owed[key]["owner"] == request.token
        ]
        claims.settle(record, [piece.claim.match.way for piece in pieces], kept, gauge.used, request.token)
        holds.restart_clock(record, opened.keys())

    def entry(action: str, match: Match, text: str = "") -> log.Entry:
        output = produced.get(match.way.id, Output())
        milliseconds = round(output.result.seconds * 1000) if output.result else 0
        about = (match.way.id, match.trigger, match.fragment, round(match.score, 3))
        return log.Entry(action, *about, len(text), gauge.used, gauge.window, output.status, milliseconds)

    entries = [entry("held" if p.claim.holds else "shown", p.claim.match, p.text) for p in pieces if p.text]
    entries += [entry("waiting", claim.match) for claim in waiting[:10] if claim.match in matches]
    log.add(store, event, agent, request.token, entries)

    context = budget.join([piece.text for piece in pieces if not piece.claim.holds])
    if held := budget.join([piece.text for piece in pieces if piece.claim.holds]):
        refusal = budget.join([holds.PREAMBLE, held])
    return Delivery(context, refusal, [output.notice for output in produced.values() if output.notice])


def _unread_holds(request: Request, occasion: Occasion, record: Record, way_ids: list[str]) -> list[str]:
    event = occasion.event
    unread = [way_id for way_id in way_ids if holds.still_unread(event, record, way_id)]
    if way_ids:
        with request.store.edit(event.session, event.agent) as current:
            for way_id in way_ids:
                holds.note(current, event, way_id, way_id in unread)
    return unread


def _take_back(request: Request, session: str, agent: str) -> None:
    with request.store.edit(session, agent) as record:
        record.take_back(request.token)
    log.retract(request.store, session, request.token)
