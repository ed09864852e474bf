"""Show a session as a timeline: what each agent was given, why, and at what cost."""

import argparse
import json
import sys
import time
from pathlib import Path
from typing import Any

from ways.base import places
from ways.base.errors import WaysError
from ways.base.project import current_project, project_around
from ways.catalog import layers
from ways.cli.output import add_json, bar, count, paint, print_json, say, table
from ways.cli.stats import print_outcomes
from ways.hosts.fields import current_session
from ways.session import evidence, lifecycle, log
from ways.session.store import Store

EXAMPLE = "ways session\nways session --follow\nways session 3f2a --reset"
_HEADER = ("TIME", "AGENT", "CONTEXT", "", "WAY", "WHY", "CHARS", "MACRO")
_COLOURS = {"shown": "green", "held": "yellow", "waiting": "dim"}


def configure(parser: argparse.ArgumentParser) -> None:
    about = "an id or its start (default: the current or latest)"
    parser.add_argument("id", nargs="?", metavar="ID", help=about)
    parser.add_argument("--follow", action="store_true", help="keep printing as things happen")
    parser.add_argument("--reset", action="store_true", help="forget what was shown, so that ways fire again")
    add_json(parser)


def choose(store: Store, typed: str | None) -> str:
    if typed:
        return log.find_session(store, typed)
    if session := current_session() or log.latest_session(store, str(current_project().root)):
        return session
    raise WaysError("no session has been seen yet; start Claude Code, or run `ways doctor`")


def run(args: argparse.Namespace) -> int:
    store = Store()
    session = choose(store, args.id)
    if args.reset:
        lifecycle.forget(store, session)
        say(f"Session {session} starts afresh: each way will be shown at its next match.")
        return 0
    rows = log.of_session(store, session)
    outcomes = evidence.of(store, session=session)
    if args.follow:
        _follow(store, session, rows, args.json)
    elif args.json:
        print_json({"session": session, "events": rows, "budget": _budget(store, session), **outcomes})
    else:
        _print(session, rows)
        print_outcomes(outcomes)
        shown = [row for row in rows if row["action"] in ("shown", "held")]
        say("", f"{count(len(shown), 'showing')}, {count(sum(row['chars'] for row in shown), 'character')}")
        budget = _budget(store, session)
        share = bar(min(1, budget["spent"] / max(budget["limit"], 1)), 10)
        say(f"Budget {share} {budget['spent']:,} of {budget['limit']:,} characters in the present context")
    return 0


def _budget(store: Store, session: str) -> dict[str, int]:
    """The main agent's."""
    record = store.read(session, "")
    project = current_project()
    if record.project not in ("", str(project.root)):
        project = project_around(Path(record.project))
    return {"spent": record.ledger.spent, "limit": layers.config_of(project).budget}


def _print(session: str, rows: list[dict[str, Any]]) -> None:
    project = places.pretty(Path(rows[-1]["project"])) if rows else ""
    say(f"{paint('Session', 'bold')} {session}  {paint(project, 'dim')}", "")
    table(map(_row, rows), _HEADER, elastic=_HEADER.index("WHY"))


def _follow(store: Store, session: str, rows: list[dict[str, Any]], as_json: bool) -> None:
    newest = 0
    if not as_json:
        _print(session, rows)
        newest = rows[-1]["id"] if rows else 0
    while True:
        for row in log.of_session(store, session, newest):
            say(json.dumps(row) if as_json else "  ".join(_row(row)))
            newest = row["id"]
        sys.stdout.flush()
        time.sleep(0.25)


def _row(row: dict[str, Any]) -> list[str]:
    when = paint(time.strftime("%H:%M:%S", time.localtime(row["time"])), "dim")
    agent = _agent(row["agent"])
    if row["action"] == "start":
        return [when, agent, "", paint("start", "bold"), "", row["trigger"], "", ""]
    context = ""
    if row["window"]:
        share = row["tokens"] / row["window"]
        context = f"{bar(share, 10)} {share:>3.0%}"
    action = paint(row["action"], _COLOURS[row["action"]])
    chars = f"{row['chars']:>5,}" if row["chars"] else ""
    return [when, agent, context, action, row["way"].removeprefix("_"), _why(row), chars, _macro(row)]


def _agent(name: str) -> str:
    if name.startswith("task:"):
        return f"task {name[-6:]}"
    return name[:11] or "main"


def _why(row: dict[str, Any]) -> str:
    why: str = row["trigger"]
    if why == "meaning":
        why += f" {row['score']:.2f}"
    if row["fragment"]:
        why += f' "{row["fragment"]}"'
    return why


def _macro(row: dict[str, Any]) -> str:
    text: str = row["macro"]
    if row["macro_ms"]:
        text += f" {row['macro_ms']} ms"
    return text if row["macro"] in ("ok", "reused") else paint(text, "red")
