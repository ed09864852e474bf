"""What would fire on an event and what nearly would: the hook's Plan, printed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ways.base import places
from ways.base.file_use import FileUse
from ways.base.scope import Scope
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.catalog.way import Check, Way, speaks_unasked
from ways.engine import turn_rules
from ways.engine.delivery import Draft
from ways.engine.plan import Inputs, Plan
from ways.hosts import registry
from ways.hosts.event import Agent, Call, Event, Task
from ways.matching import gates, index, triggers
from ways.matching.match import Match, Miss
from ways.reports import dry_run, listing
from ways.reports.query import Query
from ways.session import lifecycle
from ways.session.findings import Loss

NEAR = 0.2  # of the bar: a lower score is no near miss
NEAR_MISSES = 3


def answer(
    query: Query,
    events: list[dict[str, Any]],
    scope: Scope = "agent",
    session: str | None = None,
    way_id: str | None = None,
) -> dict[str, Any]:
    catalog = query.catalog
    asked_about = query.way_named(way_id) if way_id else None
    record = lifecycle.look_up(query.request.store, session or "", query.project)
    record.ledger.end_holds()
    record.has_moved = False
    record.scope = "" if scope == "agent" else scope
    fires: list[dict[str, Any]] = []
    misses: list[Miss] = []
    notices = [str(problem) for problem in catalog.problems]
    for fields in events:
        event = _event(query, fields, scope)
        if event.kind == "prompt" and not event.prompt:
            notices.append("this looks like a message from a machine, so it matches nothing")
            continue
        record.ledger.drop(record.ledger.pending())  # what is left waiting is not this event's doing
        lifecycle.count_epoch(event, record)
        triggers.wait_for_embeddings(event, catalog)
        plan, draft = dry_run.of_event(Inputs(event, catalog, record), with_checks=True)
        if why := _why_nothing_matches(plan):
            notices.append(why)
            continue
        if plan.task:
            plan, draft = dry_run.of_plan(plan.task)
        fires += _fires(plan, draft)
        misses += _misses(plan, draft)
        notices += _notices(plan, draft)
        mentioned = {fire["id"] for fire in fires} | {miss.way.shown_id for miss in misses}
        if asked_about and asked_about.id not in mentioned:
            misses.append(_unmatched(asked_about, plan.inputs))
    if asked_about:
        fires = [fire for fire in fires if fire["id"] == asked_about.id]
        misses = [miss for miss in misses if miss.way.id == asked_about.id]
    return {
        "fires": fires,
        "misses": list(map(_describe_miss, misses if asked_about else _worth_telling(misses))),
        "way": listing.describe(asked_about, catalog) if asked_about else None,
        "notices": notices,
    }


def _event(query: Query, fields: dict[str, Any], scope: Scope) -> Event:
    """Another agent's prompt is the task that it is given."""
    event = Event(
        fields["kind"],
        registry.DEFAULT,
        query.project,
        query.cwd,
        prompt=fields.get("prompt", ""),
        previous_reply=fields.get("reply"),
        call=Call(**fields.get("call", {})),
        files=tuple(FileUse(**file) for file in fields.get("files", ())),
        environment=query.request.environment,
    )
    if scope == "agent":
        files = event.files + event.host.wire.attached(event.prompt, query.cwd)
        return replace(event, prompt=event.host.wire.typed_part(event.prompt), files=files)
    if event.prompt:
        return replace(event, kind="pre", prompt="", call=Call(task=Task(event.prompt, scope)))
    return replace(event, agent=Agent(id=scope))


def _why_nothing_matches(plan: Plan) -> str:
    if plan.step_call:
        return f"this prompt runs the step macro {plan.step_call.name}, so it matches nothing"
    if plan.refusal:
        return f"this call is refused: {plan.refusal}"
    if plan.inputs.event.call.task and not plan.task:
        return "subagents: false or enabled: false is set, so a task matches nothing"
    return ""


def _fires(plan: Plan, draft: Draft) -> Iterator[dict[str, Any]]:
    """A finding is told as part of its way."""
    told = (*plan.told, *(plan.question.about if plan.question else ()))
    holding = {finding.way for finding in told if finding.holds}
    holding |= {piece.claim.way for piece in draft.pieces if piece.claim.holds}
    sent = {piece.claim.way: (piece.claim.match, piece.text) for piece in draft.pieces}
    for finding in told:
        if finding.way:
            sent.setdefault(finding.way, (Match(finding.way, finding.trigger, finding.rule), finding.text))
    if plan.inputs.event.kind != "stop":  # which sends only deferred ways, each listed with what triggered it
        for way, (match, text) in sent.items():
            if text or way.scripts.macro or way.has_precheck:
                yield _describe_fire(match, text, plan, holds=way in holding)
    for match in plan.deferred:
        yield _describe_fire(match, match.way.body, plan)
    for match in plan.prechecks:
        if match.way.scripts.precheck and not speaks_unasked(match.way):
            yield _describe_fire(match, "", plan)


