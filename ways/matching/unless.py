"""`unless:`, whose nested triggers keep a way from firing."""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching import calls, prompts, states
from ways.matching.index import Index
from ways.matching.match import Match, Miss

_indexes: WeakKeyDictionary[Way, Index] = WeakKeyDictionary()


def hits(way: Way, event: Event, percent_used: Callable[[], int | None]) -> list[Match]:
    """Before or after a call alike, since the way itself may fire at either."""
    if not way.gates.unless:
        return []
    if way not in _indexes:
        _indexes[way] = Index({way.id: way.gates.unless})
    index = _indexes[way]
    found = prompts.pattern_hits(index, event.prompt) + calls.on_action(index, event)
    if index.on_failure:
        found += prompts.find(index, event.prompt, "normal", frozenset()).matches
    found += (
        calls.by_name(index, event)
        + index.hits(Trigger.URLS, event.call.url)
        + index.hits(Trigger.OUTPUT, event.call.output)
    )
    return found + states.find(index.on_state, event, percent_used, [], any_time=True)


def applied(match: Match, event: Event, percent_used: Callable[[], int | None]) -> Match | Miss:
    """A hit on one of the way's own commands or files excuses just that one; any other excuses the event.

    So a dry run does not excuse the real command that follows it in the same call.
    """
    for hit in hits(match.way, event, percent_used):
        remaining = _without(match, hit)
        if not remaining:
            return Miss(match.way, "unless", f'{hit.trigger} "{hit.fragment}"')
        match = remaining
    return match


def _without(match: Match, hit: Match) -> Match | None:
    if hit.files and match.files:
        files = tuple(file for file in match.files if file not in hit.files)
        if not files or files == match.files:
            return None
        commands = tuple(command for command in match.commands if set(command.files) & set(files))
        return replace(match, files=files, commands=commands)
    commands = tuple(command for command in match.commands if command not in hit.commands)
    if not commands or commands == match.commands:
        return None
    return match.narrowed_to(commands)
