"""Show what each way has cost, what came of it, and which fire never or almost always."""

import argparse
from textwrap import wrap
from typing import Any

from ways.base.project import current_project
from ways.catalog import layers
from ways.catalog.trigger import Trigger
from ways.cli.output import add_json, bar, count, paint, print_json, say, table
from ways.session import evidence, log
from ways.session.store import Store

EXAMPLE = "ways stats\nways stats --here --json"
_ALMOST_EVERY = 0.8
_ENOUGH_SESSIONS = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--here", action="store_true", help="count only this project's sessions")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    store, project = Store(), str(current_project().root) if args.here else None
    sessions, rows = log.totals(store, project)
    outcomes = evidence.of(store, project)
    never, always = _outliers(sessions, rows, outcomes)
    for row in rows:
        row["id"] = row["id"].removeprefix("_")
    if args.json:
        print_json({"sessions": sessions, "ways": rows, "never": never, "almost_always": always, **outcomes})
        return 0
    if not sessions:
        say("No session has been seen yet.")
        return 0
    say(f"{count(sessions, 'session')}, {count(sum(row['chars'] for row in rows), 'character')}", "")
    if rows:
        _print_costs(rows)
    print_outcomes(outcomes)
    _print_ids("In almost every session (narrow them, or move them to CLAUDE.md)", always)
    _print_ids("Never fired", never)
    return 0


def _outliers(
    sessions: int, rows: list[dict[str, Any]], outcomes: dict[str, dict[str, Any]]
) -> tuple[list[str], list[str]]:
    """The ways that never fire, and those that fire almost always without being meant to.

    A guard is worth having though it never fires.
    """
    fired = {row["id"] for row in rows} | outcomes["turns"].keys()
    never, by_design = [], {"_core"}
    catalog = layers.load(current_project())
    for way in catalog.ways():
        if way.id not in catalog.live:
            continue
        if way.id not in fired and not way.can_hold:
            never.append(way.id)
        if way.triggers.named == Trigger.SESSION_START or way.can_hold or way.delivery.at:
            by_design.add(way.id)
    often = max(_ALMOST_EVERY * sessions, _ENOUGH_SESSIONS)
    always = [row["id"] for row in rows if row["sessions"] >= often and row["id"] not in by_design]
    return never, always


def _print_costs(rows: list[dict[str, Any]]) -> None:
    lines = [[row["id"]] for row in rows]
    for column in ("showings", "chars", "macro_ms"):
        most = max(row[column] for row in rows) or 1
        for line, row in zip(lines, rows, strict=True):
            line.append(f"{bar(row[column] / most, 12)} {row[column]:,}")
    table(lines, ("WAY", "SHOWINGS", "CHARACTERS", "MACRO MS"))


def print_outcomes(outcomes: dict[str, dict[str, Any]]) -> None:
    troubled = {
        f"{way} {script}": counts
        for way, scripts in outcomes["scripts"].items()
        for script, counts in scripts.items()
        if counts["failed"] or counts["untrusted"]
    }
    for title, rows, columns in (
        ("HOLDS", outcomes["holds"], ("held", "retried", "changed", "dropped", "asked")),
        ("END-OF-TURN RULE", outcomes["turns"], ("met", "reminded")),
        ("SCRIPT", troubled, ("runs", "failed", "untrusted")),
    ):
        if rows:
            say("")
            lines = [[name, *(f"{counts[column]:,}" for column in columns)] for name, counts in rows.items()]
            table(lines, (title, *map(str.upper, columns)))


def _print_ids(title: str, ids: list[str]) -> None:
    if ids:
        listed = wrap(", ".join(ids), 100, break_on_hyphens=False, break_long_words=False)
        say("", paint(title, "bold"), *listed)
