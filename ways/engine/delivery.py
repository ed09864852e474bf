"""Carrying a Plan out: claim its ways, run their macros, fit the answer, and record what is sent."""

from dataclasses import dataclass, replace
from functools import partial

from ways.catalog.way import CORE_ID, Way
from ways.engine import allowance, budget, core_table, planning, step_calls
from ways.engine.budget import Piece
from ways.engine.plan import Plan, Situation
from ways.engine.request import Request
from ways.hosts.event import Event, Reply
from ways.scripts import outputs, postchecks, prechecks
from ways.scripts.job import Runner
from ways.scripts.outputs import Output
from ways.session import claims, deferred, findings, holds, log, receipts
from ways.session.claims import Claim
from ways.session.gauge import Gauge
from ways.session.record import Record

_LOGGED_WAITING = 10


@dataclass(frozen=True)
class Draft:
    """A plan's text, before it counts as shown."""

    pieces: list[Piece]
    outputs: dict[str, Output]  # by way id
    waiting: list[Claim]  # there was no room for these

    @property
    def spending(self) -> dict[Way, int]:
        return {piece.claim.way: piece.spent for piece in self.pieces}


def carry_out(plan: Plan, request: Request) -> Reply:
    if plan.step_call:
        return step_calls.run(plan.step_call, plan.situation.occasion, request.run)
    if plan.refusal:
        return Reply(refusal=plan.refusal)
    if result := step_calls.unseen_result(plan.situation.event, request.if_sent):
        plan = replace(plan, notes=[result, *plan.notes])
    reply = _deliver(checked(plan, request.run), request)
    if plan.task and not reply.refusal:
        for_task = _deliver_task(plan.task, request)
        reply = replace(
            reply,
            for_task=for_task.context,
            notices=reply.notices + for_task.notices,
            arrived=reply.arrived + for_task.arrived,
        )
    return reply


def _deliver(plan: Plan, request: Request) -> Reply:
    if _changes_record(plan):
        plan = _claim(plan, request)
    if not plan.claims:
        return _reply(plan, Draft([], {}, []), [])
    draft = write(plan, request.run)
    sent = _settle(plan, draft, request)
    _log(plan, draft, sent, request)
    return _reply(plan, draft, sent)


def _changes_record(plan: Plan) -> bool:
    """Most events do not, and are spared a transaction."""
    record, kind = plan.situation.record, plan.situation.event.kind
    if kind == "stop":
        return bool(record.deferred)
    planned = (
        plan.matches,
        plan.waits_for,
        plan.prechecks,
        plan.deferred,
        plan.excused,
        allowance.unnamed(plan),
    )
    return any(planned) or bool(record.owed) or (kind == "prompt" and bool(record.passed_over))


def _deliver_task(plan: Plan, request: Request) -> Reply:
    event, planned = plan.situation.event, plan.situation.record
    with request.store.edit(event.session, event.agent) as record:
        record.reset()
        record.scope, record.window, record.shown = planned.scope, planned.window, planned.shown
    return _deliver(plan, request)


def checked(plan: Plan, run: Runner) -> Plan:
    """The plan with what its prechecks or postchecks say. A call that waits is checked when it is retried."""
    situation = plan.situation
    if plan.postchecks:
        found = postchecks.find(plan.postchecks, situation.occasion, situation.catalog.config, run)
        return replace(plan, matches=found.matches + plan.matches, notices=plan.notices + found.notices)
    if not plan.prechecks or plan.waits_for:
        return plan
    said = prechecks.run_all(plan.prechecks, situation.occasion, situation.catalog.config, run)
    matches = list(plan.matches)
    for match, text in said.findings:
        # Its way comes too if that is unread, with a macro about the same command.
        matches += [
            findings.of_precheck(match, text, situation.event, situation.record),
            replace(match, trigger="precheck"),
        ]
    notes = list(dict.fromkeys(said.notes))
    return replace(plan, matches=matches, notes=notes, notices=plan.notices + said.notices)


