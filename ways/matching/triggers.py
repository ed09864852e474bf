"""Every trigger that an event can pull, then the gates."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ways.catalog.layers import Catalog
from ways.catalog.way import CHECK_SUFFIX, CORE_ID
from ways.hosts.event import Event
from ways.matching import gates, paths, prompts, states, tools
from ways.matching import index as indexes
from ways.matching.match import Found, Match


def find(
    event: Event,
    catalog: Catalog,
    scopes: tuple[str, ...],
    percent_used: Callable[[], int] = lambda: 0,
    patient: bool = False,
) -> Found:
    """The strongest match of each way that fires for an agent with these scopes, strongest first."""
    index = indexes.of(catalog)
    found = Found()
    notices: list[str] = []
    if event.prompt:
        eligible = partial(_eligible, event, catalog, scopes, notices)
        found = prompts.find(index, event.prompt, catalog.config.sensitivity, eligible, patient)
    if event.kind == "pre" and event.command:
        from ways.matching import commands

        found.matches += commands.find(index, event.command)
    if event.kind == "pre" and event.file:
        found.matches += paths.find(index, event)
    if event.tool:
        found.matches += tools.find(index, event)
    found.matches += states.find(index.on_state, event, percent_used, notices)

    strongest: dict[str, Match] = {}
    for match in sorted(found.matches, key=lambda match: (-match.score, match.way.id, match.fragment)):
        strongest.setdefault(match.way.id, match)
    found.matches = []
    if event.kind == "start" and not event.agent and CORE_ID in catalog.live:
        found.matches.append(Match(catalog.live[CORE_ID], "core", "", 2.0))
    for match in strongest.values():
        # A check can bring its way with it, so it has to pass that way's gates as well as its own.
        gated = dict.fromkeys(
            (match.way, catalog.live.get(match.way.id.removesuffix(CHECK_SUFFIX), match.way))
        )
        if miss := next(
            filter(None, (gates.miss(way, event, catalog.config, scopes, notices) for way in gated)), None
        ):
            found.misses.append(replace(miss, way=match.way))
        elif not match.way.is_check or (event.kind == "pre" and not event.reading):
            found.matches.append(match)
    found.notices += dict.fromkeys(notices)
    return found


def meaning_score(way_id: str, event: Event, catalog: Catalog, scopes: tuple[str, ...]) -> float:
    """The score of one way for a prompt, however far down it is."""
    index = indexes.of(catalog)
    hit_ids = frozenset(match.way.id for match in prompts.pattern_hits(index, event.prompt))
    return index.meaning.score_of(event.prompt, hit_ids, way_id, _eligible(event, catalog, scopes, []))


def _eligible(event: Event, catalog: Catalog, scopes: tuple[str, ...], notices: list[str]) -> frozenset[str]:
    """The ways that may take one of the three places that meaning has to give."""
    index = indexes.of(catalog)
    if scopes not in index.in_scope:
        fitting = (way.id for way in index.by_meaning if gates.in_scope(way, catalog.config, scopes))
        index.in_scope[scopes] = frozenset(fitting)
    barred = {way.id for way in index.conditional if gates.failed_condition(way, event, notices)}
    return index.in_scope[scopes] - barred if barred else index.in_scope[scopes]
