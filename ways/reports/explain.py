"""What would fire on an event and what nearly would: the hook's Plan, printed."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from ways.base import places
from ways.base.file_use import FileUse
from ways.base.scope import Scope
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.catalog.way import Check, Way, speaks_unasked
from ways.engine import turn_rules
from ways.engine.packing import Piece
from ways.engine.plan import Inputs, Plan
from ways.hosts import registry
from ways.hosts.event import Agent, Call, Event, Task
from ways.matching import gates, index, triggers
from ways.matching.match import Match, Miss, Reason
from ways.reports import dry_run, listing
from ways.reports.query import Query
from ways.session import lifecycle
from ways.session.claims import Claim
from ways.session.findings import Loss, Report
from ways.session.record import Record

NEAR = 0.2  # of the bar: a lower score is no near miss
NEAR_MISSES = 3


@dataclass
class Explanation:
    fires: list[Piece] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    findings: list[Report] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def mentions(self, way: Way) -> bool:
        ways = [piece.claim.way for piece in self.fires] + [miss.way for miss in self.misses]
        return any(other.shown_id == way.id for other in ways)


def answer(
    query: Query,
    events: list[dict[str, Any]],
    scope: Scope = "agent",
    session: str | None = None,
    way_id: str | None = None,
) -> dict[str, Any]:
    catalog = query.catalog
    asked_about = query.way_named(way_id) if way_id else None
    record = _record(query, session or "", scope)
    found = Explanation(notices=[str(problem) for problem in catalog.problems])
    for fields in events:
        record.ledger.drop(record.ledger.pending())  # what is left waiting is not this event's doing
        event = _event(query, fields, scope)
        triggers.wait_for_embeddings(event, catalog)
        _explain(Inputs(event, catalog, record), asked_about, found)
    if asked_about:
        fires = [piece for piece in found.fires if piece.claim.way.shown_id == asked_about.id]
        misses = [miss for miss in found.misses if miss.way.id == asked_about.id]
    else:
        fires, misses = found.fires, _worth_telling(found.misses)
    return {
        "fires": [_describe_fire(piece, found.findings) for piece in fires],
        "misses": list(map(_describe_miss, misses)),
        "way": listing.describe(asked_about, catalog) if asked_about else None,
        "notices": found.notices,
    }


def _record(query: Query, session: str, scope: Scope) -> Record:
    record = lifecycle.look_up(query.request.store, session, query.project)
    record.ledger.end_holds()
    record.has_moved = False
    record.scope = "" if scope == "agent" else scope
    return record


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
        return replace(event, files=event.files + event.host.wire.attached(event.prompt, query.cwd))
    if event.prompt:
        return replace(event, kind="pre", prompt="", call=Call(task=Task(event.prompt, scope)))
    return replace(event, agent=Agent(id=scope))


def _explain(inputs: Inputs, asked_about: Way | None, found: Explanation) -> None:
    event = inputs.event
    typed = event.host.wire.typed_part(event.prompt)
    if event.prompt and not typed:
        found.notices.append("this looks like a message from a machine, so it matches nothing")
        return
    if typed != event.prompt:
        inputs = replace(inputs, event=replace(event, prompt=typed))
    lifecycle.count_epoch(inputs.event, inputs.record)
    plan, draft = dry_run.of_event(inputs, with_checks=True)
    if plan.step_call:
        found.notices.append(f"this prompt runs the step macro {plan.step_call.name}, so it matches nothing")
        return
    if plan.refusal:
        found.notices.append(f"this call is refused: {plan.refusal}")
        return
    if event.call.task and not plan.task:
        found.notices.append("subagents: false or enabled: false is set, so a task matches nothing")
        return
    if plan.task:
        plan, draft = dry_run.of_plan(plan.task)
    found.notices += [finding.text for finding in plan.told if not finding.way]
    if event.kind != "stop":  # which sends only deferred ways, and each is listed with what triggered it
        found.fires += _one_for_each_way(plan, draft.pieces)
    found.fires += [Piece(Claim(match), match.way.body) for match in plan.deferred]
    scripted = [match for match in plan.prechecks if match.way.scripts.precheck]
    found.fires += [Piece(Claim(match), "") for match in scripted if not speaks_unasked(match.way)]
    found.findings += plan.findings
    found.misses += plan.left_out()
    for claim in draft.waiting:
        found.misses.append(Miss(claim.way, "no room", "it would wait for an answer with room"))
    found.misses += _would_fire_if_present(plan.inputs, {piece.claim.way.id for piece in draft.pieces})
    found.notices += plan.notices + _loaded_anyway(draft.pieces, plan.inputs)
    if asked_about and not found.mentions(asked_about):
        found.misses.append(_unmatched(asked_about, plan.inputs))


def _loaded_anyway(pieces: list[Piece], inputs: Inputs) -> list[str]:
    event = inputs.event
    in_session = replace(event, agent=replace(event.agent, started_in=event.project.nearest))
    notices = []
    for piece in pieces:
        for part in replace(inputs, event=in_session).including.loaded(piece.claim.match):
            name, way = places.pretty(part.path), piece.claim.way
            notices.append(f"a session that has loaded {name} itself is not sent that part of {way.shown_id}")
    return list(dict.fromkeys(notices))


def _one_for_each_way(plan: Plan, pieces: list[Piece]) -> list[Piece]:
    """A finding is told as part of its way."""
    fires = {piece.claim.way: piece for piece in pieces}
    for finding in (*plan.told, *(plan.question.about if plan.question else ())):
        if finding.way:
            alone = Piece(Claim(Match(finding.way, finding.trigger, finding.rule)), finding.text)
            piece = fires.get(finding.way, alone)
            claim = replace(piece.claim, holds=piece.claim.holds or finding.holds)
            fires[finding.way] = replace(piece, claim=claim)
    return [piece for way, piece in fires.items() if piece.text or way.scripts.macro or way.has_precheck]


def _worth_telling(misses: list[Miss]) -> list[Miss]:
    """Of the ways that are below the bar, only the nearest few."""
    low = [miss for miss in misses if miss.reason == "below the bar"]
    low.sort(key=lambda miss: miss.score or 0, reverse=True)
    near = [miss for miss in low[:NEAR_MISSES] if (miss.score or 0) >= NEAR * miss.bar]
    return [miss for miss in misses if miss.reason != "below the bar"] + near


def _would_fire_if_present(inputs: Inputs, sent: set[str]) -> list[Miss]:
    misses = []
    for reason, catalog, absent in _catalogs_with_absent_ways(inputs.catalog):
        triggers.wait_for_embeddings(inputs.event, catalog)
        for match in triggers.find(inputs.event, catalog, inputs.scopes).matches:
            way = match.way
            replaced_as_intended = reason == "shadowed" and way.layer.name == "bundled" and way.id in sent
            if way in absent and not replaced_as_intended:
                misses.append(Miss(way, reason, _why_absent(way, inputs.catalog)))
    return misses


@lru_cache(2)
def _catalogs_with_absent_ways(catalog: Catalog) -> list[tuple[Reason, Catalog, set[Way]]]:
    groups: dict[Reason, list[Way]] = {
        "disabled": [way for way in catalog.ways() if way.id not in catalog.live and not way.broken],
        "broken": [way for way in catalog.ways() if way.broken],
        "shadowed": [lower[0] for lower in catalog.shadowed.values() if not isinstance(lower[0], Check)],
    }
    catalogs = []
    for reason, ways in groups.items():
        if ways:
            live = catalog.live | {way.id: way for way in ways}
            catalogs.append((reason, replace(catalog, live=live), set(ways)))
    return catalogs


def _why_absent(way: Way, catalog: Catalog) -> str:
    winner = catalog.winners[way.id]
    if winner is not way:
        return f"the {way.layer.label} way is replaced by the {winner.layer.label} one"
    if way.broken:
        return str(way.problems[0])
    return catalog.config.why_off(way.way_id) or ""


def _unmatched(way: Way, inputs: Inputs) -> Miss:
    event, catalog = inputs.event, inputs.catalog
    if way.qualifier:
        return Miss(way, "no match", f"it applies under {way.layer.under or '.'}/, and nothing there matches")
    if way.id not in catalog.live:
        return Miss(way, "broken" if way.broken else "disabled", _why_absent(way, catalog))
    if gated := gates.miss(way, event, catalog.config, inputs.scopes, []):
        return gated
    if event.prompt and way in index.of(catalog).by_meaning:
        score = triggers.meaning_score(way.id, event, catalog, inputs.scopes)
        return Miss(way, "below the bar", "it is not among the nearest ways", score)
    succeeded = replace(event, kind="post", call=replace(event.call, has_succeeded=True))
    if way.id in turn_rules.excused(replace(inputs, event=succeeded)):
        return Miss(way, "unless", "this meets the rule, if it succeeds")
    why = "none of its triggers matches" if way.written_triggers() else "it has no trigger"
    return Miss(way, "no match", why)


def _describe_fire(piece: Piece, findings: list[Report]) -> dict[str, Any]:
    match = piece.claim.match
    own = [finding for finding in findings if finding.way and finding.way.id == match.way.id]
    return {
        "id": match.way.shown_id,
        "layer": match.way.layer.name,
        "trigger": match.trigger,
        "fragment": match.fragment,
        "score": round(match.score, 3) if match.trigger == Trigger.MEANING else None,
        "holds": piece.claim.holds,
        "asks": any(finding.holds and finding.loss != Loss.RECOVERABLE for finding in own),
        "precheck": match.way.has_precheck,
        "findings": [finding.text for finding in own if finding.trigger == Trigger.PRECHECK],
        "at": match.way.delivery.at or None,
        "macro": match.way.scripts.macro or None,
        "chars": len(piece.text),
    }


def _describe_miss(miss: Miss) -> dict[str, Any]:
    return {
        "id": miss.way.shown_id,
        "layer": miss.way.layer.name,
        "reason": miss.reason,
        "detail": miss.detail,
        "score": miss.score,
    }
