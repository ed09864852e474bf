"""Check that prompts, commands, files and outputs bring the ways that they should.

With no FILE it tries every way's `examples`, `not_examples` and NAME.golden.jsonl, and exits 1 if one
fails. In the figures, each is left out of its own scoring. The bundled ways need --bundled.

--scripts also runs this repository's prechecks, postchecks and macros, and each golden line's
`setup`, in a throwaway copy. They run as you, trusted or not. It exits 1 if one crashes, or does
not say what the line's `finding` or `macro` expects.

FILE has a line for each prompt: the prompt, the id of its way or `none`, and any ids that are also
fine, separated by tabs. A header row and a spreadsheet's quotes are understood. It gives figures,
and exits 1 if they miss a limit that you set.

A golden line or a table's header may also name `command`, `file` (with `content`), `read`,
`output` or `reply`. Write `"fires": false`, or `not ID` in a table, for what must not bring a way.
If one of these fails, it exits 1.
"""

import argparse
from dataclasses import asdict
from pathlib import Path

from ways.authoring import labels, own_ways, routing
from ways.authoring.routing import Figures, RoutedPrompt, RoutingReport
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.catalog import layers
from ways.catalog.layers import Catalog
from ways.cli import output
from ways.matching.meaning import model

EXAMPLE = """\
ways author test
ways author test --scripts
ways author test prompts.tsv --min-recall 0.7 --max-strays 0.2"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", nargs="?", type=Path, help="a table of labelled prompts and calls")
    add("--bundled", action="store_true", help="try the bundled ways' own prompts too")
    add("--scripts", action="store_true", help="run the project's scripts too, trusted or not")
    add("--min-recall", type=float, metavar="N", help="exit 1 if recall is lower")
    add("--max-strays", type=float, metavar="N", help="exit 1 if strays are higher")
    add("--max-noisy", type=float, metavar="N", help="exit 1 if noisy is higher")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.file and args.scripts:
        raise WaysError("--scripts runs the lines of NAME.golden.jsonl; leave out the FILE")
    catalog = layers.load(current_project())
    method, caveat = _method(catalog)
    if args.file:
        report = routing.run_table(labels.read_table(args.file), catalog)
    else:
        report = own_ways.run(catalog.project, args.bundled, args.scripts)
    if all(found.row.call for found in report.outcomes):  # no prompt needed the model
        caveat = ""
    report.notes = list(dict.fromkeys(filter(None, [*report.notes, *map(str, catalog.problems), caveat])))
    broken = [{"source": source, "problem": problem} for source, problem in report.script_cases if problem]
    figures = routing.figures(report.outcomes)
    # A table's other rows count only towards the figures.
    binding = [found for found in report.outcomes if found.row.call or found.row.refused or not args.file]
    failed = bool(broken) or _beyond_limits(figures, args) or any(found.failed for found in binding)
    if args.json:
        calls = sum(bool(found.row.call) for found in report.outcomes)
        summary = {"prompts": len(report.outcomes) - calls, "calls": calls, **asdict(figures)}
        summary |= {"method": method, "passed": not failed}
        summary |= {"script_cases": len(report.script_cases), "script_failures": broken}
        output.print_json(summary | _listed(report.outcomes) | {"notes": report.notes})
    else:
        _print(report, figures)
        for case in broken:
            output.say(f"{case['source']}: {output.paint('script', 'red')}: {case['problem']}")
        if args.scripts:
            output.say(f"{output.count(len(report.script_cases), 'script case')}: {len(broken)} failed")
        output.say(output.paint("Failed.", "red") if failed else output.paint("Passed.", "green"))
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


def _listed(outcomes: list[RoutedPrompt]) -> dict[str, object]:
    misses, strays = [], []
    for found in outcomes:
        row = found.row
        subject = {"call": asdict(row.call)} if row.call else {"prompt": row.prompt}
        entry = {"source": row.source, **subject, "expected": row.expected, "fired": found.fired}
        if found.missed:
            misses.append(entry | {"reason": found.reason, "failed": found.failed})
        strays += [entry | {"way": way} for way in found.strays]
    return {"misses": misses, "stray_ways": strays}


def _print(report: RoutingReport, figures: Figures) -> None:
    for found in report.outcomes:
        row = found.row
        if found.is_taught:
            cause = "it fires only because `examples` has it, so recall counts it as a miss"
            output.say(f"{row.source}: {output.paint('passes', 'dim')}: {row.subject} ({cause})")
            continue
        if found.missed:
            label = output.paint("miss", "red")
            output.say(f"{row.source}: {label}: {row.expected} for {row.subject} ({found.reason})")
        for way in found.strays:
            cause = f" ({found.causes[way]})" if row.call else ""
            output.say(f"{row.source}: {_stray_label(found)}: {way} for {row.subject}{cause}")
    for note in report.notes:
        output.say(f"{output.paint('note', 'dim')}: {note}")
    if not report.outcomes:
        output.say("No prompts to try; give a way `examples:`, or name a file of labelled prompts.")
    calls = [found for found in report.outcomes if found.row.call]
    if calls:
        output.say(f"{output.count(len(calls), 'call')}: {sum(found.failed for found in calls)} failed")
    if prompts := len(report.outcomes) - len(calls):
        shown = {name: "n/a" if value is None else f"{value:.2f}" for name, value in asdict(figures).items()}
        output.say(f"{output.count(prompts, 'prompt')}: {', '.join(map(' '.join, shown.items()))}")


def _stray_label(found: RoutedPrompt) -> str:
    if found.row.call and found.row.expected == labels.NONE:
        return output.paint("should not fire", "red")
    if found.row.refused:
        return output.paint("not_example fired", "red")
    return output.paint("stray", "yellow")
