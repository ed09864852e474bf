"""Turn Cursor, Copilot, Kiro, Windsurf and hookify rules into project ways.

With no PATH it looks in each tool's own folders in this project. It never changes a rule file
or overwrites a way, so it is safe to run again. .claude/rules is imported only when you name it.
"""

import argparse
import os
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from ways.authoring.importing.outcome import ImportResult, bring
from ways.authoring.placing import shown
from ways.base import places
from ways.base.project import current_project
from ways.catalog import layers
from ways.cli import output
from ways.engine import always_on
from ways.hosts import registry

EXAMPLE = """\
ways author import --dry-run
ways author import .cursor/rules ~/Downloads/rust.instructions.md"""

_WARNINGS = {
    "claude": "Claude Code loads .claude/rules itself; remove those files, or Claude reads each rule twice.",
    "hookify": "hookify's .local.md files are usually private; read these ways before you commit them.",
}
_COLOURS = {"created": "green", "failed": "red", "skipped": "yellow", "kept": "yellow", "unchanged": "dim"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", type=Path, help="a rule file or a folder of them")
    parser.add_argument("--dry-run", action="store_true", help="show what would happen, and write nothing")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    outcomes = bring(args.paths, current_project().nearest, args.dry_run)
    tools = {outcome.tool for outcome in outcomes if outcome.id}
    warnings = [text for tool, text in _WARNINGS.items() if tool in tools]
    if late := always_on.late(layers.load(current_project()), registry.DEFAULT):
        warnings.append(always_on.warning(", ".join(way.id for way in late), registry.DEFAULT))
    if args.json:
        output.print_json(
            {"dry_run": args.dry_run, "rules": list(map(asdict, outcomes)), "warnings": warnings}
        )
    elif outcomes:
        _print(outcomes, warnings, args.dry_run)
    else:
        output.say(
            "No Cursor, Copilot, Kiro, Windsurf or hookify rules found; name a rule file or its folder."
        )
    return int(any(outcome.status == "failed" for outcome in outcomes))


def _print(outcomes: list[ImportResult], warnings: list[str], dry_run: bool) -> None:
    folder = Path(os.path.commonpath([outcome.source.parent for outcome in outcomes]))
    is_elsewhere = not folder.is_relative_to(Path.cwd()) and len(folder.parts) > 1
    if is_elsewhere:
        output.say(f"In {places.pretty(folder)}:\n")
    rows, notes = [], []
    totals: Counter[str] = Counter()
    for outcome in outcomes:
        name = str(outcome.source.relative_to(folder)) if is_elsewhere else shown(outcome.source)
        result = "would create" if dry_run and outcome.status == "created" else outcome.status
        totals[result] += 1
        painted = output.paint(result, _COLOURS[outcome.status])
        rows.append((name, painted, outcome.id or "-", _fires(outcome)))
        notes += [(f"  {name}:", note) for note in outcome.notes]
    output.table(rows, header=("Rule", "Result", "Way", "Fires on"))
    if notes:
        output.say(output.paint("\nNo equivalent, or not imported:", "bold"))
        output.table(notes)
    output.say()
    for warning in warnings:
        output.say(f"{output.paint('warning', 'yellow')}: {warning}")
    counts = ", ".join(f"{status} {number:,}" for status, number in totals.items())
    ending = "Nothing was written." if dry_run else "`ways author lint` checks the ways."
    output.say(f"{output.count(len(outcomes), 'rule')}: {counts}. {ending}")


def _fires(outcome: ImportResult) -> str:
    parts = []
    for key, values in outcome.triggers.items():
        if key == "meaning":
            parts.append(key)
        elif key == "trigger":
            parts.append(values[0])
        else:
            parts.append(f"{key}: {', '.join(values)}")
    text = "; ".join(parts) or "-"
    return text if len(text) <= 70 else f"{text[:67]}..."
