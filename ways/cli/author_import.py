"""Turn AGENTS.md files and other tools' rules into ways.

It takes Cursor, Copilot, Kiro, Windsurf, Cline, Continue, OpenHands, rulesync and hookify rules, and
skill-rules.json. With no PATH it looks in each tool's own folders. It never changes a source or overwrites
a way, so it is safe to run again. A section of a root CLAUDE.md or AGENTS.md is imported only when named.
"""

import argparse
import os
from collections import Counter
from pathlib import Path
from textwrap import shorten

from ways.authoring.importing.destination import Destination
from ways.authoring.importing.outcome import Import
from ways.authoring.importing.rule import Rule
from ways.authoring.writing import shown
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
    rules = Import(Destination(root, project, top), args.dry_run).bring(args.paths)
    warnings = []
    if not args.personal and any(rule.way and rule.tool == "hookify" for rule in rules):
        warnings.append(
            "hookify's .local.md files are usually private; read these ways before you commit them."
        )
    if late := always_on.late(layers.load(current_project())):
        warnings.append(always_on.warning(", ".join(way.id for way in late)))
    if args.json:
        described = list(map(_as_json, rules))
        output.print_json({"dry_run": args.dry_run, "rules": described, "warnings": warnings})
    elif rules:
        _print(rules, warnings, args.dry_run)
    else:
        output.say("No rules found; name a rule file, its folder, or a section such as 'CLAUDE.md#Testing'.")
    return int(any(rule.status == "failed" for rule in rules))


def _as_json(rule: Rule) -> dict[str, object]:
    described: dict[str, object] = {"source": rule.path, "tool": rule.tool, "status": rule.status}
    described |= {"id": "", "path": None, "triggers": {}, "notes": rule.notes, "part": rule.part}
    if rule.way:
        described |= {"id": rule.way.id, "path": rule.way.path, "triggers": rule.way.written_triggers()}
    return described


def _print(rules: list[Rule], warnings: list[str], dry_run: bool) -> None:
    folder = Path(os.path.commonpath([rule.path.parent for rule in rules]))
    is_elsewhere = not folder.is_relative_to(Path.cwd()) and len(folder.parts) > 1
    if is_elsewhere:
        output.say(f"In {places.pretty(folder)}:", "")
    rows, notes = [], []
    totals: Counter[str] = Counter()
    for rule in rules:
        name = str(rule.path.relative_to(folder)) if is_elsewhere else shown(rule.path)
        if rule.part:
            name += f"#{shorten(rule.part, 50, placeholder='...')}"
        result = "would create" if dry_run and rule.status == "created" else rule.status
        totals[result] += 1
        painted = output.paint(result, _COLOURS.get(rule.status, "dim"))
        rows.append((name, painted, rule.way.id if rule.way else "-", _fires(rule)))
        notes += [(f"  {name}:", note) for note in rule.notes]
    output.table(rows, header=("Rule", "Result", "Way", "Fires on"))
    if notes:
        output.say("", output.paint("No equivalent, or not imported:", "bold"))
        output.table(notes)
    output.say()
    for warning in warnings:
        output.say(f"{output.paint('warning', 'yellow')}: {warning}")
    counts = ", ".join(f"{status} {number:,}" for status, number in totals.items())
    ending = "`ways author lint` checks the ways." if totals["created"] else "Nothing was written."
    output.say(f"{output.count(len(rules), 'rule')}: {counts}. {ending}")


def _fires(rule: Rule) -> str:
    if not rule.way:
        return "-"
    if rule.tool == "agents":
        return "files and commands in its folder"
    parts = []
    for key, values in rule.way.written_triggers().items():
        if key == "meaning":
            parts.append(key)
        elif key == "trigger":
            parts.append(values[0])
        else:
            parts.append(f"{key}: {', '.join(values)}")
    text = "; ".join(parts) or "-"
    return text if len(text) <= 70 else f"{text[:67]}..."
