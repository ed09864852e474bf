"""Matches to text for one agent: claim, run the macros, fit the budget, record what is sent."""

from dataclasses import dataclass, field
from functools import partial

from ways.catalog.layers import Catalog
from ways.catalog.way import HOLD_SUFFIX
from ways.engine import budget
from ways.engine.request import Request
from ways.matching.match import Match
from ways.scripts import outputs
from ways.scripts.outputs import Output
from ways.scripts.variables import Occasion
from ways.session import claims, holds, log, receipts
from ways.session.claims import Claim
from ways.session.gauge import Gauge


@dataclass(frozen=True)
class Delivery:
    context: str = ""
    refusal: str = ""
    notices: list[str] = field(default_factory=list)


def deliver(
    request: Request,
    catalog: Catalog,
    occasion: Occasion,
    agent: str,
    matches: list[Match],
    refusal: str = "",
) -> Delivery:
    event, store, gauge = occasion.event, request.store, occasion.gauge
    holdable = holds.holdable(event, matches)
    with store.edit(event.session, agent) as record:
        claimed = claims.claim(record, matches, holdable, catalog, gauge, request.token)
        opened = {claim.way.id: holds.opened_by(event) for claim in claimed if claim.holds}
        record.holds |= opened
    if not claimed:
        return Delivery(refusal=refusal)
    request.if_lost.append(partial(_take_back, request, event.session, agent))

    likely = [piece.claim for piece in budget.pack(claimed, {}, refusal)]
    produced = outputs.produce(likely, occasion, catalog.config, request.run)
    pieces = budget.pack(likely, produced, refusal)
    fitted = {piece.claim.way for piece in pieces}
    waiting = [claim for claim in claimed if claim.way not in fitted and not claim.way.is_check]
    kept = outputs.keep_for_later(waiting, produced, occasion)
    with store.edit(event.session, agent) as record:
        sent = claims.settle(record, fitted, kept, gauge.used, request.token)
        receipts.expect(
            record, [piece.claim.way for piece in pieces if piece.text and piece.claim.way in sent], event
        )
        holds.restart_clock(record, opened.keys())
    pieces = [piece for piece in pieces if piece.claim.way in sent and piece.text]

    entries = [_entry("held" if p.claim.holds else "shown", p.claim, p.text, produced, gauge) for p in pieces]
    entries += [
        _entry("waiting", claim, "", produced, gauge) for claim in waiting[:10] if claim.match in matches
    ]
    log.add(store, event, agent, request.token, entries)

    context = budget.join([piece.text for piece in pieces if not piece.claim.holds])
    if held := [piece.text for piece in pieces if piece.claim.holds]:
        refusal = budget.join([holds.PREAMBLE, *held])
    notices = [output.notice for output in produced.values() if output.notice]
    notices += [_kept_hold(piece.claim.way.id) for piece in pieces if piece.claim.way.id in catalog.overruled]
    return Delivery(context, refusal, notices)


def _kept_hold(way_id: str) -> str:
    name = way_id.removesuffix(HOLD_SUFFIX)
    return f"{name} still holds: a project can switch off a hold only once you have run `ways trust`"


def _entry(action: str, claim: Claim, text: str, produced: dict[str, Output], gauge: Gauge) -> log.Entry:
    output = produced.get(claim.way.id, Output())
    milliseconds = round(output.result.seconds * 1000) if output.result else 0
    why = (claim.match.trigger, claim.match.rule, round(claim.match.score, 3))
    return log.Entry(
        action, claim.way.id, *why, len(text), gauge.used, gauge.window, output.status, milliseconds
    )


def _take_back(request: Request, session: str, agent: str) -> None:
    with request.store.edit(session, agent) as record:
        record.take_back(request.token)
    log.retract(request.store, session, request.token)