def _notices(plan: Plan, draft: Draft) -> list[str]:
    event = plan.inputs.event
    in_session = replace(event, agent=replace(event.agent, started_in=event.project.nearest))
    loaded = []
    for piece in draft.pieces:
        for part in replace(plan.inputs, event=in_session).including.loaded(piece.claim.match):
            name, way = places.pretty(part.path), piece.claim.way
            loaded.append(f"a session that has loaded {name} itself is not sent that part of {way.shown_id}")
    our_own = [finding.text for finding in plan.told if not finding.way]
    return [*our_own, *plan.notices, *dict.fromkeys(loaded)]


def _worth_telling(misses: list[Miss]) -> list[Miss]:
    """Of the ways that are below the bar, only the nearest few."""
    low = [miss for miss in misses if miss.reason == "below the bar"]
    low.sort(key=lambda miss: miss.score or 0, reverse=True)
    near = [miss for miss in low[:NEAR_MISSES] if (miss.score or 0) >= NEAR * miss.bar]
    return [miss for miss in misses if miss.reason != "below the bar"] + near


def _misses(plan: Plan, draft: Draft) -> Iterator[Miss]:
    inputs, sent = plan.inputs, {piece.claim.way.id for piece in draft.pieces}
    yield from plan.left_out()
    for claim in draft.waiting:
        yield Miss(claim.way, "no room", "it would wait for an answer with room")
    for absent, catalog in _with_absent_ways(inputs.catalog):
        triggers.wait_for_embeddings(inputs.event, catalog)
        for match in triggers.find(inputs.event, catalog, inputs.scopes).matches:
            replaced_as_intended = match.way.layer.name == "bundled" and match.way.id in sent
            if match.way in absent and not replaced_as_intended:
                yield _absence(match.way, inputs.catalog)


@lru_cache(2)
def _with_absent_ways(catalog: Catalog) -> list[tuple[set[Way], Catalog]]:
    """The ways that are off and those that are replaced, each with a catalog in which they can fire."""
    off = [way for way in catalog.ways() if way.broken or way.id not in catalog.live]
    replaced = [lower[0] for lower in catalog.shadowed.values() if not isinstance(lower[0], Check)]
    groups = filter(None, (off, replaced))
    return [
        (set(ways), replace(catalog, live=catalog.live | {way.id: way for way in ways})) for ways in groups
    ]


def _absence(way: Way, catalog: Catalog) -> Miss:
    winner = catalog.winners[way.id]
    if winner is not way:
        return Miss(way, "shadowed", f"the {way.layer.label} way is replaced by the {winner.layer.label} one")
    if way.broken:
        return Miss(way, "broken", str(way.problems[0]))
    return Miss(way, "disabled", catalog.config.why_off(way.way_id) or "")


def _unmatched(way: Way, inputs: Inputs) -> Miss:
    event, catalog = inputs.event, inputs.catalog
    if way.qualifier:
        return Miss(way, "no match", f"it applies under {way.layer.under or '.'}/, and nothing there matches")
    if way.id not in catalog.live:
        return _absence(way, catalog)
    if gated := gates.miss(way, event, catalog.config, inputs.scopes, []):
        return gated
    if event.prompt and way in index.of(catalog).by_meaning:
        score = triggers.meaning_score(way, event, catalog, inputs.scopes)
        return Miss(way, "below the bar", "it is not among the nearest ways", score)
    succeeded = replace(event, kind="post", call=replace(event.call, has_succeeded=True))
    if way.id in turn_rules.excused(replace(inputs, event=succeeded)):
        return Miss(way, "unless", "this meets the rule, if it succeeds")
    why = "none of its triggers matches" if way.written_triggers() else "it has no trigger"
    return Miss(way, "no match", why)


def _describe_fire(match: Match, text: str, plan: Plan, holds: bool = False) -> dict[str, Any]:
    own = [finding for finding in plan.findings if finding.way and finding.way.id == match.way.id]
    return {
        "id": match.way.shown_id,
        "layer": match.way.layer.name,
        "trigger": match.trigger,
        "fragment": match.fragment,
        "score": round(match.score, 3) if match.trigger == Trigger.MEANING else None,
        "holds": holds,
        "asks": any(finding.holds and finding.loss != Loss.RECOVERABLE for finding in own),
        "precheck": match.way.has_precheck,
        "findings": [finding.text for finding in own if finding.trigger == Trigger.PRECHECK],
        "at": match.way.delivery.at or None,
        "macro": match.way.scripts.macro or None,
        "chars": len(text),
    }


def _describe_miss(miss: Miss) -> dict[str, Any]:
    return {
        "id": miss.way.shown_id,
        "layer": miss.way.layer.name,
        "reason": miss.reason,
        "detail": miss.detail,
        "score": miss.score,
    }
