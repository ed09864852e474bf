"""Compare each way's `requires:` with Claude Code's permission settings.

Every entry is granted, ask, denied or missing. Nothing is changed: the missing rules that are
safe to allow are printed for you to paste. Entries of bundled ways are listed, but need no grant.
"""

import argparse
import json

from ways.authoring.audit import Audit, Need, audit
from ways.base import places
from ways.base.project import current_project
from ways.cli import output
from ways.hosts.permissions import SettingsRule

EXAMPLE = """\
ways author permissions
ways author permissions --check --json"""

_COLOURS = {"granted": "green", "ask": "yellow", "denied": "red", "missing": "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="exit 1 if there is a gap")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    result = audit(current_project().root)
    notice = _about_trust(result.trusted)
    if args.json:
        described = {
            "requirements": list(map(_as_json, result.needs)),
            "gaps": len(result.gaps),
            "allow": result.to_allow,
            "not_advised": result.not_advised,
            "problems": result.problems,
            "trusted": result.trusted,
            "notice": notice,
        }
        output.print_json(described)
    else:
        _print(result)
        output.say("", notice)
    return int(args.check and bool(result.gaps or result.problems))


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
        "status": need.verdict.status,
        "decided_by": entry(need.verdict.decided_by) if need.verdict.decided_by else None,
        "exceptions": list(map(entry, need.verdict.exceptions)),
        "gap": need.is_gap,
        "idle": need.idle or None,
    }


def _why(need: Need) -> str:
    verdict = need.verdict
    parts = []
    if verdict.decided_by:
        parts.append(f"{verdict.decided_by.rule.text} in {verdict.decided_by.scope}")
    for entry in verdict.exceptions[:3]:
        parts.append(f"{entry.effect} {entry.rule.text} in {entry.scope}")
    if len(verdict.exceptions) > 3:
        parts.append(f"{len(verdict.exceptions) - 3} more exceptions")
    if not verdict.is_rule:
        parts.append("not a permission rule; write it like Bash(git status:*)")
    if need.idle:
        parts.append(f"the way is {need.idle}, so this is no gap")
    if need.way.layer.name == "bundled" and not need.idle and verdict.status != "granted":
        parts.append("bundled scripts need no grant, so this is no gap")
    return "; ".join(parts)


def _status(need: Need) -> str:
    status = need.verdict.status
    if need.is_gap or status == "granted":
        return output.paint(status, _COLOURS[status])
    return status


def _print(result: Audit) -> None:
    for problem in result.problems:
        output.say(f"{output.paint('warning', 'yellow')}: {problem}")
    if not result.needs:
        output.say("No way has a `requires:` entry.")
        return
    # The many bundled entries would push the person's own off the screen.
    needs = sorted(result.needs, key=lambda need: need.way.layer.name != "bundled")
    rows = [(need.way.id, need.way.layer.name, need.requires, _status(need), _why(need)) for need in needs]
    output.table(rows, header=("Way", "Layer", "Requires", "Status", "Because"))
    output.say("", f"{output.count(len(needs), 'requirement')}, {output.count(len(result.gaps), 'gap')}.")
    _print_advice(result)


def _print_advice(result: Audit) -> None:
    for limit in dict.fromkeys(need.verdict.decided_by for need in result.gaps):
        if limit:
            where = f"permissions.{limit.effect} in {places.pretty(limit.path)}"
            output.say(f"No allow rule overrides {limit.rule.text}; to lift it, remove it from {where}.")
    for rule, objection in result.not_advised.items():
        output.say(f"Not advised: {rule}, because {objection}.")
    if result.not_advised:
        output.say("A way's scripts run with no grant. To close such a gap, narrow the entry or remove it.")
    if result.from_strangers:
        asked = ", ".join(result.from_strangers)
        output.say(f"Only this project, which is not trusted, asks for {asked}; read its ways first.")
    if result.to_allow:
        output.say("", "To let Claude use these without asking, add them to permissions.allow in")
        output.say(f".claude/settings.local.json, or in {places.pretty(places.claude())}/settings.json:", "")
        output.say_text(",\n".join(f"  {json.dumps(rule, ensure_ascii=False)}" for rule in result.to_allow))
