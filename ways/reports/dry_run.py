"""Plans for events that do not really happen: no script runs, and only a copy of a record changes."""

import os

from ways.engine import delivery, journaling, planning
from ways.engine.delivery import Draft
from ways.engine.plan import Inputs, Plan
from ways.journal import copies
from ways.journal.whose import Work


class _AsIfCopied(Work):
    """Before a real call, the journal would have copied every file that is small enough."""

    def is_kept(self, real_path: str) -> bool:
        return not os.path.isfile(real_path) or os.path.getsize(real_path) <= copies.MAX_FILE


def of_event(inputs: Inputs, with_checks: bool = False) -> tuple[Plan, Draft]:
    """Plan an event, and count what would be sent as shown in the inputs's record.

    `with_checks` runs the bundled ones, which look at the files as they are now.
    """
    plan = planning.make(inputs)
    if plan.step_call or plan.refusal:
        return plan, Draft([], {}, [])
    if with_checks:
        plan = delivery.checked(plan, None, _AsIfCopied() if journaling.is_on(inputs.catalog) else Work())
    return of_plan(plan)


def of_plan(plan: Plan) -> tuple[Plan, Draft]:
    ledger = plan.inputs.ledger
    plan = delivery.claim(plan, ledger, "")
    draft = delivery.settle(plan, delivery.write(plan, run=None), ledger, "")
    ledger.stop_watching()
    ledger.end_holds()
    return plan, draft
