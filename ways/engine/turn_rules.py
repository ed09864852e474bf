"""Ways with `at: stop`: what excuses one during the turn, and which are owed at its end."""

from dataclasses import replace

from ways.catalog import nested
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.engine.plan import Inputs, Plan
from ways.matching import areas, index, unless
from ways.matching.match import Match
from ways.session import claims
from ways.session.claims import Claim
from ways.session.ledger import Ledger

_LONGEST_RECALL = 200
_TO_BE_DONE = (Trigger.COMMANDS, Trigger.OUTPUT, Trigger.TOOL_NAME, Trigger.URLS)  # after the last change


def triggered(matches: list[Match], inputs: Inputs) -> list[Match]:
    """A glance changes nothing. A threshold stays crossed, so it counts only until its way is shown."""
    return [
        match
        for match in matches
        if match.way.delivery.at
        and not match.is_glance
        and (match.trigger != Trigger.CONTEXT_THRESHOLD or inputs.is_due(match.way, inputs.ledger))
    ]


def excused(inputs: Inputs) -> dict[str, bool | None]:
    """The ways whose `unless:` this event meets, and whether that lasts the turn; None if it has failed."""
    event, catalog = inputs.event, inputs.catalog
    ways = {claim.way.id: claim.way for claim in claims.deferred(inputs.ledger, catalog)}
    for area in areas.of(event, catalog):
        known = (nested.as_known(way, area.catalog, catalog) for way in index.of(area.catalog).at_stop)
        ways |= {way.id: way for way in known}
    found: dict[str, bool | None] = {}
    for way in ways.values():
        hits = unless.hits(way, event, inputs.window.percent_used)
        if any(hit.trigger not in _TO_BE_DONE for hit in hits):
            found[way.id] = True
        elif any(unless.is_done(way, hit, event, inputs.edits) for hit in hits):
            found[way.id] = False
        elif any(unless.has_failed(hit, event) for hit in hits):
            found[way.id] = None
    return found


def need_every_edit(inputs: Inputs) -> bool:
    """An edit that is found later would miss the turn's end, or undo the excuse that came after it."""
    if inputs.event.kind == "stop":
        return any(index.of(area.catalog).at_stop for area in areas.of(inputs.event, inputs.catalog))
    return False in excused(inputs).values()


def decide(plan: Plan, ledger: Ledger) -> Plan:
    """Which of the ways that the turn triggered are owed.

    One that is in the context is only recalled, unless its macro is all that it says.
    """
    inputs, notices = plan.inputs, list(plan.notices)
    ways = {match.way.id: Claim(match) for match in plan.deferred}
    ways |= {claim.way.id: claim for claim in claims.deferred(ledger, inputs.catalog)}
    met = [way_id for way_id in ways if way_id in ledger.excuses or way_id in plan.excused]
    owed = inputs.including.completed([ways[way_id] for way_id in ways if way_id not in met], notices)
    whole = [claim for claim in owed if inputs.is_due(claim.way, ledger) or not claim.way.body]
    outcomes = [(way_id, "met") for way_id in met] + [(claim.way.id, "reminded") for claim in owed]
    recalled = [claim.match for claim in owed if claim not in whole]
    return replace(plan, claims=whole, recalled=recalled, outcomes=outcomes, notices=notices)


def recall(way: Way) -> str:
    return f"Before you finish, the way {way.way_id} applies again: {way.summary[:_LONGEST_RECALL]}"
