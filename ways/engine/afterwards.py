"""Whether the event after a call could bring anything. The mod sends it only then."""

from weakref import WeakKeyDictionary

from ways.catalog.trigger import Trigger
from ways.engine.plan import Plan, Situation
from ways.matching import areas, index, literals
from ways.matching.index import Index
from ways.session import claims

_MOST_WORDS = 200
_NEAR_THRESHOLD = 15  # percent of the window, by which the figure before a call can lag

_known: WeakKeyDictionary[Index, literals.Words] = WeakKeyDictionary()


def watched_words(plan: Plan) -> tuple[str, ...] | None:
    """It matters only if the call's output holds one of these. None if it matters whatever that is."""
    situation = plan.situation
    is_unsettled = any(
        not entry.is_given or entry.is_wanted_again for entry in situation.ledger.entries.values()
    )
    if plan.claims or plan.deferred or is_unsettled:
        return None
    words: set[str] = set()
    for area in areas.of(situation.event, situation.catalog):
        ways = index.of(area.catalog)
        own = _output_words(ways) if situation.event.call.command else frozenset()
        if own is None or _fires_on_any_result(ways, situation):
            return None
        words |= own
    return tuple(sorted(words)) if len(words) <= _MOST_WORDS else None


def _fires_on_any_result(ways: Index, situation: Situation) -> bool:
    event, ledger = situation.event, situation.ledger
    if not event.only_reads_files and any(claims.may_be_due(way, ledger) for way in ways.postchecked):
        return True
    if any(
        match.way.triggers.tool_event != ("pre",) for match in ways.hits(Trigger.TOOL_NAME, event.call.tool)
    ):
        return True
    for way in ways.on_state:
        if way.triggers.named == Trigger.CONTEXT_THRESHOLD and claims.may_be_due(way, ledger):
            used = situation.gauge.percent_used()
            if used is not None and used + _NEAR_THRESHOLD >= (way.triggers.threshold or 0):
                return True
    return False


def _output_words(ways: Index) -> literals.Words:
    if ways not in _known:
        regexes = [regex for way in ways.ways for regex in way.triggers.regexes.get("output", ())]
        each = [literals.required(regex.pattern) for regex in regexes]
        _known[ways] = None if None in each else frozenset().union(*filter(None, each))
    return _known[ways]
