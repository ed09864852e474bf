"""Carrying a Plan out: claim its texts, run their macros, fit the answer, and record what is sent."""

from dataclasses import dataclass, replace
from functools import partial

from ways.catalog import layers
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID, Check
from ways.engine import budget, journaling, outcomes, packing, planning, step_calls, table, turn_rules
from ways.engine.packing import Piece
from ways.engine.plan import Inputs, Plan
from ways.engine.request import Request
from ways.hosts.event import Event, Reply
from ways.journal.whose import Work
from ways.scripts import checking, outputs
from ways.scripts.checking import Checked
from ways.scripts.job import Runner
from ways.scripts.outputs import Output
from ways.session import holds, log, receipts
from ways.session.claims import Claim
from ways.session.ledger import Entry, Ledger, Showing, State
from ways.session.questions import Route
from ways.session.record import Record

_LOGGED_WAITING = 10


@dataclass(frozen=True)
class Draft:
    """A plan's text, before it counts as shown."""

    pieces: list[Piece]
    outputs: dict[str, Output]  # by way id
    waiting: list[Claim]  # there was no room for these


def carry_out(plan: Plan, request: Request) -> Reply:
    if plan.step_call:
        return step_calls.run(plan.step_call, plan.inputs.caller, request)
    if plan.refusal:
        return Reply(refusal=plan.refusal)
    result = plan.inputs.ledger.typed_result
    if result and plan.inputs.event.kind == "prompt":
        plan = replace(plan, notes=[result, *plan.notes])
        request.if_sent.append(partial(step_calls.keep_result, plan.inputs.event, request.store, ""))
    reply = _deliver(checked(plan, request.run), request)
    if plan.task and not reply.refusal:
        task = plan.task.inputs
        with request.store.edit(task.event.agent.session, task.event.agent.id) as record:
            record.scope, record.window, record.ledger = task.record.scope, task.record.window, task.ledger
        for_task = _deliver(plan.task, request)
        reply = replace(
            reply,
            for_task=for_task.context,
            notices=reply.notices + for_task.notices,
            arrived=reply.arrived + for_task.arrived,
        )
    return reply


def leave_waiting(plan: Plan, request: Request) -> Record:
    """For an event whose answer cannot reach the model. Its ways go with the agent's next one."""
    agent = plan.inputs.event.agent
    with request.store.edit(agent.session, agent.id) as record:
        for due in plan.claims:
            record.ledger.enter(due.way.id, _entry(State.WAITING, due, plan))
        _defer(plan, record.ledger)
    return record


def checked(plan: Plan, run: Runner | None, work: Work | None = None) -> Plan:
    """The plan with what its prechecks or postchecks say. A call that waits is checked when it is retried."""
    inputs = plan.inputs
    if plan.postchecks and run:
        found = checking.after(plan.postchecks, inputs.caller, inputs.catalog.config, run)
        notices = plan.notices + found.notices
        return replace(plan, matches=found.matches + plan.matches, notices=notices, runs=found.runs)
    if not plan.prechecks or plan.waits_for:
        return plan
    from ways.checks import registry  # the shell parser is slow to import

    event, work = inputs.event, work or journaling.work(inputs.event, inputs.catalog)
    scripted = [match for match in plan.prechecks if match.way.scripts.precheck]
    bundled = [match for match in plan.prechecks if match.way.scripts.check]
    plan = _with(plan, registry.run_all(bundled, event, work))
    if not run:
        return plan
    return _with(plan, checking.before(scripted, inputs.caller, inputs.catalog.config, run))


def _with(plan: Plan, said: Checked) -> Plan:
    """A finding's way comes too if that is unread, with a macro about the same command."""
    explaining = [replace(match, trigger=Trigger.PRECHECK) for match in said.matches]
    return replace(
        plan,
        matches=plan.matches + explaining,
        findings=plan.findings + said.reports,
        notes=list(dict.fromkeys(plan.notes + said.notes)),
        notices=plan.notices + said.notices,
        runs=plan.runs + said.runs,
    )


def _deliver(plan: Plan, request: Request) -> Reply:
    event, draft = plan.inputs.event, Draft([], {}, [])
    if _changes_ledger(plan):
        with request.store.edit(event.agent.session, event.agent.id) as record:
            if event.kind == "prompt" and event.prompt_id != record.turn:  # a later prompt has overtaken it
                return Reply()
            plan = claim(plan, record.ledger, request.token)
    if plan.claims or plan.told:
        request.if_lost.append(partial(_take_back, request, event))
        draft = write(plan, request.run)
        with request.store.edit(event.agent.session, event.agent.id) as record:
            draft = settle(plan, draft, record.ledger, request.token)
    if rows := _log_rows(plan, draft):
        log.add(request.store, event, event.agent.id, request.token, rows)
    return reply_for(plan, draft)


