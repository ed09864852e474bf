"""Every trigger that an event can pull, then the gates."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ways.catalog import nested
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID, Check, Way
from ways.hosts.event import Event
from ways.matching import areas, calls, gates, prompts, states, unless
from ways.matching import index as indexes
from ways.matching.areas import Area
from ways.matching.match import Found, Match, Miss
from ways.shell import SimpleCommand

_STEP = re.compile(r"^(?:#+|\d+\.|[-*]) +(.{8,300})", re.MULTILINE)  # a heading or an outermost item
_MOST_STEPS, _MOST_FOR_A_PLAN = 12, 3
_LISTED_PROBLEMS = 5


def find(
    event: Event,
    catalog: Catalog,
    scopes: tuple[str, ...],
    percent_used: Callable[[], int | None] = lambda: 0,
) -> Found:
    """The strongest match of each way that fires for an agent with these scopes, strongest first."""
    found = Found()
    for area in areas.of(event, catalog):
        search = _Search(event, area.catalog, scopes, percent_used)
        for result in search.in_area(area, catalog):
            if area.catalog is not catalog:
                result = replace(result, way=nested.as_known(result.way, area.catalog, catalog))
            if isinstance(result, Miss):
                found.misses.append(result)
            elif not isinstance(result.way, Check) or (event.kind == "pre" and not result.only_reads):
                found.matches.append(result)
        found.notices += dict.fromkeys(search.notices)
        if area.catalog is not catalog:
            told = set(catalog.problems)
            problems = [str(problem) for problem in area.catalog.problems if problem not in told]
            found.notices += problems[:_LISTED_PROBLEMS]
    found.matches = _strongest(found.matches, event)
    return found


def for_checks(
    event: Event,
    catalog: Catalog,
    scopes: tuple[str, ...],
    percent_used: Callable[[], int | None],
    parts_of: Callable[[str], list[SimpleCommand | None]],
) -> list[Match]:
    """A bundled precheck picks its own parts of a call, whatever its way's triggers are. The gates apply."""
    matches = []
    for area in areas.of(event, catalog):
        search = _Search(event, area.catalog, scopes, percent_used)
        for way in indexes.of(area.catalog).prechecked:
            check = way.scripts.check
            parts = parts_of(check)
            here = tuple(command for command in parts if command and command.folder in area.folders)
            if not here and not (area.is_central and None in parts):
                continue
            match = Match(way, Trigger.PRECHECK, check, rule=check, commands=here, files=event.files)
            result = search.gated(match)
            if isinstance(result, Match):
                matches.append(replace(result, way=nested.as_known(way, area.catalog, catalog)))
    return matches


def wait_for_embeddings(event: Event, catalog: Catalog) -> None:
    """A command calls this before `find`, so that its answer does not depend on what is embedded so far."""
    if not (event.prompt or event.call.plan or event.call.task):
        return
    for area in areas.of(event, catalog):
        index = indexes.of(area.catalog)
        if area.is_central and index.by_meaning:
            with suppress(ImportError):  # `find` reports it
                index.meaning.wait()


def meaning_score(way: Way, event: Event, catalog: Catalog, scopes: tuple[str, ...]) -> float:
    """The score of one way for a prompt, however far down it is."""
    index, may_fire = indexes.of(catalog), _Search(event, catalog, scopes, lambda: 0).may_fire
    hits = prompts.pattern_hits(index, event.prompt)
    index.meaning.wait()
    found = index.meaning.judge(event.prompt, hits, "normal", may_fire, way)
    return {result.way: result.score for result in found.matches + found.misses}.get(way) or 0.0


