"""Giving matched ways their included text, less what the agent's context has already."""

from dataclasses import replace

from ways.catalog import includes
from ways.catalog.way import Included, Way
from ways.engine.plan import Situation
from ways.hosts.event import Event
from ways.matching.match import Match, Miss
from ways.session import claims, holds


def filled(way: Way, event: Event, notices: list[str]) -> Way:
    if not way.include:
        return way
    way, problems = includes.fill(way, event.project.checkout)
    for notice in map(str, problems):
        if notice not in notices:
            notices.append(notice)
    return way


def whole(match: Match, event: Event, notices: list[str]) -> Match:
    if not match.way.include:
        return match
    return replace(match, way=filled(match.way, event, notices))


def trimmed(match: Match, situation: Situation) -> Match:
    """A check is a reminder, so it repeats what the agent has."""
    way = match.way
    if not way.included or way.is_check or not claims.may_be_due(way, situation.record):
        return match
    known = loaded(match, situation.event)
    if not known:
        return match
    return replace(match, way=includes.without(way, known))


def loaded(match: Match, event: Event) -> tuple[Included, ...]:
    """A way that holds must be read before the call, so text that comes with the result is too late."""
    before_call = match.way.can_hold and holds.could_hold(event, match)
    parts = match.way.included or ()
    return tuple(part for part in parts if event.host.has_loaded(event, part.path, part.text, before_call))


def is_empty(way: Way) -> bool:
    return bool(way.include) and not way.body and not way.macro


def with_text(matches: list[Match], misses: list[Miss]) -> list[Match]:
    """An empty way does not count as shown, so it is looked at again when it next fires."""
    kept = []
    for match in matches:
        if is_empty(match.way):
            misses.append(Miss(match.way, "no text", "what it includes is loaded already, or cannot be read"))
        else:
            kept.append(match)
    return kept
