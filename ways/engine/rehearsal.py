"""Plans for events that do not really happen: no script runs, and only a copy of a record changes."""

from ways.engine import delivery, planning
from ways.engine.delivery import Draft
from ways.engine.plan import Plan, Situation
from ways.session import claims, lifecycle


def rehearse(situation: Situation) -> tuple[Plan, Draft]:
    """Plan an event, and count what would be sent as shown in the situation's record."""
    lifecycle.count_epoch(situation.event, situation.record)
    plan = planning.make(situation)
    return plan, play(plan)


def carry_on(situation: Situation) -> tuple[Plan, Draft]:
    """One event of a whole session, whose record is up to date. What was left waiting comes too."""
    plan = planning.make(situation)
    if plan.step_call or plan.refusal:
        return plan, Draft([], {}, [])
    claims.follow_shrinking(situation.record, plan.matches, situation.gauge)
    return enter(planning.decide(plan, situation.record))


def play(plan: Plan) -> Draft:
    return enter(plan)[1]


def enter(plan: Plan) -> tuple[Plan, Draft]:
    """Count a plan as carried out. It comes back with the notes that would go with its ways."""
    record = plan.situation.record
    plan = delivery.take(plan, record, "", {})
    draft = delivery.write(plan, run=None)
    claims.settle(record, draft.spending, {}, plan.situation.gauge.used, "")
    return plan, draft
