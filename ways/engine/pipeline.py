"""The pipeline: payload, Event, matches, claims, macros, budget, answer."""

from dataclasses import replace
from functools import partial

from ways import client
from ways.base import trust
from ways.base.errors import WaysError, log_unexpected
from ways.catalog import layers
from ways.catalog.config import Config
from ways.catalog.layers import Catalog
from ways.engine import step_calls
from ways.engine.delivery import Delivery, deliver
from ways.engine.request import Request
from ways.hosts.claude import answer, payload
from ways.hosts.event import Event, Reply
from ways.matching import gates, index, triggers
from ways.matching.match import Found, Match
from ways.scripts import postchecks
from ways.scripts.variables import Occasion
from ways.session import claims, holds, lifecycle, log, receipts
from ways.session.gauge import Gauge
from ways.session.record import Record

_LISTED_PROBLEMS = 5


def hook(request: Request) -> bytes:
    """The answer to one hook call. A failure of ours becomes a line for the person."""
    event = None
    try:
        if len(request.body) > client.MAX_PAYLOAD:
            raise WaysError(f"this event is over {client.MAX_PAYLOAD >> 20} MB, so it was not matched")
        event = payload.parse(request.body, request.environment)
        return answer.encode(event, _reply(request, event)) if event else b""
    except ConnectionError:
        raise
    except Exception as error:
        request.finish(sent=False)
        notice = str(error) if isinstance(error, WaysError) else log_unexpected(error)
        return answer.encode(None, Reply(notices=lifecycle.untold_fault(request.store, event, notice)))


def _reply(request: Request, event: Event) -> Reply:
    store, catalog = request.store, layers.load(event.project)
    record, moved = lifecycle.begin(store, event, index.of(catalog).has_checks, request.retry_of)
    scopes = lifecycle.scopes(event, record)
    occasion = Occasion(event, scopes[0], Gauge(record, event.stated_window))
    if event.kind == "start":
        log.add(store, event, event.agent, "", [log.Entry("start", trigger=str(event.payload.get("source")))])
        request.if_sent.append(partial(lifecycle.prune, store))
        request.if_sent.append(trust.adopt_older_pins)
        request.if_sent.append(partial(step_calls.refresh_stubs, event.project))
        if store.resident:
            request.if_sent.append(index.of(catalog).warm_up)

    reply = Reply()
    if event.kind != "turn-end":
        typed = step_calls.reply(request, occasion) if _serves(catalog.config, event) else None
        reply = typed or _guidance(request, catalog, occasion, record, scopes, moved)
    notices = [*_problems(catalog), *reply.notices, *filter(None, [store.take_problem()])]
    return replace(reply, notices=lifecycle.untold(store, event.session, notices) + reply.always_told)


def _serves(config: Config, event: Event) -> bool:
    return config.enabled and (config.subagents or not event.agent)


def _guidance(
    request: Request,
    catalog: Catalog,
    occasion: Occasion,
    record: Record,
    scopes: tuple[str, ...],
    moved: bool,
) -> Reply:
    event = occasion.event
    if not _serves(catalog.own_config, event) and not _serves(catalog.config, event):
        return Reply()
    found = triggers.find(event, catalog, scopes, lambda: occasion.gauge.percent_used() or 0)
    if moved:
        found.matches += triggers.find(Event("start", event.project, event.cwd), catalog, scopes).matches
    checked = _postchecked(request, catalog, occasion, record, scopes)
    matches = [*checked.matches, *found.matches]
    if not _serves(catalog.config, event):
        matches = [match for match in matches if match.way.id in catalog.guarded]
    record, waits = _review(request, event, record, matches)
    own, task = Delivery(refusal=waits), Delivery()
    if record.owed or any(claims.may_act(match.way, record) for match in matches):
        own = deliver(request, catalog, occasion, event.agent, matches, waits)
    if event.kind == "pre" and event.task and catalog.config.subagents and not own.refusal:
        task = _for_task(request, catalog, event, record)
    return Reply(
        own.context,
        own.refusal,
        task.context,
        (*found.notices, *checked.notices, *own.notices, *task.notices),
    )


def _review(request: Request, event: Event, record: Record, matches: list[Match]) -> tuple[Record, str]:
    """The record in the light of these matches, and why the call must wait, if it follows a held one."""
    if event.kind == "prompt" and (record.passed_over or any(m.way.id in record.receipts for m in matches)):
        with request.store.edit(event.session, event.agent) as record:
            receipts.note_passed_over(record, matches, event)
    if holds.concerns(event, record, matches):
        waits = holds.is_in_held_response(event, record)
        with request.store.edit(event.session, event.agent) as record:
            if waits:
                holds.extend(record, event)
                return record, holds.sibling_reason(record.holds)
            record.holds.clear()
            receipts.update(record, event)  # we have waited for the rows that say whether the refusal arrived
    if unread := holds.sent_in_this_response(event, record, matches):
        with request.store.edit(event.session, event.agent) as record:
            record.holds |= {way_id: holds.opened_by(event) for way_id in unread}
        return record, holds.sibling_reason(unread)
    return record, ""


def _postchecked(
    request: Request, catalog: Catalog, occasion: Occasion, record: Record, scopes: tuple[str, ...]
) -> Found:
    event = occasion.event
    if (
        event.kind not in ("post", "failure")
        or event.reading
        or not (event.command or event.file or event.task)
    ):
        return Found()
    ways = [way for way in index.of(catalog).postchecked if claims.may_act(way, record)]
    notices: list[str] = []
    ways = [way for way in ways if not gates.miss(way, event, catalog.config, scopes, notices)]
    found = postchecks.find(ways, occasion, catalog.config, request.run) if ways else Found()
    found.notices += notices
    return found


def _for_task(request: Request, catalog: Catalog, parent: Event, launcher: Record) -> Delivery:
    """The ways for a new agent go into its task: no later event can tell parallel agents apart."""
    event = Event("agent-start", parent.project, parent.cwd, parent.session, prompt=parent.task)
    agent = lifecycle.task_agent(parent.call or request.token, parent.task_name)
    with request.store.edit(event.session, agent) as record:
        record.reset()
        record.scope, record.window = parent.task_scope, launcher.window
        if parent.task_is_fork:
            record.shown |= launcher.shown
    found = triggers.find(event, catalog, (parent.task_scope,))
    # Ways that need no task come when the agent starts, but that event may not say who is a teammate.
    matches = [
        match
        for match in found.matches
        if match.way.trigger not in ("session-start", "file-exists")
        or not gates.in_scope(match.way, catalog.config, ("subagent",))
    ]
    return deliver(request, catalog, Occasion(event, parent.task_scope, Gauge(record)), agent, matches)


def _problems(catalog: Catalog) -> list[str]:
    listed = [str(problem) for problem in catalog.problems[:_LISTED_PROBLEMS]]
    more = len(catalog.problems) - len(listed)
    return [*listed, f"and {more:,} more; `ways doctor` lists them"] if more else listed
