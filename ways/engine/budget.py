"""A context's budget for triggered guidance, and which ways get it when more match than it allows."""

from dataclasses import replace

from ways.catalog.way import Way
from ways.engine.plan import Plan
from ways.hosts.answer import CAP
from ways.matching import relevance
from ways.session import claims, holds

_TIE = 0.01  # ways that are this near in relevance cannot be told apart
_MARGIN = 0.1  # below the best, past which a way is beside the point
_CROWD = 10  # ways
_KEPT_BACK = 4  # a crowd leaves one part in this many of the budget for ways with narrower triggers
_NAMED = 6
_MOST_LINES = 5  # in one context


def left(plan: Plan) -> int:
    return max(0, plan.inputs.catalog.config.budget - plan.inputs.ledger.spent)


def within(plan: Plan) -> Plan:
    """The plan without the matches that the budget has no room for."""
    inputs, room = plan.inputs, left(plan)
    holding = holds.holdable(inputs.event, plan.matches)
    rivals = [match for match in plan.matches if match.way.id not in holding and not claims.must_go(match)]
    due = [match for match in rivals if inputs.is_due(match.way, inputs.ledger)]
    if sum(_cost(match.way) for match in due) <= room:
        return plan
    budget = inputs.catalog.config.budget
    if len(rivals) > _CROWD and sum(_cost(match.way) for match in rivals) > 2 * budget:
        room -= budget // _KEPT_BACK
    affordable = [match for match in due if _cost(match.way) <= room]
    scores = relevance.of(rivals, inputs.event, inputs.catalog.config) if affordable else {}
    best = _best(scores)
    chosen: dict[Way, int] = {}
    for match in sorted(affordable, key=lambda match: (-scores[match.way], match.way.layer.rank)):
        if match.way in best and _cost(match.way) <= room:
            room -= _cost(match.way)
            chosen[match.way] = len(chosen)
    dropped = sorted((m for m in due if m.way not in chosen), key=lambda match: -scores.get(match.way, 0))
    turned_away = {match.way for match in dropped}
    matches = [replace(m, rank=chosen.get(m.way, 0)) for m in plan.matches if m.way not in turned_away]
    return replace(plan, matches=matches, over_budget=dropped)


def _cost(way: Way) -> int:
    return min(len(way.heading) + 1 + len(way.body), 10_000)


def _best(scores: dict[Way, float]) -> set[Way]:
    """One answer's worth of the most relevant ways. Those already shown keep their places, or else each
    further edit of one file would send the next best, until the budget was gone."""
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    if not ranked or scores[ranked[0]] - scores[ranked[-1]] < _TIE:
        return set(ranked)
    best, room = set(), CAP
    for way in ranked:
        if room <= 0 or scores[way] < scores[ranked[0]] - _MARGIN:
            break
        best.add(way)
        room -= _cost(way)
    return best


def unnamed(plan: Plan) -> list[str]:
    """The ids that were left out and that the agent has not been told of."""
    lines = plan.inputs.ledger.left_out
    costs_a_turn = plan.inputs.event.kind == "stop"
    if not plan.over_budget or costs_a_turn or len(lines) >= _MOST_LINES:
        return []
    named = {way_id for line in lines for way_id in line}
    left_out = dict.fromkeys(match.way.shown_id for match in plan.over_budget)
    return [way_id for way_id in left_out if way_id not in named]


def naming_line(way_ids: list[str]) -> str:
    more = f" and {len(way_ids) - _NAMED:,} more" if way_ids[_NAMED:] else ""
    names = ", ".join(way_ids[:_NAMED])
    return f"Also matched, but left out to save context (`ways show way ID`): {names}{more}."


def notice(plan: Plan) -> str:
    budget = plan.inputs.catalog.config.budget
    return (
        f"the budget of {budget:,} characters for a context does not cover all the ways that match, so only "
        "those that fit best are sent; narrow their triggers, or raise `budget:` in the config"
    )
