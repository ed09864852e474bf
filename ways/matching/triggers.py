"""Every trigger that an event can pull, then the gates."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ways.catalog.layers import Catalog
from ways.catalog.way import CORE_ID, Way
from ways.hosts.event import Event
from ways.matching import gates, paths, prompts, states, tools
from ways.matching import index as indexes
from ways.matching.match import Found, Match, Miss


def find(
    event: Event,
    catalog: Catalog,
    scopes: tuple[str, ...],
    percent_used: Callable[[], int | None] = lambda: 0,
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

        found.matches += commands.find(index, event.action)
    if event.kind == "pre" and event.files:
        found.matches += paths.find(index, event)
    if event.tool:
        found.matches += tools.find(index, event)
    found.matches += states.find(index.on_state, event, percent_used, notices)

    fired = _strongest(found.matches)
    found.matches = []
    if event.kind == "start" and not event.agent and CORE_ID in catalog.live:
        found.matches.append(Match(catalog.live[CORE_ID], "core", "", 2.0))
    for match in fired:
        if miss := _gated(match.way, event, catalog, scopes, notices):
            found.misses.append(miss)
        elif not match.way.is_check or (event.kind == "pre" and not event.only_reads_files):
            found.matches.append(match)
    found.notices += dict.fromkeys(notices)
    return found


def _strongest(matches: list[Match]) -> list[Match]:
    by_way: dict[str, Match] = {}
    for match in sorted(matches, key=lambda match: (-match.score, match.way.id, match.fragment)):
        by_way.setdefault(match.way.id, match)
    return list(by_way.values())


def _gated(
    way: Way, event: Event, catalog: Catalog, scopes: tuple[str, ...], notices: list[str]
) -> Miss | None:
    """A check can bring its way with it, so it has to pass that way's gates as well as its own."""
    miss = gates.miss(way, event, catalog.config, scopes, notices)
    if not miss and way.is_check and way.base_id in catalog.live:
        miss = gates.miss(catalog.live[way.base_id], event, catalog.config, scopes, notices)
    return replace(miss, way=way) if miss else None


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
