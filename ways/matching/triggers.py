"""Every trigger that an event can pull, then the gates."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ways.base import priority
from ways.catalog import nested
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID, Check
from ways.hosts.event import Call, Event
from ways.matching import areas, calls, gates, prompts, states, tools, unless
from ways.matching import index as indexes
from ways.matching.areas import Area
from ways.matching.match import Found, Match, Miss

_STEP = re.compile(r"^(?:#+|\d+\.|[-*]) +(.{8,300})", re.MULTILINE)  # a heading or an outermost item
_MOST_STEPS, _MOST_FOR_A_PLAN = 12, 3
_LISTED_PROBLEMS = 5


@priority.urgent()
def find(
    event: Event,
    catalog: Catalog,
    scopes: tuple[str, ...],
    percent_used: Callable[[], int | None] = lambda: 0,
    patient: bool = False,
) -> Found:
    """The strongest match of each way that fires for an agent with these scopes, strongest first."""
    found = Found()
    for area in areas.of(event, catalog):
        there = _in_area(event, area, catalog, scopes, percent_used, patient)
        if area.catalog is not catalog:
            there = _as_known(there, area.catalog, catalog)
        found.matches += there.matches
        found.misses += there.misses
        found.notices += there.notices
    found.matches = _strongest(found.matches, event)
    return found


def _as_known(found: Found, there: Catalog, own: Catalog) -> Found:
    known = partial(nested.as_known, there=there, own=own)
    return Found(
        matches=[replace(match, way=known(match.way)) for match in found.matches],
        misses=[replace(miss, way=known(miss.way)) for miss in found.misses],
        notices=found.notices + _new_problems(there, own),
    )


def _new_problems(there: Catalog, own: Catalog) -> list[str]:
    known = set(own.problems)
    return [str(problem) for problem in there.problems if problem not in known][:_LISTED_PROBLEMS]


def _in_area(
    event: Event,
    area: Area,
    own: Catalog,
    scopes: tuple[str, ...],
    percent_used: Callable[[], int | None],
    patient: bool,
) -> Found:
    catalog = area.catalog
    index = indexes.of(catalog)
    found = Found()
    notices: list[str] = []
    if area.is_central and event.prompt:
        found = _in_prompt(event, catalog, catalog.config.sensitivity, scopes, notices, patient)
    if area.is_central and event.call.plan:
        found = _in_plan(event, catalog, scopes, patient)
    if event.kind in ("pre", "prompt"):
        found.matches += calls.on_action(index, event, area.folders)
    if area.is_central and event.call.tool:
        found.matches += tools.find(index, event)
    if area.is_central:
        found.matches += states.find(index.on_state, event, percent_used, notices)
    if catalog is not own and event.kind in ("pre", "prompt"):
        found.matches += states.on_entering(index.on_state, own.project, event, notices)

    fired = _strongest(found.matches, event)
    found.matches = []
    if event.kind == "start" and not event.agent.id and CORE_ID in catalog.live:
        found.matches.append(Match(catalog.live[CORE_ID], Trigger.CORE, "", 2.0))
    for match in fired:
        result = _gated(match, event, catalog, scopes, notices)
        if isinstance(result, Match):
            result = unless.applied(result, event, percent_used)
        if isinstance(result, Miss):
            found.misses.append(result)
        elif not isinstance(match.way, Check) or (event.kind == "pre" and not result.only_reads):
            found.matches.append(result)
    found.notices += dict.fromkeys(notices)
    return found


def _in_prompt(
    event: Event,
    catalog: Catalog,
    sensitivity: str,
    scopes: tuple[str, ...],
    notices: list[str],
    patient: bool,
) -> Found:
    eligible = partial(_eligible, event, catalog, scopes, notices)
    return prompts.find(indexes.of(catalog), prompts.asked(event), sensitivity, eligible, patient)


def _in_plan(event: Event, catalog: Catalog, scopes: tuple[str, ...], patient: bool) -> Found:
    """A plan is matched as one prompt, and each of its steps as another, where the bar is higher."""
    as_prompt = replace(event, kind="prompt", call=Call(), previous_reply="")
    texts = [
        (event.call.plan, catalog.config.sensitivity),
        *((step, "low") for step in _STEP.findall(event.call.plan)[:_MOST_STEPS]),
    ]
    by_pattern, by_meaning = [], []
    for text, sensitivity in texts:
        for match in _in_prompt(
            replace(as_prompt, prompt=text), catalog, sensitivity, scopes, [], patient
        ).matches:
            if match.trigger == Trigger.PATTERN:
                by_pattern.append(match)
            elif match.trigger == Trigger.MEANING:
                by_meaning.append(match)
    return Found(by_pattern + _strongest(by_meaning, event)[:_MOST_FOR_A_PLAN])


def _strongest(matches: list[Match], event: Event) -> list[Match]:
    """One match for each way, with every command and file that any of its triggers hit."""
    by_way: dict[str, list[Match]] = {}
    for match in sorted(matches, key=lambda match: (-match.score, match.way.id, match.fragment)):
        by_way.setdefault(match.way.id, []).append(match)
    return [_merged(hits, event) if hits[1:] else hits[0] for hits in by_way.values()]


def _merged(hits: list[Match], event: Event) -> Match:
    if hits[0].way.scripts.precheck:  # which must not be run for a glance
        hits = [hit for hit in hits if not hit.is_glance] or hits
    commands = {command for hit in hits for command in hit.commands}
    return replace(
        hits[0],
        commands=tuple(filter(commands.__contains__, event.action.commands)) if commands else (),
        files=tuple(dict.fromkeys(file for hit in hits for file in hit.files)),
        only_reads=all(hit.only_reads or hit.trigger.is_of_state for hit in hits),
    )


def _gated(
    match: Match, event: Event, catalog: Catalog, scopes: tuple[str, ...], notices: list[str]
) -> Match | Miss:
    """A check can bring its way with it, so it has to pass that way's gates as well as its own."""
    way = match.way
    result = gates.passed(match, event, catalog.config, scopes, notices)
    if isinstance(result, Match) and isinstance(way, Check) and way.way_id in catalog.live:
        as_its_way = replace(result, way=catalog.live[way.way_id])
        result = replace(gates.passed(as_its_way, event, catalog.config, scopes, notices), way=way)
    return result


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
    barred = {way.id for way in index.conditional if gates.failed_condition(way, event.project, notices)}
    return index.in_scope[scopes] - barred if barred else index.in_scope[scopes]
