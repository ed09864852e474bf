"""Check that prompts, commands, files and outputs bring the ways that they should.

With no FILE it tries every way's `examples`, `not_examples` and NAME.golden.jsonl, and exits 1 if one
fails. In the figures, each is left out of its own scoring. The bundled ways need --bundled.

--scripts also runs this repository's prechecks and macros, and each golden line's `setup`, in a
throwaway copy. They run as you, trusted or not. It exits 1 if one crashes, or does not say what
the line's `finding` or `macro` expects.

FILE has a line for each prompt: the prompt, the id of its way or `none`, and any ids that are also
fine, separated by tabs. A header row and a spreadsheet's quotes are understood. It gives figures,
and exits 1 if they miss a limit that you set.

A golden line or a table's header may also name `command`, `file` (with `content`), `read` or
`output`. Write `"fires": false`, or `not ID` in a table, for what must not bring a way. If one of
these fails, it exits 1.
"""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from ways.authoring import own_ways, routing, script_cases
from ways.authoring.routing import Figures, RoutedPrompt, RoutingReport
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.catalog import layers
from ways.catalog.layers import Catalog
from ways.catalog.way import CORE_ID, Check, Way
from ways.cli import output
from ways.matching.meaning import model

EXAMPLE = """\
ways author test
ways author test --scripts
ways author test prompts.tsv --min-recall 0.7 --max-strays 0.2"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, help="a table of labelled prompts and calls"
    )
    parser.add_argument("--bundled", action="store_true", help="try the bundled ways' own prompts too")
    parser.add_argument(
        "--scripts", action="store_true", help="run the project's scripts too, trusted or not"
    )
    parser.add_argument("--min-recall", type=float, metavar="N", help="exit 1 if recall is lower")
    parser.add_argument("--max-strays", type=float, metavar="N", help="exit 1 if strays are higher")
    parser.add_argument("--max-noisy", type=float, metavar="N", help="exit 1 if noisy is higher")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    catalog = layers.load(current_project())
    method, caveat = _method(catalog)
    if args.file and args.scripts:
        raise WaysError("--scripts runs the lines of NAME.golden.jsonl; leave out the FILE")
    cases: list[tuple[str, str]] = []
    if args.file:
        report = routing.run_table(routing.read_table(args.file), catalog)
    else:
        report, cases = _run_own(catalog, args)
    broken = [{"source": source, "problem": problem} for source, problem in cases if problem]
    figures = routing.figures(report.outcomes)
    binding = [found for found in report.outcomes if found.row.is_strict or not args.file]
    failed = bool(broken) or _beyond_limits(figures, args) or any(found.failed for found in binding)
    notes = list(dict.fromkeys([*report.notes, *map(str, catalog.problems), *filter(None, [caveat])]))
    if args.json:
        calls = sum(bool(found.row.call) for found in report.outcomes)
        counts = {"prompts": len(report.outcomes) - calls, "calls": calls}
        summary = {**counts, **asdict(figures), "method": method, "passed": not failed}
        summary |= {"script_cases": len(cases), "script_failures": broken}
        output.print_json(summary | _listed(report.outcomes) | {"notes": notes})
    else:
        _print(RoutingReport(report.outcomes, notes), figures)
        for case in broken:
            output.say(f"{case['source']}: {output.paint('script', 'red')}: {case['problem']}")
        if args.scripts:
            output.say(f"{output.count(len(cases), 'script case')}: {len(broken)} failed")
    return int(failed)


def _run_own(here: Catalog, args: argparse.Namespace) -> tuple[RoutingReport, list[tuple[str, str]]]:
    report = RoutingReport([], [])
    cases: list[tuple[str, str]] = []
    top = here.project.root
    for catalog in own_ways.catalogs(here.project):
        ways = [way for way in catalog.live.values() if _is_tried(way, catalog, args.bundled)]
        found = routing.run_own(ways, catalog)
        report.outcomes.extend(found.outcomes)
        report.notes.extend([*found.notes, *map(str, catalog.problems)])
        for way in filter(_is_written_here(top), ways):
            if args.scripts:
                cases += script_cases.run(way, top)
            elif any(row.expects for row in routing.read_golden(way)):
                report.notes.append("`finding` and `macro` are checked only with --scripts")
    return report, cases


def _is_tried(way: Way, catalog: Catalog, bundled: bool) -> bool:
    """A team's CI should not fail because its own ways outrank ours, or because it has no model."""
    if way.layer.under != catalog.project.under(catalog.project.nearest):
        return False
    return bundled or way.layer.name != "bundled"


def _is_written_here(top: Path) -> Callable[[Way], bool]:
    published = own_ways.of_pack_repository(top)

    def is_so(way: Way) -> bool:
        is_projects = way.layer.name == "project" and not way.layer.pack
        return (is_projects or way.layer == published) and way.id != CORE_ID and not isinstance(way, Check)

    return is_so


def _beyond_limits(figures: Figures, args: argparse.Namespace) -> bool:
    pairs = (
        (args.min_recall, figures.recall),
        (figures.strays, args.max_strays),
        (figures.noisy, args.max_noisy),
    )
    return any(low is not None and high is not None and low > high for low, high in pairs)


def _method(catalog: Catalog) -> tuple[str, str]:
    if not catalog.config.semantic:
        return "pattern", "`semantic: false` is set, so only patterns were tried"
    works, message = model.status(catalog.config.model)
    return ("model", "") if works else ("lexical", f"model: {message}")


def _listed(outcomes: list[RoutedPrompt]) -> dict[str, list[dict[str, object]]]:
    def entry(found: RoutedPrompt) -> dict[str, object]:
        row = found.row
        subject = {"call": asdict(row.call)} if row.call else {"prompt": row.prompt}
        return {"source": row.source, **subject, "expected": row.expected, "fired": found.fired}

    return {
        "misses": [
            entry(found) | {"reason": found.reason, "failed": found.failed}
            for found in outcomes
            if found.missed
        ],
        "stray_ways": [entry(found) | {"way": way} for found in outcomes for way in found.strays],
    }


def _print(report: RoutingReport, figures: Figures) -> None:
    for found in report.outcomes:
        row = found.row
        if found.is_taught:
            output.say(f"{row.source}: {output.paint('by example only', 'dim')}: {row.subject}")
            continue
        if found.missed:
            label = output.paint("miss", "red")
            output.say(f"{row.source}: {label}: {row.expected} for {row.subject} ({found.reason})")
        for way in found.strays:
            cause = f" ({found.causes[way]})" if way in found.causes else ""
            output.say(f"{row.source}: {_stray_label(found)}: {way} for {row.subject}{cause}")
    for note in report.notes:
        output.say(f"{output.paint('note', 'dim')}: {note}")
    if not report.outcomes:
        output.say("No prompts to try; give a way `examples:`, or name a file of labelled prompts.")
    calls = [found for found in report.outcomes if found.row.call]
    if calls:
        output.say(f"{output.count(len(calls), 'call')}: {sum(found.failed for found in calls)} failed")
    if prompts := len(report.outcomes) - len(calls):
        shown = (
            f"{name} {'n/a' if value is None else f'{value:.2f}'}" for name, value in asdict(figures).items()
        )
        output.say(f"{output.count(prompts, 'prompt')}: {', '.join(shown)}")


def _stray_label(found: RoutedPrompt) -> str:
    if found.row.call and found.row.expected == routing.NONE:
        return output.paint("should not fire", "red")
    if found.row.refused:
        return output.paint("not_example fired", "red")
    return output.paint("stray", "yellow")
