"""Whether the mod need send the event after a call."""

from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.engine.plan import Inputs, Plan
from ways.matching import areas, index
from ways.session import claims

_NEAR_THRESHOLD = 15  # percent of the window, by which the figure before a call can lag


def is_needed(plan: Plan) -> bool:
    """Whether the mod need send it. Always, unless the call only reads a file and nothing waits on that."""
    inputs, event = plan.inputs, plan.inputs.event
    if not event.only_reads_files or plan.claims or plan.deferred:
        return True
    if any(not entry.is_given or entry.is_wanted_again for entry in inputs.ledger.entries.values()):
        return True
    return any(_fires_on_any_result(area.catalog, inputs) for area in areas.of(event, inputs.catalog))


def _fires_on_any_result(catalog: Catalog, inputs: Inputs) -> bool:
    ways = index.of(catalog)
    by_tool = ways.hits(Trigger.TOOL_NAME, inputs.event.call.tool)
    if any(match.way.triggers.tool_event != ("pre",) for match in by_tool):
        return True
    for way in ways.on_state:
        if way.triggers.named == Trigger.CONTEXT_THRESHOLD and claims.may_be_due(way, inputs.ledger):
            used = inputs.window.percent_used()
            if used is not None and used + _NEAR_THRESHOLD >= (way.triggers.threshold or 0):
                return True
    return False