def _claim(plan: Plan, request: Request) -> Plan:
    event = plan.situation.event
    kept = outputs.keep_for_later(list(map(Claim, plan.deferred)), {}, plan.situation.occasion)
    with request.store.edit(event.session, event.agent) as record:
        if event.kind == "prompt" and event.prompt_id != record.turn:  # a later prompt has overtaken this one
            return replace(plan, claims=[])
        receipts.note_prompt(record, plan.matches, plan.rewound, event)
        claims.follow_shrinking(record, plan.matches, plan.situation.gauge)
        plan = planning.decide(plan, record)  # another hook may have sent some of its ways since it was made
        plan = take(plan, record, request.token, kept)
        holding = {claim.way.id for claim in plan.claims if claim.holds}
        holds.note(record, event, plan.waits_for | holding)
        if event.kind == "pre" and (holding or not plan.waits_for):
            holds.note_outcome(record, event, held=bool(holding))
    if plan.claims:
        request.if_lost.append(partial(_take_back, request, event))
    return plan


def take(plan: Plan, record: Record, token: str, kept: dict[str, str]) -> Plan:
    """Enter a plan in its agent's record. It comes back with the line that names what was left out."""
    if unnamed := allowance.unnamed(plan):
        plan = replace(plan, notes=[*plan.notes, allowance.naming_line(unnamed)])
        record.named = [*record.named, *unnamed]
        record.naming_lines += 1
    owed = record.owed
    claims.take(record, plan.claims, token)
    if plan.situation.event.kind == "stop":
        record.deferred = {}
        record.owed = owed | record.owed  # what waits for room goes on waiting
    elif not plan.waits_for and not any(claim.holds for claim in plan.claims):  # the call goes ahead
        deferred.note(record, plan.deferred, plan.excused, kept)
    return plan


def write(plan: Plan, run: Runner | None) -> Draft:
    """Run the macros of the ways that may fit, or none if `run` is None, and fit the text."""
    situation = plan.situation
    preface = _preface(plan, plan.claims)
    pack = partial(budget.pack, host=situation.event.host, preface=preface, allowed=allowance.left(plan))
    likely = [piece.claim for piece in pack(plan.claims, {})]
    produced = _produce(likely, situation, run) if run else {}
    pieces = pack(likely, produced)
    fitted = {piece.claim.way for piece in pieces}
    return Draft(pieces, produced, [claim for claim in plan.claims if claim.way not in fitted])


def _produce(likely: list[Claim], situation: Situation, run: Runner) -> dict[str, Output]:
    known = core_table.known_outputs(likely, situation.event.project)
    others = [claim for claim in likely if claim.way.id not in known]
    return known | outputs.produce(others, situation.occasion, situation.catalog.config, run)


def _settle(plan: Plan, draft: Draft, request: Request) -> list[Piece]:
    """Returns the pieces to send."""
    event = plan.situation.event
    kept = outputs.keep_for_later(draft.waiting, draft.outputs, plan.situation.occasion)
    with request.store.edit(event.session, event.agent) as record:
        settled = claims.settle(record, draft.spending, kept, plan.situation.gauge.used, request.token)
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
        way=match.way.shown_id,
        trigger=match.trigger,
        fragment=match.rule,
        score=round(match.score, 3),
        chars=len(piece.text),
        tokens=gauge.used,
        window=gauge.window,
        macro=output.status,
        macro_ms=round(output.result.seconds * 1000) if output.result else 0,
    )


def _preface(plan: Plan, sent: list[Claim]) -> str:
    is_held = any(claim.holds for claim in sent)
    return budget.join([holds.PREAMBLE if is_held else "", *plan.notes])


def _reply(plan: Plan, draft: Draft, sent: list[Piece]) -> Reply:
    claimed = [piece.claim for piece in sent]
    context = budget.join([_preface(plan, claimed), *(piece.text for piece in sent)])
    holding = [claim.way for claim in claimed if claim.holds]
    refusal = holds.reason(holding) if holding else holds.waiting_reason(plan.waits_for)
    notices = [*plan.notices, *(output.notice for output in draft.outputs.values() if output.notice)]
    if plan.over_budget:
        notices.append(allowance.notice(plan))
    for way in holding:
        if (way.finding_of or way.id) in plan.situation.catalog.overruled:
            notices.append(f"{way.base_id} still holds: only a project that you trust can switch a hold off")
    return Reply(context, refusal, notices=tuple(notices), arrived=() if refusal else _arrived(plan, claimed))


def _arrived(plan: Plan, sent: list[Claim]) -> tuple[str, ...]:
    if not plan.situation.catalog.config.announce:
        return ()
    return tuple(dict.fromkeys(claim.way.base_id for claim in sent if claim.way.id != CORE_ID))
