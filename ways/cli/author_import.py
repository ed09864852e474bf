"""Turn AGENTS.md files and other tools' rules into ways.

It takes Cursor, Copilot, Kiro, Windsurf, Cline, Continue, OpenHands, rulesync and hookify rules, and
skill-rules.json. With no PATH it looks in each tool's own folders. It never changes a source or overwrites
a way, so it is safe to run again. A section of a root CLAUDE.md or AGENTS.md is imported only when named.
"""

import argparse
import os
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from textwrap import shorten

from ways.authoring.importing.destination import Destination
from ways.authoring.importing.outcome import ImportResult, bring
from ways.authoring.placing import shown
from ways.base import layer, places
from ways.base.project import current_project
from ways.catalog import layers
from ways.cli import output
from ways.engine import always_on
from ways.trust import gate

EXAMPLE = """\
ways author import --dry-run
ways author import .cursor/rules ~/Downloads/rust.instructions.md
ways author import 'CLAUDE.md#Testing'"""

_COLOURS = {"created": "green", "failed": "red", "skipped": "yellow", "kept": "yellow"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="a file, a folder, or FILE#Heading")
    parser.add_argument("--personal", action="store_true", help="make ways for you in every project")
    parser.add_argument("--dry-run", action="store_true", help="show what would happen, and write nothing")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = Path(os.path.realpath(current_project().nearest))
    root = layer.personal() if args.personal else gate.project_layer(project)
    top = Path(os.path.realpath(current_project().checkout))
    outcomes = bring(args.paths, Destination(root, project, top), args.dry_run)
    warnings = []
    if not args.personal and any(outcome.id and outcome.tool == "hookify" for outcome in outcomes):
        warnings.append(
            "hookify's .local.md files are usually private; read these ways before you commit them."
        )
    if late := always_on.late(layers.load(current_project())):
        warnings.append(always_on.warning(", ".join(way.id for way in late)))
    if args.json:
        output.print_json(
            {"dry_run": args.dry_run, "rules": list(map(asdict, outcomes)), "warnings": warnings}
        )
    elif outcomes:
        _print(outcomes, warnings, args.dry_run)
    else:
        output.say("No rules found; name a rule file, its folder, or a section such as 'CLAUDE.md#Testing'.")
    return int(any(outcome.status == "failed" for outcome in outcomes))


def _print(outcomes: list[ImportResult], warnings: list[str], dry_run: bool) -> None:
    folder = Path(os.path.commonpath([outcome.source.parent for outcome in outcomes]))
    is_elsewhere = not folder.is_relative_to(Path.cwd()) and len(folder.parts) > 1
    if is_elsewhere:
        output.say(f"In {places.pretty(folder)}:", "")
    rows, notes = [], []
    totals: Counter[str] = Counter()
    for outcome in outcomes:
        name = str(outcome.source.relative_to(folder)) if is_elsewhere else shown(outcome.source)
        if outcome.part:
            name += f"#{shorten(outcome.part, 50, placeholder='...')}"
        result = "would create" if dry_run and outcome.status == "created" else outcome.status
        totals[result] += 1
        painted = output.paint(result, _COLOURS.get(outcome.status, "dim"))
        rows.append((name, painted, outcome.id or "-", _fires(outcome)))
        notes += [(f"  {name}:", note) for note in outcome.notes]
    output.table(rows, header=("Rule", "Result", "Way", "Fires on"))
    if notes:
        output.say("", output.paint("No equivalent, or not imported:", "bold"))
        output.table(notes)
    output.say()
    for warning in warnings:
        output.say(f"{output.paint('warning', 'yellow')}: {warning}")
    counts = ", ".join(f"{status} {number:,}" for status, number in totals.items())
    ending = "`ways author lint` checks the ways." if totals["created"] else "Nothing was written."
    output.say(f"{output.count(len(outcomes), 'rule')}: {counts}. {ending}")


def _fires(outcome: ImportResult) -> str:
    if outcome.tool == "agents" and outcome.id:
        return "files and commands in its folder"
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
