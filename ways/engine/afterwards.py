"""Whether the mod need send the event after a call."""

from ways.catalog.trigger import Trigger
from ways.engine.plan import Inputs, Plan
from ways.matching import areas, index
from ways.matching.index import Index
from ways.session import claims

_NEAR_THRESHOLD = 15  # percent of the window, by which the figure before a call can lag


def is_needed(plan: Plan) -> bool:
    """Always, unless the call only reads a file and nothing waits on that."""
    inputs = plan.inputs
    if not inputs.event.only_reads_files:
        return True
    is_unsettled = any(
        not entry.is_given or entry.is_wanted_again for entry in inputs.ledger.entries.values()
    )
    if plan.claims or plan.deferred or is_unsettled:
        return True
    each = areas.of(inputs.event, inputs.catalog)
    return any(_fires_on_any_result(index.of(area.catalog), inputs) for area in each)


def _fires_on_any_result(ways: Index, inputs: Inputs) -> bool:
    event, ledger = inputs.event, inputs.ledger
    if any(
        match.way.triggers.tool_event != ("pre",) for match in ways.hits(Trigger.TOOL_NAME, event.call.tool)
    ):
        return True
    for way in ways.on_state:
        if way.triggers.named == Trigger.CONTEXT_THRESHOLD and claims.may_be_due(way, ledger):
            used = inputs.window.percent_used()
            if used is not None and used + _NEAR_THRESHOLD >= (way.triggers.threshold or 0):
                return True
    return False
