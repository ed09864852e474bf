"""Compare each way's `requires:` with Claude Code's permission settings.

Every entry is granted, ask, denied or missing. Nothing is changed: the missing rules that are
safe to allow are printed for you to paste. Entries of bundled ways are listed, but need no grant.
"""

import argparse
import json
from pathlib import Path

from ways.authoring import audit
from ways.authoring.audit import Need
from ways.base import places
from ways.base.project import current_project, project_around
from ways.catalog import layers
from ways.cli import output
from ways.hosts.permissions import SettingsRule
from ways.trust import gate

EXAMPLE = """\
ways author permissions
ways author permissions --check --json"""

_COLOURS = {"granted": "green", "ask": "yellow", "denied": "red", "missing": "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="exit 1 if there is a gap")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = current_project().root
    catalog = layers.load(project_around(project, Path.cwd()))
    needs, problems = list(audit.needs(catalog, project)), audit.problems(catalog, project)
    gaps = [need for need in needs if need.is_gap]
    is_trusted = gate.is_trusted(project)
    if args.json:
        to_allow, not_advised = audit.advise(gaps)
        described = {
            "requirements": list(map(_as_json, needs)),
            "gaps": len(gaps),
            "allow": to_allow,
            "not_advised": not_advised,
            "problems": problems,
            "trusted": is_trusted,
            "notice": _about_trust(is_trusted),
        }
        output.print_json(described)
    else:
        for problem in problems:
            output.say(f"{output.paint('warning', 'yellow')}: {problem}")
        _print_table(needs, gaps)
        _print_advice(gaps, is_trusted)
        output.say("", _about_trust(is_trusted))
    return int(args.check and bool(gaps or problems))


def _about_trust(is_trusted: bool) -> str:
    listing = "is listed" if is_trusted else "is not listed; `ways trust` adds it"
    return (
        f"`requires:` grants nothing. {places.pretty(places.trust_list())} is the only switch that lets a "
        "project's macros run, so keep that file, although it is deprecated in favour of `requires:` as a "
        f"record of what they need. This project {listing}."
    )


def _as_json(need: Need) -> dict[str, object]:
    def entry(found: SettingsRule) -> dict[str, object]:
        return {"effect": found.effect, "rule": found.rule.text, "scope": found.scope, "file": found.path}

    return {
        "way": need.way.id,
        "layer": need.way.layer.name,
        "requires": need.requires,
        "status": need.status,
        "decided_by": entry(need.decided_by) if need.decided_by else None,
        "exceptions": list(map(entry, need.exceptions)),
        "gap": need.is_gap,
        "idle": need.idle or None,
    }


def _why(need: Need) -> str:
    parts = []
    if need.decided_by:
        parts.append(f"{need.decided_by.rule.text} in {need.decided_by.scope}")
    for entry in need.exceptions[:3]:
        parts.append(f"{entry.effect} {entry.rule.text} in {entry.scope}")
    if len(need.exceptions) > 3:
        parts.append(f"{len(need.exceptions) - 3} more exceptions")
    if not need.rule:
        parts.append("not a permission rule; write it like Bash(git status:*)")
    if need.idle:
        parts.append(f"the way is {need.idle}, so this is no gap")
    elif need.status != "granted" and not need.is_gap:
        parts.append("bundled scripts need no grant, so this is no gap")
    return "; ".join(parts)


def _print_table(needs: list[Need], gaps: list[Need]) -> None:
    if not needs:
        output.say("No way has a `requires:` entry.")
        return
    rows = []
    # The many bundled entries would push the person's own off the screen.
    for need in sorted(needs, key=lambda need: need.way.layer.name != "bundled"):
        status = need.status
        if need.is_gap or status == "granted":
            status = output.paint(status, _COLOURS[status])
        rows.append((need.way.id, need.way.layer.name, need.requires, status, _why(need)))
    output.table(rows, header=("Way", "Layer", "Requires", "Status", "Because"))
    output.say("", f"{output.count(len(needs), 'requirement')}, {output.count(len(gaps), 'gap')}.")


def _print_advice(gaps: list[Need], is_trusted: bool) -> None:
    for limit in dict.fromkeys(need.decided_by for need in gaps if need.decided_by):
        where = f"permissions.{limit.effect} in {places.pretty(limit.path)}"
        output.say(f"No allow rule overrides {limit.rule.text}; to lift it, remove it from {where}.")
    to_allow, not_advised = audit.advise(gaps)
    for rule, objection in not_advised.items():
        output.say(f"Not advised: {rule}, because {objection}.")
    if not_advised:
        output.say("A way's scripts run with no grant. To close such a gap, narrow the entry or remove it.")
    own, _ = audit.advise([need for need in gaps if is_trusted or need.way.layer.name != "project"])
    if asked := ", ".join(rule for rule in to_allow if rule not in own):
        output.say(f"Only this project, which is not trusted, asks for {asked}; read its ways first.")
    if to_allow:
        output.say("", "To let Claude use these without asking, add them to permissions.allow in")
        output.say(f".claude/settings.local.json, or in {places.pretty(places.claude())}/settings.json:", "")
        output.say_text(",\n".join(f"  {json.dumps(rule, ensure_ascii=False)}" for rule in to_allow))
