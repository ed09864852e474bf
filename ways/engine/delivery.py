"""Carrying a Plan out: claim its ways, run their macros, fit the answer, and record what is sent."""

from dataclasses import dataclass, replace
from functools import partial

from ways.engine import budget, planning, step_calls
from ways.engine.budget import Piece
from ways.engine.plan import Plan
from ways.engine.request import Request
from ways.hosts.event import Event, Reply
from ways.scripts import outputs, postchecks
from ways.scripts.job import Runner
from ways.scripts.outputs import Output
from ways.session import claims, holds, log, receipts
from ways.session.claims import Claim
from ways.session.gauge import Gauge

_LOGGED_WAITING = 10


@dataclass(frozen=True)
class Draft:
    """A plan's text, before it counts as shown."""

    pieces: list[Piece]
    outputs: dict[str, Output]  # by way id
    waiting: list[Claim]  # there was no room for these


def carry_out(plan: Plan, request: Request) -> Reply:
    if plan.step_call:
        return step_calls.run(plan.step_call, plan.situation.occasion, request.run)
    if plan.refusal:
        return Reply(refusal=plan.refusal)
    reply = _deliver(_with_postchecks(plan, request.run), request)
    if plan.task and not reply.refusal:
        for_task = _deliver_task(plan.task, request)
        reply = replace(reply, for_task=for_task.context, notices=reply.notices + for_task.notices)
    return reply


def _deliver(plan: Plan, request: Request) -> Reply:
    record = plan.situation.record
    is_new_prompt = plan.situation.event.kind == "prompt" and record.passed_over
    if plan.matches or plan.waits_for or record.owed or is_new_prompt:
        plan = _claim(plan, request)
    if not plan.claims:
        return Reply(refusal=holds.waiting_reason(plan.waits_for), notices=tuple(plan.notices))
    draft = write(plan, request.run)
    sent = _settle(plan, draft, request)
    _log(plan, draft, sent, request)
    return _reply(plan, draft, sent)


def _deliver_task(plan: Plan, request: Request) -> Reply:
    event, planned = plan.situation.event, plan.situation.record
    with request.store.edit(event.session, event.agent) as record:
        record.reset()
        record.scope, record.window, record.shown = planned.scope, planned.window, planned.shown
    return _deliver(plan, request)


def _with_postchecks(plan: Plan, run: Runner) -> Plan:
    if not plan.postchecks:
        return plan
    found = postchecks.find(plan.postchecks, plan.situation.occasion, plan.situation.catalog.config, run)
    return replace(plan, matches=found.matches + plan.matches, notices=plan.notices + found.notices)


def _claim(plan: Plan, request: Request) -> Plan:
    """Another hook may have sent some of the plan's ways since it was made."""
    event = plan.situation.event
    with request.store.edit(event.session, event.agent) as record:
        if event.kind == "prompt" and event.prompt_id != record.turn:  # a later prompt has overtaken this one
            return replace(plan, claims=[])
        receipts.note_prompt(record, plan.matches, plan.rewound, event)
        claims.follow_shrinking(record, plan.matches, plan.situation.gauge)
        plan = planning.decide(plan, record)
        claims.take(record, plan.claims, request.token)
        holds.note(record, event, plan.waits_for | {claim.way.id for claim in plan.claims if claim.holds})
    if plan.claims:
        request.if_lost.append(partial(_take_back, request, event))
    return plan


def write(plan: Plan, run: Runner | None) -> Draft:
    """Run the macros of the ways that may fit, or none if `run` is None, and fit the text."""
    situation = plan.situation
    pack = partial(budget.pack, host=situation.event.host, refusal=holds.waiting_reason(plan.waits_for))
    likely = [piece.claim for piece in pack(plan.claims, {})]
    produced = outputs.produce(likely, situation.occasion, situation.catalog.config, run) if run else {}
    pieces = pack(likely, produced)
    fitted = {piece.claim.way for piece in pieces}
    return Draft(pieces, produced, [claim for claim in plan.claims if claim.way not in fitted])


def _settle(plan: Plan, draft: Draft, request: Request) -> list[Piece]:
    """Returns the pieces to send."""
    event = plan.situation.event
    kept = outputs.keep_for_later(draft.waiting, draft.outputs, plan.situation.occasion)
    fitted = {piece.claim.way for piece in draft.pieces}
    with request.store.edit(event.session, event.agent) as record:
        settled = claims.settle(record, fitted, kept, plan.situation.gauge.used, request.token)
        sent = [piece for piece in draft.pieces if piece.claim.way in settled and piece.text]
        receipts.expect(record, [piece.claim.way for piece in sent], event)
        holds.restart_clock(record, event)
    return sent


def _take_back(request: Request, event: Event) -> None:
    with request.store.edit(event.session, event.agent) as record:
        record.take_back(request.token)
    log.retract(request.store, event.session, request.token)


def _log(plan: Plan, draft: Draft, sent: list[Piece], request: Request) -> None:
    event, gauge = plan.situation.event, plan.situation.gauge
    lines = []
    for piece in sent:
        action: log.Action = "held" if piece.claim.holds else "shown"
        lines.append(_line(action, piece, draft, gauge))
    for claim in draft.waiting[:_LOGGED_WAITING]:
        if claim.match in plan.matches and not claim.way.is_check:
            lines.append(_line("waiting", Piece(claim, ""), draft, gauge))
    log.add(request.store, event, event.agent, request.token, lines)


def _line(action: log.Action, piece: Piece, draft: Draft, gauge: Gauge) -> log.LogRow:
    match = piece.claim.match
    output = draft.outputs.get(match.way.id, Output())
    return log.LogRow(
        action,
        way=match.way.id,
        trigger=match.trigger,
        fragment=match.rule,
        score=round(match.score, 3),
        chars=len(piece.text),
        tokens=gauge.used,
        window=gauge.window,
        macro=output.status,
        macro_ms=round(output.result.seconds * 1000) if output.result else 0,
    )


def _reply(plan: Plan, draft: Draft, sent: list[Piece]) -> Reply:
    context = budget.join([piece.text for piece in sent if not piece.claim.holds])
    refusal = holds.waiting_reason(plan.waits_for)
    if holding := [piece.text for piece in sent if piece.claim.holds]:
        refusal = budget.join([holds.PREAMBLE, *holding])
    notices = [*plan.notices, *(output.notice for output in draft.outputs.values() if output.notice)]
    for piece in sent:
        if piece.claim.way.id in plan.situation.catalog.overruled:
            name = piece.claim.way.base_id
            notices.append(
                f"{name} still holds: a project can switch off a hold only once you have run `ways trust`"
            )
    return Reply(context, refusal, notices=tuple(notices))
