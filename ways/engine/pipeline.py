"""The pipeline: one hook call, from its payload to its answer."""

from dataclasses import replace
from functools import partial

from ways import link
from ways.base import errors
from ways.base.errors import WaysError
from ways.catalog import layers
from ways.engine import afterwards, delivery, journaling, notices, planning, step_calls, turn_rules
from ways.engine.plan import Inputs
from ways.engine.request import Request
from ways.hosts import registry
from ways.hosts.event import Call, Event, Reply
from ways.hosts.fields import mapping_from
from ways.hosts.host import Host
from ways.matching import index
from ways.session import lifecycle, log
from ways.trust import gate


def hook(request: Request) -> bytes:
    """A failure of ours becomes a line for the person."""
    host: Host = registry.DEFAULT
    event = None
    try:
        if len(request.body) > link.MAX_PAYLOAD:
            raise WaysError(f"this event is over {link.MAX_PAYLOAD >> 20} MB, so it was not matched")
        payload = mapping_from(request.body)
        host = registry.of_payload(payload)
        event = host.parse(payload, request.environment)
        return host.wire.encode(event, _reply(request, event)) if event else b""
    except ConnectionError:
        raise
    except Exception as error:
        request.finish(sent=False)
        told = notices.of_fault(request, event, errors.message_for(error))
        return host.wire.encode(None, Reply(notices=told))


def _reply(request: Request, event: Event) -> Reply:
    catalog = layers.load(event.project)
    ways = index.of(catalog)
    event = replace(event, retry_of=request.retry_of) if request.retry_of else event
    record = lifecycle.begin(request.store, event, ways.has_checks, request.token)
    if event.kind == "start":
        _open_session(request, event)
        if request.store.resident:
            request.if_sent.append(ways.warm_up)
    journal = journaling.Journaling(event, request) if journaling.is_on(catalog) else None
    needs_every_edit = partial(turn_rules.need_every_edit, Inputs(event, catalog, record))
    news = journal.arrive(ways.uses("content"), needs_every_edit) if journal else journaling.News()
    over_budget = []
    if news.edits:  # their ways wait, and so go with this very answer if it can carry them
        edited = replace(event, kind="edited", prompt="", call=Call(), files=news.edits)
        for_edits = planning.make(Inputs(edited, catalog, record))
        record = delivery.leave_waiting(for_edits, request)
        over_budget = for_edits.over_budget
    plan = planning.make(Inputs(event, catalog, record, news.edits))
    if not event.carries_text:
        delivery.leave_waiting(plan, request)
        return Reply()
    losses = [news.loss] if news.loss else []
    plan = replace(plan, notes=losses, over_budget=plan.over_budget + over_budget)
    reply = delivery.carry_out(plan, request)
    reply = replace(reply, always_told=(*reply.always_told, *losses))
    if journal:
        journal.depart(is_held=bool(reply.refusal))
    if event.is_relayed and event.kind == "pre" and not reply.context:
        reply = replace(reply, asks_after=afterwards.is_needed(plan))
    return notices.added_to(reply, request, event, catalog)


def _open_session(request: Request, event: Event) -> None:
    """The housekeeping waits until the answer is out."""
    log.add(request.store, event, event.agent.id, "", [log.LogRow("start", trigger=event.context.source)])
    request.if_sent.append(partial(lifecycle.prune, request.store))
    request.if_sent.append(gate.adopt_older_pins)
    request.if_sent.append(partial(step_calls.refresh_stubs, event.project))
