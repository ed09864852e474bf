"""Times ways as whole processes, in units of P: `python -IS -c pass` in the same run."""

import argparse
import itertools
import json
import os
import time
from functools import partial
from pathlib import Path

from benchmarks import catalog
from benchmarks.codex import measure_codex
from benchmarks.cold import measure_cold
from benchmarks.commands import measure_commands
from benchmarks.in_client import measure_in_client
from benchmarks.journal import measure_journal, measure_journal_in_client
from benchmarks.large import measure_large
from benchmarks.monorepo import measure_monorepo
from benchmarks.prechecks import measure_prechecks
from benchmarks.rig import BARE, Rig, machine
from tests.box import WAYS
from ways import link
from ways.transport import asking

TOOL_EVENTS = ("Bash", "Edit", "Read", "PostToolUse", "PostToolUseFailure", "SubagentStart")
PARTS = ("hooks", "commands", "prechecks", "monorepo", "large", "cold", "codex", "soak", "client")
PARTS += ("journal", "journal-client")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: the first two)"
    )
    parser.add_argument(
        "--sizes", default="30,120,1200", help="generated catalogs, on top of the bundled ways"
    )
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="a folder of real ways instead")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--against", metavar="CMD", help="also time this shell command on the same payloads")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    measures = {
        "hooks": partial(hooks, against=args.against),
        "commands": measure_commands,
        "prechecks": partial(measure_prechecks, against=args.against),
        "monorepo": measure_monorepo,
        "large": measure_large,
        "cold": measure_cold,
        "codex": measure_codex,
        "soak": soak,
        "client": measure_in_client,
        "journal": measure_journal,
        "journal-client": measure_journal_in_client,
    }
    print(machine())
    for ways in [args.corpus] if args.corpus else map(int, args.sizes.split(",")):
        for part in args.parts or PARTS[:2]:
            with Rig(ways, args.runs, embedded=part != "cold") as rig:  # a part leaves its files behind
                print(f"\n{part}: {len(rig.json('list')):,} ways, the bundled ones included")
                rig.measure("P", partial(rig.seconds, BARE))
                measures[part](rig)


def hooks(rig: Rig, against: str | None) -> None:
    few = max(rig.runs // 5, 3)
    rig.measure("SessionStart", rig.hook("SessionStart"), few)
    rig.measure("prompt", rig.hook("prompt"))
    rig.measure("Agent", rig.hook("Agent"))
    for kind in TOOL_EVENTS:
        rig.measure(kind, rig.hook(kind))
    log = "".join(f"2027-01-01 12:00:{n % 60:02} INFO worker {n} finished a batch\n" for n in range(2000))
    pasted = lambda: rig.event("prompt") | {"prompt": f"why is this so slow?\n{log}"}  # noqa: E731
    rig.measure("prompt with a 100 KB log", lambda: rig.seconds(rig.handler, pasted()), few)
    kinds = itertools.cycle(("prompt", "Read", "PostToolUse", "Bash", "PostToolUse", "Edit", "PostToolUse"))
    rig.measure("mixed, 99th percentile", lambda: rig.hook(next(kinds))(), rig.runs * 10, 99)
    rig.measure("Bash, through `ways hook`", rig.hook("Bash", argv=[WAYS, "hook"]))
    rig.measure("Bash, WAYS_NO_DAEMON=1", rig.hook("Bash", {"WAYS_NO_DAEMON": "1"}), few)

    catalog.write_transcript(rig.transcript, 50 << 20)
    for kind in ("prompt", "Bash"):

        def growing(kind: str = kind) -> float:
            rig.model_turn(40_000)
            return rig.hook(kind)()

        rig.measure(f"{kind}, 50 MB transcript", growing)
    for kind in ("SessionStart", "prompt", *TOOL_EVENTS) if against else ():
        rig.measure(f"other hook: {kind}", rig.hook(kind, argv=["sh", "-c", str(against)]), few)
    print(f"  daemon: {rig.daemon_use()[0]} MB")

    def cold() -> float:
        rig.ways("daemon", "stop")
        time.sleep(0.3)
        return rig.hook("SessionStart")()

    rig.measure("SessionStart, no daemon yet", cold, 7)


def soak(rig: Rig, events: int = 100_000, projects: int = 50) -> None:
    """Straight over the socket, since only the daemon's memory is of interest."""
    for number in range(projects):
        catalog.write_ways(rig.root / f"p{number}/.claude/ways/own", 5 + number)
    rig.start()
    [path] = map(str, rig.runtime.glob("ways-*/*.sock"))
    kinds = itertools.cycle(("prompt", "Read", "PostToolUse", "Bash", "PostToolUse", "Edit", "PostToolUse"))
    os.environ.pop("CLAUDE_PROJECT_DIR", None)
    first = rig.daemon_pid()
    for number in range(events):
        where = {"cwd": str(rig.root / f"p{number // 100 % projects}"), "session_id": f"soak{number // 100}"}
        question = link.question("hook", json.dumps(rig.event(next(kinds)) | where).encode())
        asking.converse(question, lambda answer: None, path)
    megabytes, cpu = rig.daemon_use()
    time.sleep(35)
    same = "the same daemon" if rig.daemon_pid() == first else "A NEW DAEMON"
    peak = rig.json("daemon", "status")["peak_mb"]
    print(f"  after {events:,} events in {projects} projects: {same}, {megabytes} MB (peak {peak})")
    print(f"  CPU time before and after 35 idle seconds: {cpu}, {rig.daemon_use()[1]}")
