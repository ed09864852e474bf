"""Turn AGENTS.md files and other tools' rules into ways.

It takes Cursor, Copilot, Kiro, Windsurf, Cline, Continue, OpenHands and hookify rules, and skill-rules.json.
With no PATH it looks in each tool's own folders. It never changes a source or overwrites a way, so it is
safe to run again. .claude/rules and a root CLAUDE.md or AGENTS.md are imported only when named.
"""

import argparse
import os
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from shlex import quote
from textwrap import shorten

from ways.authoring.importing.destination import Destination
from ways.authoring.importing.outcome import ImportResult, bring
from ways.authoring.placing import shown
from ways.base import layer, places
from ways.base.project import current_project
from ways.cli import output
from ways.transport.asking import query
from ways.trust import gate

EXAMPLE = """\
ways author import --dry-run
ways author import .cursor/rules ~/Downloads/rust.instructions.md
ways author import 'CLAUDE.md#Testing'"""

_WARNINGS = {
    "claude": "Claude Code loads .claude/rules itself; remove those files, or Claude reads each rule twice.",
    "hookify": "hookify's .local.md files are usually private; read these ways before you commit them.",
}
_COLOURS = {"created": "green", "offered": "cyan", "failed": "red", "skipped": "yellow", "kept": "yellow"}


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
    tools = {outcome.tool for outcome in outcomes if outcome.id}
    if args.personal:
        tools.discard("hookify")
    warnings = [text for tool, text in _WARNINGS.items() if tool in tools]
    if too_late := query("standing of always-on"):
        warnings.append(too_late)
    if args.json:
        report = {"dry_run": args.dry_run, "rules": list(map(asdict, outcomes)), "warnings": warnings}
        output.print_json({**report, "could_save": sum(outcome.saves for outcome in outcomes)})
    elif outcomes:
        _print(outcomes, warnings, args.dry_run)
        for source in dict.fromkeys(outcome.source for outcome in outcomes if outcome.lines):
            _next_step([outcome for outcome in outcomes if outcome.source == source], args)
    else:
        output.say("No rules found, and no sections to offer; name a rule file or its folder.")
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


def _next_step(sections: list[ImportResult], args: argparse.Namespace) -> None:
    """For the sections of one file."""
    name = shown(sections[0].source)
    offered = [section for section in sections if section.status == "offered"]
    copied = [section for section in sections if section.saves and section.status != "offered"]
    if offered:
        _offer(offered, name, args.personal)
    if not copied:
        return
    saves = sum(section.saves for section in copied)
    if args.dry_run:
        output.say("", f"Moving these sections out of {name} would save {saves:,} always-loaded characters.")
        return
    output.say(
        "", f"These lines of {name} are now in ways. Delete them to save {saves:,} always-loaded characters;"
    )
    output.say("until then Claude reads them twice. Other tools that read the file will no longer see them.")
    last_first = sorted(copied, key=lambda copy: copy.lines or (), reverse=True)  # so that the numbers hold
    output.table((f"  {copy.lines[0]}-{copy.lines[1]}", copy.part) for copy in last_first if copy.lines)


def _offer(offered: list[ImportResult], name: str, is_personal: bool) -> None:
    saves = sum(section.saves for section in offered)
    sections = output.count(len(offered), "section")
    if saves:
        output.say(
            "", f"Moving {sections} of {name} into ways could save {saves:,} always-loaded characters."
        )
        output.say("Leave those that Claude needs in every session. To copy the others:")
    else:
        output.say("", f"Claude Code does not load {name}, so nothing is saved. To include {sections} of it:")
    command = "ways author import --personal" if is_personal else "ways author import"
    first = f"{name}#{offered[0].part}"
    output.table([(f"  {command} {_typed(first)}", "one"), (f"  {command} {_typed(name)}", "all")])


def _typed(path: str) -> str:
    """Quoted for a shell, which expands only a bare `~`."""
    if path.startswith("~/"):
        return f"~/{quote(path[2:])}"
    return quote(path)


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