def _changes_ledger(plan: Plan) -> bool:
    """Most events do not, and are spared a transaction."""
    ledger, kind = plan.inputs.ledger, plan.inputs.event.kind
    if kind == "stop":
        return bool(plan.deferred or ledger.excuses or ledger.in_state(State.DEFERRED))
    planned = (plan.matches, plan.findings, plan.waits_for, plan.times_held, plan.deferred, plan.excused)
    is_wanted = kind == "prompt" and any(entry.is_wanted_again for entry in ledger.entries.values())
    return any(planned) or is_wanted or bool(plan.over_budget or plan.prechecks or ledger.pending())


def claim(plan: Plan, ledger: Ledger, hook: str) -> Plan:
    """Decide afresh, since another hook may have been first, and put this hook's name on what is due."""
    event, window = plan.inputs.event, plan.inputs.window
    if event.kind == "prompt":
        ledger.want_again({match.way.id for match in plan.matches})
        for way_id in plan.rewound & ledger.receipts().keys():
            ledger.lose(way_id)
    for match in plan.matches:
        if match.way.delivery.refire is not None and ledger.given(match.way.id) and window.usage:
            ledger.follow_shrinking(match.way.id, window.used)
    plan = planning.decide(plan, ledger)
    plan = replace(plan, outcomes=plan.outcomes + outcomes.of_holds(plan, ledger))
    if unnamed := budget.unnamed(plan):
        plan = replace(plan, notes=[*plan.notes, budget.naming_line(unnamed)])
        ledger.left_out += (tuple(unnamed),)

    if event.kind == "stop":
        ledger.end_turn()
    else:  # what is not claimed again just below has waited too long
        ledger.drop([key for key, entry in ledger.pending().items() if not entry.is_being_sent])
    for due in plan.claims:
        ledger.enter(due.way.id, replace(_entry(State.CLAIMED, due, plan), hook=hook, tries=due.tries + 1))
    for finding in plan.told:
        stakes = tuple(finding.all_stakes)
        ledger.enter(finding.key, Entry(State.CLAIMED, finding.trigger, hook=hook, stakes=stakes))

    if plan.question and plan.question.route == Route.CHAT:
        ledger.ask(plan.question.key)
    if plan.holding or plan.waits_for:
        times = plan.times_held + 1 if plan.holding else 0
        ledger.hold(holds.call_digest(event), event.call.id, plan.holding or plan.waits_for, times, hook)
        return plan
    if plan.times_held:
        ledger.let_through(holds.call_digest(event))
    if plan.question:
        ledger.use_answer(plan.question.key)
    if event.kind != "stop":
        _defer(plan, ledger)
    return plan


def _defer(plan: Plan, ledger: Ledger) -> None:
    """For an event whose call goes ahead."""
    for match in plan.deferred:
        ledger.defer(match.way.id, _entry(State.DEFERRED, Claim(match), plan))
    ledger.excuse(plan.excused)


def _entry(state: State, due: Claim, plan: Plan) -> Entry:
    match, kept = due.match, outputs.for_later(due, plan.inputs.caller)
    return Entry(state, match.trigger, match.rule, match.score, tries=due.tries, kept=kept)


def write(plan: Plan, run: Runner | None) -> Draft:
    """Run the macros of the ways that may fit, or none if `run` is None, and fit the text."""
    inputs = plan.inputs
    pack = partial(packing.pack, preface=preface(plan), allowed=budget.left(plan))
    likely = [piece.claim for piece in pack(plan.claims, {})]
    produced = _produce(likely, inputs, run) if run else {}
    pieces = pack(likely, produced)
    fitted = {piece.claim.way for piece in pieces}
    return Draft(pieces, produced, [due for due in plan.claims if due.way not in fitted])


def _produce(likely: list[Claim], inputs: Inputs, run: Runner) -> dict[str, Output]:
    known = {}
    if any(table.is_all_that_runs(due.match) for due in likely):
        project = inputs.event.project
        at_root = replace(project, nested=(), cwd=project.checkout)  # where the macro would run
        known[CORE_ID] = Output(table.for_core(layers.load(at_root)), "ok")
    others = [due for due in likely if due.way.id not in known]
    return known | outputs.produce(others, inputs.caller, inputs.catalog.config, run)


