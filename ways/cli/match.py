"""Show which ways a prompt, command or file would bring, and why others would not.

This is the hook's own pipeline, but nothing is recorded, and of the prechecks only the bundled ones run.
"""

import argparse
import os
import sys
from typing import Any

from ways.base.errors import WaysError
from ways.base.scope import SCOPES
from ways.cli.output import add_json, paint, print_json, say, table, warn
from ways.transport.asking import query

EXAMPLE = """ways match "why is this query so slow"
ways match --command "git commit -m wip"
ways match --file tests/test_app.py --way softwaredev/code/testing"""
_EXTRAS = {
    "macro": "macro",
    "precheck": "precheck",
    "at": "at the end of the turn",
    "holds": "holds the call",
    "asks": "needs your approval",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("prompt", nargs="*", metavar="PROMPT", help="what you would type; - reads standard input")
    add("--command", metavar="CMD", default="", help="a Bash call")
    add("--file", metavar="PATH", help="an edit of this file")
    add("--content", metavar="TEXT", default="", help="with --file: the text being written")
    add("--read", metavar="PATH", help="a Read of this file")
    add("--url", help="a WebFetch")
    add("--tool", metavar="NAME", help="a call of any other tool")
    add("--output", metavar="TEXT", help="what a command printed; --command says which")
    add("--reply", metavar="TEXT", help="the agent's last message of a turn")
    add("--scope", choices=SCOPES, default="agent", help="who it is for")
    add("--way", metavar="ID", help="explain this way alone")
    about = "count what a session was shown (default: the current)"
    add("--session", nargs="?", const="", metavar="ID", help=about)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.content and not args.file:
        raise WaysError("--content is the text that is written, so it needs --file PATH")
    events = _events(args)
    if not events:
        raise WaysError('give something to match: "PROMPT", --command CMD or --file PATH')
    session = None
    if args.session is not None:
        from ways.cli.session import choose
        from ways.session.store import Store

        session = choose(Store(), args.session)
    asked = {"events": events, "scope": args.scope, "session": session, "way_id": args.way}
    found = query("explain", start_daemon=bool(args.prompt), **asked)
    if args.json:
        print_json(found)
        return 0
    if way := found["way"]:
        say(f"{paint(way['id'], 'bold')}  {way['path']}")
        table([f"  {key}", value] for key, values in way["triggers"].items() for value in values)
    if not found["fires"] and not way:
        say("Nothing fires.")
    table([*map(_fire, found["fires"]), *map(_miss, found["misses"])])
    warn(found["notices"])
    return 0


def _events(args: argparse.Namespace) -> list[dict[str, Any]]:
    prompt = " ".join(args.prompt)
    if args.prompt == ["-"]:
        prompt = sys.stdin.buffer.read().decode(errors="replace")
    shell = {"tool": "Bash", "command": args.command or ""}
    events: list[tuple[str | None, dict[str, Any]]] = [
        (prompt, {"kind": "prompt", "prompt": prompt}),
        (args.command, {"call": shell}),
        (args.file, {"call": {"tool": "Edit"}, "files": [_file(args.file, True, args.content)]}),
        (args.read, {"call": {"tool": "Read", "only_looks": True}, "files": [_file(args.read, False)]}),
        (args.url, {"call": {"tool": "WebFetch", "url": args.url}}),
        (args.tool, {"call": {"tool": args.tool}}),
        (args.output, {"kind": "post", "call": {**shell, "output": args.output}}),
        (args.reply, {"kind": "stop", "reply": args.reply}),
    ]
    return [{"kind": "pre", **event} for given, event in events if given]


def _file(path: str | None, writes: bool, content: str = "") -> dict[str, Any]:
    return {"path": os.path.abspath(path or "."), "writes": writes, "content": content}


def _fire(fire: dict[str, Any]) -> list[str]:
    why = f"meaning {fire['score']:.2f}" if fire["score"] else f'{fire["trigger"]} "{fire["fragment"]}"'
    extras = [f"{fire['chars']:,} chars", *(words for key, words in _EXTRAS.items() if fire[key])]
    return [paint("fires", "green"), fire["id"], f"{why} {paint('(' + ', '.join(extras) + ')', 'dim')}"]


def _miss(miss: dict[str, Any]) -> list[str]:
    score = "" if miss["score"] is None else f"meaning {miss['score']:.2f}"
    return [paint(miss["reason"], "yellow"), miss["id"], "; ".join(filter(None, (score, miss["detail"])))]