@dataclass(frozen=True)
class _Search:
    """One event against one catalog."""

    event: Event
    catalog: Catalog
    scopes: tuple[str, ...]
    percent_used: Callable[[], int | None]
    notices: list[str] = field(default_factory=list)

    def in_area(self, area: Area, own: Catalog) -> list[Match | Miss]:
        event, live, index = self.event, self.catalog.live, indexes.of(self.catalog)
        found = self._by_subject(index) if area.is_central else Found()
        if event.kind in ("pre", "prompt", "edited"):
            found.matches += calls.on_action(index, event, area.folders)
            if self.catalog is not own:
                found.matches += states.on_entering(index.on_state, own.project, event, self.notices)
        results = [*found.misses, *map(self.gated, _strongest(found.matches, event))]
        if event.kind == "start" and not event.agent.id and CORE_ID in live:
            results.append(Match(live[CORE_ID], Trigger.CORE, "", 2.0))
        return results

    def _by_subject(self, index: indexes.Index) -> Found:
        """The triggers on the event as a whole, and not on one of its commands or files."""
        event, found = self.event, Found()
        if event.kind == "stop":
            return Found(calls.on_reply(index, event))
        if event.prompt:
            found = prompts.find(index, prompts.asked(event), self.catalog.config.sensitivity, self.may_fire)
            self.notices.extend(found.notices)
        if event.call.plan:
            found.matches += self._in_plan(index, event.call.plan)
        if event.call.tool:
            found.matches += calls.on_tool(index, event)
        found.matches += states.find(index.on_state, event, self.percent_used, self.notices)
        return found

    def _in_plan(self, index: indexes.Index, plan: str) -> list[Match]:
        """A plan is matched as one prompt, and each of its steps as another, where the bar is higher."""
        may_fire = cache(self.may_fire)
        found = prompts.find(index, plan, self.catalog.config.sensitivity, may_fire).matches
        for step in _STEP.findall(plan)[:_MOST_STEPS]:
            found += prompts.find(index, step, "low", may_fire).matches
        by_pattern = [match for match in found if match.trigger == Trigger.PATTERN]
        by_meaning = [match for match in found if match.trigger == Trigger.MEANING]
        return by_pattern + _strongest(by_meaning, self.event)[:_MOST_FOR_A_PLAN]

    def may_fire(self, way: Way) -> bool:
        return not gates.miss(way, self.event, self.catalog.config, self.scopes, self.notices)

    def gated(self, match: Match) -> Match | Miss:
        """A check can bring its way with it, so it has to pass that way's gates as well as its own."""
        way, live = match.way, self.catalog.live
        result = self._passed(match)
        if isinstance(result, Match) and isinstance(way, Check) and way.way_id in live:
            result = replace(self._passed(replace(result, way=live[way.way_id])), way=way)
        return unless.applied(result, self.event, self.percent_used) if isinstance(result, Match) else result

    def _passed(self, match: Match) -> Match | Miss:
        """The match with those of its commands for which `when` holds, each judged where it runs."""
        way, event, config = match.way, self.event, self.catalog.config
        if not way.gates.when or not match.commands or not gates.in_scope(way, config, self.scopes):
            return gates.miss(way, event, config, self.scopes, self.notices) or match
        failures: dict[str | None, str | None] = {None: "the command's folder is unknown"}
        for folder in {command.folder for command in match.commands}:
            if folder is not None:
                failures[folder] = gates.failed_condition(way, event.project.at(Path(folder)), self.notices)
        commands = tuple(command for command in match.commands if not failures[command.folder])
        if commands:
            return match.narrowed_to(commands)
        return Miss(way, "when failed", failures[match.commands[0].folder] or "")


def _strongest(matches: list[Match], event: Event) -> list[Match]:
    """One match for each way, with every command and file that any of its triggers hit."""
    by_way: dict[str, list[Match]] = {}
    for match in sorted(matches, key=lambda match: (-match.score, match.way.id, match.fragment)):
        by_way.setdefault(match.way.id, []).append(match)
    return [_merged(hits, event) if hits[1:] else hits[0] for hits in by_way.values()]


def _merged(hits: list[Match], event: Event) -> Match:
    if hits[0].way.scripts.precheck or hits[0].way.delivery.at:  # a glance counts for neither
        hits = [hit for hit in hits if not hit.is_glance] or hits
    commands = {command for hit in hits for command in hit.commands}
    return replace(
        hits[0],
        commands=tuple(filter(commands.__contains__, event.action.commands)) if commands else (),
        files=tuple(dict.fromkeys(file for hit in hits for file in hit.files)),
        only_reads=all(hit.only_reads or hit.trigger.is_of_state for hit in hits),
    )
