"""Print the core, one way or the table of ways as the model would get it.

Macros run if they are trusted. Nothing is marked as shown.
"""

import argparse
import os
from typing import Any

from ways.base.errors import WaysError
from ways.cli.output import add_json, paint, print_json, say, say_text, table, warn
from ways.transport.asking import query

EXAMPLE = "ways show core\nways show way softwaredev/delivery/commits --env"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("what", choices=("core", "way", "table"))
    add("id", nargs="?", metavar="ID", help="a way's id, or the end of it")
    add("--env", action="store_true", help="add the macro's variables, stderr and time")
    add("--file", metavar="PATH", help="show it for a write of this file, and run its precheck")
    add("--command", metavar="CMD", default="", help="show it for this command, and run its precheck")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if (args.what == "way") != bool(args.id):
        raise WaysError("name one thing to show: `ways show core` or `ways show way ID`")
    if args.what == "table":
        text = query("table")
        if args.json:
            print_json(text)
        else:
            say_text(text)
        return 0
    from ways.hosts.fields import current_session

    file = os.path.abspath(args.file) if args.file else ""
    way_id = args.id or "_core"
    shown = query("render", way_id=way_id, session=current_session(), file=file, command=args.command)
    shown["env"] = _variables(shown.pop("given"), shown.pop("rules"))
    if args.json:
        print_json(shown)
        return 0
    say_text(shown["text"])
    if args.env:
        _print_run(shown)
    warn(shown["notices"])
    return 0


def _variables(given: list[str], rules: dict[str, str]) -> dict[str, str]:
    from ways.scripts import environment

    known = dict.fromkeys(environment.SESSION, "always set")
    known["PYTHONPYCACHEPREFIX"] = "the project is pinned"
    reasons = {name: known.get(name, "computed, because its source names it") for name in given}
    return reasons | dict(sorted(environment.inherited(rules, os.environ).items()))


def _print_run(shown: dict[str, Any]) -> None:
    say()
    if not shown["env"]:
        say(f"The macro did not run: {shown['macro']}." if shown["macro"] else "This way has no macro.")
        return
    table(shown["env"].items(), ("VARIABLE", "WHY"))
    say("", f"{paint('result', 'bold')}  {shown['macro']}, in {shown['seconds'] * 1000:.0f} ms")
    first, *rest = shown["stderr"].strip().splitlines() or ["(empty)"]
    say(f"{paint('stderr', 'bold')}  {first}", *(f"{'':8}{line}" for line in rest))
