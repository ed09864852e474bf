"""Making a Plan. Nothing here has a side effect."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from ways.base.errors import WaysError
from ways.catalog import nested
from ways.catalog.config import Config
from ways.catalog.trigger import Trigger
from ways.catalog.way import Guard, Way, speaks_unasked
from ways.engine import budget, including, step_calls, turn_rules
from ways.engine.plan import Inputs, Plan
from ways.hosts import mcp
from ways.hosts.event import Agent, Event, Task
from ways.matching import areas, gates, index, triggers
from ways.matching.match import Found, Match, Miss
from ways.session import agents, claims, findings, holds, questions, receipts
from ways.session.findings import Report
from ways.session.ledger import Ledger
from ways.session.record import Record

_NEED_NO_TASK = (Trigger.SESSION_START, Trigger.FILE_EXISTS)


def make(inputs: Inputs) -> Plan:
    event, catalog, ledger = inputs.event, inputs.catalog, inputs.ledger
    if event.kind == "batch-end":
        return Plan(inputs)
    if event.kind == "stop":
        found = _find(inputs)
        replied = [match for match in found.matches if match.trigger == Trigger.REPLY]
        plan = Plan(inputs, notices=found.notices, deferred=replied, excused=turn_rules.excused(inputs))
        return decide(plan, ledger)
    if refusal := step_calls.refusal(inputs.caller):
        return Plan(inputs, refusal=refusal)
    if catalog.config.enabled and (step_call := step_calls.in_prompt(event)):
        return Plan(inputs, step_call=step_call)

    found = _find(inputs)
    later = turn_rules.triggered(found.matches, inputs)
    now = [match for match in found.matches if not match.way.delivery.at]
    found.matches = [inputs.including.trimmed(match) for match in now]
    spoken = [match for match in found.matches if speaks_unasked(match.way)]
    plan = Plan(
        inputs,
        including.with_text(spoken, found.misses),
        found.misses,
        found.notices,
        rewound=receipts.rewound(ledger, found.matches, event),
        findings=findings.of_each_call(now, event) + _of_unread_part(inputs, found.notices),
        times_held=holds.times_held(event, ledger) if event.kind == "pre" else 0,
        waits_for=holds.unread(event, ledger, found.matches),
        deferred=later,
        excused=turn_rules.excused(inputs),
        prechecks=_prechecks(found.matches, inputs),
        postchecks=_postchecks(inputs, found.notices),
    )
    plan = decide(budget.within(plan), ledger)
    guides_tasks = event.host.passes_tasks and catalog.config.enabled and catalog.config.subagents
    if event.kind == "pre" and event.call.task and guides_tasks:
        plan = replace(plan, task=for_task(inputs, event.call.task))
    return plan


def _of_unread_part(inputs: Inputs, notices: list[str]) -> list[Report]:
    """What lies past a limit could be any command or file that a way would hold."""
    event = inputs.event
    is_crowded = event.call.tool.startswith("mcp__") and mcp.has_unlisted_writes(event.named_files)
    if event.kind != "pre" or not (event.call.command or is_crowded):
        return []
    holding: Iterator[Way] = (way for way in inputs.catalog.live.values() if way.can_hold)
    if is_crowded:
        why = f"it names over {mcp.MOST_FILES} files"
        holding = filter(_guards_files, holding)
    elif why := event.action.cut_short:
        notices.append(why)
    elif event.action.has_unlisted_writes:
        why = "it writes more files than can be listed"
        holding = filter(_guards_files, holding)
    if not why or not any(holding):
        return []
    text = f"Part of this call was not checked: {why}. Split it, or check it yourself."
    return [findings.of_unchecked_call(None, event, text)]


def _guards_files(way: Way) -> bool:
    """A bundled check finds its files by itself."""
    return not way.scripts.check and bool(way.triggers.globs.rules or "files" in way.triggers.regexes)


def decide(plan: Plan, ledger: Ledger) -> Plan:
    """What is due to an agent with this ledger. The hook asks again once it has the ledger to itself."""
    inputs, event, catalog = plan.inputs, plan.inputs.event, plan.inputs.catalog
    if event.kind == "stop":  # any text costs a model turn, which only `at: stop` has asked for
        return turn_rules.decide(plan, ledger)
    notices = list(plan.notices)
    holdable = holds.holdable(event, plan.matches)
    due = claims.choose(ledger, plan.matches, holdable, catalog, inputs.window)
    is_risky = bool(holdable or plan.prechecks or plan.findings)
    waits_for = plan.waits_for | holds.waits_for(event, ledger, is_risky)
    told = findings.new(plan.findings, ledger, plan.times_held)
    question = questions.of(plan.findings, event, ledger, catalog.own_config.ask)
    due = inputs.including.completed(due, notices)
    return replace(plan, claims=due, told=told, question=question, waits_for=waits_for, notices=notices)


def for_way(inputs: Inputs, way: Way) -> Plan:
    """The plan that shows one way, whether or not the event would bring it."""
    event = inputs.event
    fired = _find(inputs).matches if event.kind == "pre" else []
    prechecks = [match for match in _prechecks(fired, inputs) if match.way.way_id == way.id]
    hits = [match for match in fired if match.way.id == way.id]
    hits += [replace(match, way=way) for match in prechecks]  # a guard's check runs for its rival
    if event.kind == "pre" and event.call.command and not hits:
        raise WaysError(f"{way.id} does not fire on that command; `ways match --way` says why")
    notices: list[str] = []
    way = inputs.including.filled([way], notices).get(way, way)
    match = hits[0] if hits else Match(way, Trigger.SHOW)
    claim = claims.Claim(match, anchored=True)
    return Plan(inputs, [match], notices=notices, claims=[claim], prechecks=prechecks)


def for_task(launcher: Inputs, task: Task) -> Plan:
    """The ways for a new agent go into its task: no later event can tell parallel agents apart."""
    parent = launcher.event
    key = agents.task_key(parent.call.id, task.teammate)
    agent = Agent(parent.agent.session, key)
    event = Event("agent-start", parent.host, parent.project, parent.cwd, agent, prompt=task.text)
    record = Record(scope=task.scope, window=launcher.window.size)
    if task.is_fork:
        record.ledger.inherit(launcher.ledger, look_again=False)
        record.ledger.stop_watching()
    inputs = Inputs(event, launcher.catalog, record)
    found = _find(inputs)
    matches = [
        match
        for match in found.matches
        if speaks_unasked(match.way) and not _comes_at_start(match.way, launcher.catalog.config)
    ]
    matches = including.with_text(matches, found.misses)
    return decide(budget.within(Plan(inputs, matches, found.misses, found.notices)), record.ledger)


def _comes_at_start(way: Way, config: Config) -> bool:
    """Ways that need no task come when the agent starts, but that event may not say who is a teammate."""
    return way.triggers.named in _NEED_NO_TASK and gates.in_scope(way, config, ("subagent",))


def _why_unserved(config: Config, event: Event) -> str:
    if not config.enabled:
        return "enabled: false in config"
    if event.agent.id and not config.subagents:
        return "subagents: false in config"
    return ""


def _find(inputs: Inputs) -> Found:
    event, catalog, scopes = inputs.event, inputs.catalog, inputs.scopes
    found = triggers.find(event, catalog, scopes, inputs.window.percent_used)
    if inputs.record.has_moved:  # the new project's session starts here
        arrival = Event("start", event.host, event.project, event.cwd, Agent(id=event.agent.id))
        found.matches += triggers.find(arrival, catalog, scopes).matches
    if reason := _why_unserved(catalog.config, event):
        unserved = [match.way for match in found.matches if not _is_served(match.way, inputs)]
        found.misses += [Miss(way, "disabled", reason) for way in unserved]
        found.matches = [match for match in found.matches if match.way not in unserved]
    found.matches = inputs.including.if_needed(found.matches, found.notices)
    return found


def _prechecks(matches: list[Match], inputs: Inputs) -> list[Match]:
    event, catalog = inputs.event, inputs.catalog
    if event.kind != "pre":
        return []
    from ways.checks import registry  # the shell parser is slow to import

    scripted = [match for match in matches if match.way.scripts.precheck]
    found = [match for match in scripted if match.trigger.is_of_call and not match.is_glance]
    parts_of = cache(partial(registry.parts, event=event))
    bundled = triggers.for_checks(event, catalog, inputs.scopes, inputs.window.percent_used, parts_of)
    # An untrusted project's copy of a way may name the same check as the guard beside it.
    guarded = {(one.way.way_id, one.way.scripts.check) for one in bundled if isinstance(one.way, Guard)}
    for match in bundled:
        is_repeat = not isinstance(match.way, Guard) and (match.way.id, match.way.scripts.check) in guarded
        if not is_repeat and _is_served(match.way, inputs):
            found.append(match)
    return found


def _is_served(way: Way, inputs: Inputs) -> bool:
    """Only the user's own config can switch off the guarded holds."""
    event, catalog = inputs.event, inputs.catalog
    if not _why_unserved(catalog.config, event):
        return True
    return way.id in catalog.guarded and not _why_unserved(catalog.own_config, event)


def _postchecks(inputs: Inputs, notices: list[str]) -> list[Way]:
    event, catalog = inputs.event, inputs.catalog
    acted = event.call.command or event.call.task or any(file.writes for file in event.files)
    if event.kind not in ("post", "failure") or not acted or _why_unserved(catalog.config, event):
        return []
    ways: dict[str, Way] = {}
    for area in areas.of(event, catalog):
        for way in index.of(area.catalog).postchecked:
            known = nested.as_known(way, area.catalog, catalog)
            if inputs.ledger.given(known.id):  # only its whole text can say whether it has changed
                known = inputs.including.filled([known], notices).get(known, known)
            is_due = claims.may_be_due(known, inputs.ledger)
            if is_due and not gates.miss(way, event, area.catalog.config, inputs.scopes, notices):
                ways[known.id] = known
    return list(ways.values())
