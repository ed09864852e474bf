"""Show what each way has cost, which never fire, and which fire in almost every session."""

import argparse
from textwrap import wrap
from typing import Any

from ways.base.project import current_project
from ways.cli.output import add_json, bar, count, paint, print_json, say, table
from ways.session import log
from ways.session.store import Store
from ways.transport.asking import query

EXAMPLE = "ways stats\nways stats --here --json"
_ALMOST_EVERY = 0.8
_ENOUGH_SESSIONS = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--here", action="store_true", help="count only this project's sessions")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    sessions, rows = log.totals(Store(), str(current_project().root) if args.here else None)
    never, always = _outliers(sessions, rows)
    for row in rows:
        row["id"] = row["id"].removeprefix("_")
    if args.json:
        print_json({"sessions": sessions, "ways": rows, "never": never, "almost_always": always})
        return 0
    if not sessions:
        say("No session has been seen yet.")
        return 0
    say(f"{count(sessions, 'session')}, {count(sum(row['chars'] for row in rows), 'character')}", "")
    if rows:
        _print_costs(rows)
    _print_ids("In almost every session (narrow them, or move them to CLAUDE.md)", always)
    _print_ids("Never fired", never)
    return 0


def _outliers(sessions: int, rows: list[dict[str, Any]]) -> tuple[list[str], list[str]]:
    """The ways that never fire, and those that fire almost always without being meant to."""
    fired = {row["id"] for row in rows}
    never, by_design = [], {"_core"}
    for way in query("listing")["ways"]:
        if way["state"] != "on":
            continue
        if way["id"] not in fired:
            never.append(way["id"])
        if way["triggers"].get("trigger") == ["session-start"]:
            by_design.add(way["id"])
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


def _print_ids(title: str, ids: list[str]) -> None:
    if ids:
        listed = wrap(", ".join(ids), 100, break_on_hyphens=False, break_long_words=False)
        say("", paint(title, "bold"), *listed)