def settle(plan: Plan, draft: Draft, ledger: Ledger, hook: str) -> Draft:
    """Count what fits as sent, and leave the rest waiting. Returns the draft less any voided claim."""
    inputs, event = plan.inputs, plan.inputs.event
    receipts.start_watching(ledger, event)
    for finding in plan.told:
        ledger.send(finding.key, hook, Showing(), receipts.expected(finding.title, event))
    sent = []
    for piece in draft.pieces:
        way = piece.claim.way
        showing = Showing(way.digest, inputs.window.used, ledger.epoch, piece.spent)
        receipt = receipts.expected(way.title, event) if piece.text and way.id != CORE_ID else None
        if ledger.send(way.id, hook, showing, receipt):
            sent.append(piece)
    kept = {
        due.way.id: outputs.for_later(due, inputs.caller, draft.outputs.get(due.way.id))
        for due in draft.waiting
    }
    ledger.release(hook, kept)
    return replace(draft, pieces=sent)


def _take_back(request: Request, event: Event) -> None:
    with request.store.edit(event.agent.session, event.agent.id) as record:
        record.ledger.take_back(request.token)
    log.retract(request.store, event.agent.session, request.token)


def _log_rows(plan: Plan, draft: Draft) -> list[log.LogRow]:
    counted = [log.LogRow("outcome", way, outcome) for way, outcome in plan.outcomes]
    for run in dict.fromkeys(plan.runs):
        counted.append(log.LogRow("script", run.way, run.script, macro=run.status))
    if not (plan.told or plan.recalled or draft.pieces or draft.waiting):
        return counted
    window = plan.inputs.window
    row = partial(log.LogRow, tokens=window.used, window=window.size)

    def of_way(action: log.Action, due: Claim, text: str) -> log.LogRow:
        match, output = due.match, draft.outputs.get(due.way.id, Output())
        milliseconds = round(output.result.seconds * 1000) if output.result else 0
        described = (due.way.shown_id, match.trigger, match.rule, round(match.score, 3), len(text))
        return row(action, *described, macro=output.status, macro_ms=milliseconds)

    rows = []
    for finding in plan.told:
        action: log.Action = "held" if finding.holds else "shown"
        rows.append(row(action, finding.name, finding.trigger, finding.rule, chars=len(finding.text)))
    rows += [of_way("shown", Claim(match), turn_rules.recall(match.way)) for match in plan.recalled]
    for piece in draft.pieces:
        if piece.text:
            rows.append(of_way("held" if piece.claim.holds else "shown", piece.claim, piece.text))
    for due in draft.waiting[:_LOGGED_WAITING]:
        if due.match in plan.matches and not isinstance(due.way, Check):
            rows.append(of_way("waiting", due, ""))
    return rows + counted


def preface(plan: Plan) -> str:
    """What stands before the ways. Findings are about this very call, so all of them always go."""
    may_retry = plan.holding and not (plan.question and plan.question.refuses)
    notes = [*plan.notes, *(turn_rules.recall(match.way) for match in plan.recalled)]
    return packing.join([holds.PREAMBLE if may_retry else "", *notes, *packing.of_findings(plan.told)])


def reply_for(plan: Plan, draft: Draft) -> Reply:
    context = packing.join([preface(plan), *(piece.text for piece in draft.pieces)])
    notices = [*plan.notices, *(output.notice for output in draft.outputs.values() if output.notice)]
    if plan.over_budget:
        notices.append(budget.notice(plan))
    if plan.question and not plan.inputs.catalog.config.ask and plan.inputs.catalog.own_config.ask:
        notices.append("ask: false is ignored: only a project that you trust can turn asking off")
    if refusal := _refusal(plan):
        return Reply(context, refusal, notices=(*notices, *_overruled(plan)))
    question = plan.question.text if plan.question and plan.question.route == Route.DIALOG else ""
    return Reply(context, question=question, notices=tuple(notices), arrived=_arrived(plan, draft))


def _refusal(plan: Plan) -> str:
    if plan.question and plan.question.refuses:
        return plan.question.reason
    if plan.holding:
        return holds.reason(plan.holding, next((finding.text for finding in plan.told if finding.holds), ""))
    return holds.waiting_reason(plan.waits_for)


def _overruled(plan: Plan) -> list[str]:
    ways = [due.way for due in plan.claims if due.holds]
    ways += [finding.way for finding in plan.told if finding.holds and finding.way]
    return [
        f"{way.way_id} still holds: only a project that you trust can switch a hold off"
        for way in ways
        if way.id in plan.inputs.catalog.overruled
    ]


def _arrived(plan: Plan, draft: Draft) -> tuple[str, ...]:
    if not plan.inputs.catalog.config.announce:
        return ()
    ways = [piece.claim.way.way_id for piece in draft.pieces if piece.text and piece.claim.way.id != CORE_ID]
    return tuple(dict.fromkeys([finding.name for finding in plan.told] + ways))
