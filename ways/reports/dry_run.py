"""Plans for events that do not really happen: no script runs, and only a copy of a record changes."""

from ways.engine import delivery, planning
from ways.engine.delivery import Draft
from ways.engine.plan import Inputs, Plan


def of_event(inputs: Inputs) -> tuple[Plan, Draft]:
    """Plan an event, and count what would be sent as shown in the inputs's record."""
    plan = planning.make(inputs)
    if plan.step_call or plan.refusal:
        return plan, Draft([], {}, [])
    return of_plan(plan)


def of_plan(plan: Plan) -> tuple[Plan, Draft]:
    ledger = plan.inputs.ledger
    plan = delivery.claim(plan, ledger, "")
    draft = delivery.settle(plan, delivery.write(plan, run=None), ledger, "")
    ledger.stop_watching()
    ledger.end_holds()
    return plan, draft
