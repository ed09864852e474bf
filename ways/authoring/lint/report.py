"""Every check over every chosen way, and the repairs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path

from ways.authoring.lint import inside_words, invisible, keys, reach, repair, scripts, strays, triggers
from ways.authoring.lint.targets import Target, files_of, resolve
from ways.base import places
from ways.base.problem import Problem, warning
from ways.base.project import project_around
from ways.catalog import includes, layers, parse
from ways.catalog.config import Config
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID, Check, Way
from ways.engine import always_on, including
from ways.hosts import answer
from ways.trust import gate

MAX_REPAIRS = 20  # in one file
MAX_KEY_PROBLEMS = 50  # in one file; each is compared with every known key


@dataclass
class LintReport:
    ways: int = 0
    problems: list[Problem] = field(default_factory=list)
    fixed: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # why a sound way is passed over on this machine

    @property
    def errors(self) -> int:
        return sum(problem.is_error for problem in self.problems)


def lint(paths: Sequence[Path], project: Path, fix: bool) -> LintReport:
    targets = resolve(paths, project)
    fixed: list[Problem] = []
    report = _inspect(targets, project, everything=not paths)
    for _ in range(MAX_REPAIRS if fix else 0):
        # One in each file, since a repair moves lines and may uncover or rule out the next.
        last = {found.path: found for found in report.problems if found.repair}
        done = [found for found in last.values() if found.repair and repair.apply(found.path, found.repair)]
        if not done:
            break
        fixed += done
        report = _inspect(targets, project, everything=not paths)
    return replace(report, fixed=sorted(fixed, key=lambda found: (found.path, found.line)))


def _inspect(targets: list[Target], project: Path, everything: bool) -> LintReport:
    report = LintReport()
    for target in targets:
        _add(report, target, layers.load(project_around(target.root.folder or project)))
    if everything:
        report.problems += layers.load(project_around(project)).problems
    unique = {(found.path, found.line, found.message): found for found in reversed(report.problems)}
    report.problems = [unique[place] for place in sorted(unique)]
    report.notes = list(dict.fromkeys(report.notes))
    return report


def _add(report: LintReport, target: Target, catalog: layers.Catalog) -> None:
    scan = target.scan()
    # With nothing switched off: a disabled way is checked like any other.
    alone = layers.merge(catalog.project, Config(refire_presets=catalog.config.refire_presets), (scan,))
    project_files = cache(lambda: reach.listing(target.root.folder) if target.root.folder else None)
    chosen = [way for source, (_, way) in scan.loaded.items() if way and target.includes(*files_of(source))]
    for way, filled in including.each_alone(chosen, catalog.project).items():
        report.ways += way.id != CORE_ID
        report.problems += _frontmatter(way, project_files)
        report.problems += scripts.check(way, catalog.project.nearest)
        report.problems += _text(filled)
        live = alone.live.get(way.id, way)
        if live.path == way.path and way.id != CORE_ID:
            report.problems += triggers.dead(live)
        report.problems += _dropped_precheck(way, catalog)
        report.notes += _passed_over(way, catalog)
    report.problems += strays.check(target, scan)
    report.problems += _late(target, catalog)
    skipped = (*catalog.config.problems, *alone.problems)
    report.problems += [problem for problem in skipped if target.includes(problem.path)]


def _late(target: Target, catalog: layers.Catalog) -> Iterator[Problem]:
    at_start = [way.path for way in catalog.live.values() if way.triggers.named == Trigger.SESSION_START]
    for late in always_on.late(catalog) if target.includes(*at_start) else ():
        if target.includes(late.path):
            yield warning(late.path, triggers.line(late, "trigger"), always_on.warning("this way"))


def _frontmatter(way: Way, project_files: Callable[[], reach.Listing | None]) -> Iterator[Problem]:
    for problem in way.problems:
        yield replace(problem, repair=repair.as_regex(way, problem.key))
    faults = list(triggers.check(way))
    yield from faults
    yield from inside_words.check(way)
    if not any(fault.is_error for fault in faults):  # which would be why nothing matches
        yield from reach.check(way, project_files)
    yield from islice(keys.check(way), MAX_KEY_PROBLEMS)
    if way.gates.unless:
        unless = replace(way.gates.unless, fields=way.fields["unless"].mapping())
        for problem in (*_frontmatter(unless, project_files), *parse.incomplete(unless, failed=set())):
            yield replace(problem, message=f"unless: {problem.message}")


def _text(filled: includes.Filled) -> Iterator[Problem]:
    way = filled.way
    may_be_for_another_project = way.gates.when is not None and not way.layer.folder
    for problem in filled.problems:
        yield replace(problem, is_error=not may_be_for_another_project)
    yield from invisible.check(way)
    if (size := answer.size(way.body)) > answer.CAP:
        message = (
            f"{size:,} characters is over the cap of {answer.CAP:,}, so Claude gets the first sections "
            "and the path of the rest; shorten it or split it into several ways"
        )
        yield warning(way.path, 1, message)
    if not way.digest or (filled.problems and not way.body):  # its text could not be read
        return
    if isinstance(way, Check) and not re.search(r"(?im)^## +check", way.body):
        yield warning(way.path, 1, "a check shows its `## check` section, and this has none; add one")
    elif not way.body and not way.scripts.macro and not way.has_precheck:
        yield warning(way.path, 1, "there is nothing to show; write the guidance below the frontmatter")


def _dropped_precheck(way: Way, catalog: layers.Catalog) -> Iterator[Problem]:
    if way.has_precheck or "precheck" in way.fields:
        return
    rivals = filter(None, (catalog.winners.get(way.id), *catalog.shadowed.get(way.id, ())))
    replaced = next((rival for rival in rivals if rival.layer.rank > way.layer.rank), None)
    if not replaced or not replaced.has_precheck:
        return
    script = replaced.scripts.precheck
    keep = f"copy {places.pretty(script)} beside it" if script else f"add precheck: {replaced.scripts.check}"
    message = (
        f"this replaces the {replaced.layer.label} way and drops its precheck; "
        f"{keep}, or add precheck: false if you mean that"
    )
    yield warning(way.path, 1, message)


def _passed_over(way: Way, catalog: layers.Catalog) -> Iterator[str]:
    winner = catalog.winners.get(way.id)
    if way.layer.name not in ("project", "personal") or not winner or isinstance(way, Check):
        return
    if winner.layer.name != way.layer.name:
        yield f"the {way.layer.name} way {way.id} is replaced here by {places.pretty(winner.path)}"
    elif reason := catalog.config.why_off(way.id):
        yield f"{way.id} is off: {reason}"
    else:
        for script in way.scripts.in_use.values():
            if refusal := gate.refusal(script, way.layer):
                yield refusal.notice
