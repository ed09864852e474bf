"""Check that prompts, commands, files and outputs bring the ways that they should.

With no FILE it tries every way's `examples`, `not_examples` and NAME.golden.jsonl, leaving each
out of its own scoring, and exits 1 if one fails. The bundled ways are left out unless you give
--bundled.

FILE has a line for each prompt: the prompt, the id of its way or `none`, and any ids that are also
fine, separated by tabs. A header row and a spreadsheet's quotes are understood. It gives figures,
and exits 1 if they miss a limit that you set.

A golden line or a table's header may also name `command`, `file` (with `content`), `read` or
`output`. Write `"fires": false`, or `not ID` in a table, for what must not bring a way. If one of
these fails, it exits 1.
"""

import argparse
from dataclasses import asdict
from pathlib import Path

from ways.authoring import routing
from ways.authoring.routing import Figures, RoutedPrompt, RoutingReport
from ways.base.project import current_project
from ways.catalog import layers
from ways.catalog.layers import Catalog
from ways.cli import output
from ways.matching.meaning import model

EXAMPLE = """\
ways author test
ways author test prompts.tsv --min-recall 0.7 --max-strays 0.2"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, help="a table of labelled prompts and calls"
    )
    parser.add_argument("--bundled", action="store_true", help="try the bundled ways' own prompts too")
    parser.add_argument("--min-recall", type=float, metavar="N", help="exit 1 if recall is lower")
    parser.add_argument("--max-strays", type=float, metavar="N", help="exit 1 if strays are higher")
    parser.add_argument("--max-noisy", type=float, metavar="N", help="exit 1 if noisy is higher")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    catalog = layers.load(current_project())
    method, caveat = _method(catalog)
    if args.file:
        report = routing.run_table(routing.read_table(args.file), catalog)
    else:
        # A team's CI should not fail because its own ways outrank ours, or because it has no model.
        own = [way for way in catalog.live.values() if way.layer.name != "bundled"]
        ways = list(catalog.live.values()) if args.bundled else own
        report = routing.run_own(ways, catalog)
    figures = routing.figures(report.outcomes)
    binding = [found for found in report.outcomes if found.row.is_strict or not args.file]
    failed = _beyond_limits(figures, args) or any(found.failed for found in binding)
    notes = list(dict.fromkeys([*report.notes, *map(str, catalog.problems), *filter(None, [caveat])]))
    if args.json:
        calls = sum(bool(found.row.call) for found in report.outcomes)
        counts = {"prompts": len(report.outcomes) - calls, "calls": calls}
        summary = {**counts, **asdict(figures), "method": method, "passed": not failed}
        output.print_json(summary | _listed(report.outcomes) | {"notes": notes})
    else:
        _print(RoutingReport(report.outcomes, notes), figures)
    return int(failed)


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
        "misses": [entry(found) | {"reason": found.reason} for found in outcomes if found.missed],
        "stray_ways": [entry(found) | {"way": way} for found in outcomes for way in found.strays],
    }


def _print(report: RoutingReport, figures: Figures) -> None:
    for found in report.outcomes:
        row = found.row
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
