"""Times ways as whole processes, in units of P: `python -IS -c pass` in the same run."""

import argparse
import itertools
import json
import os
import time
from pathlib import Path

from benchmarks import catalog
from benchmarks.rig import BARE, Rig, machine
from tests.box import WAYS
from ways import client
from ways.transport import asking

TOOL_EVENTS = ("Bash", "Edit", "Read", "PostToolUse", "PostToolUseFailure", "SubagentStart")
PARTS = ("hooks", "commands", "soak", "client")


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
    parts = args.parts or PARTS[:2]
    print(machine())
    for ways in [args.corpus] if args.corpus else map(int, args.sizes.split(",")):
        with Rig(ways, args.runs) as rig:
            large = isinstance(ways, int) and ways > 500
            print(f"\n{len(rig.json('list')):,} ways, the bundled ones included")
            rig.measure("P", None, lambda: rig.seconds(BARE))
            if "hooks" in parts:
                hooks(rig, large, args.against)
            if "commands" in parts:
                commands(rig)
            if "soak" in parts:
                soak(rig)
            if "client" in parts:
                from benchmarks.in_client import added_per_call

                added_per_call(rig)


def hooks(rig: Rig, large: bool, against: str | None) -> None:
    tool, prompt = (2.5, 2.5) if large else (1.3, 1.7)
    few = max(rig.runs // 5, 3)
    rig.measure("SessionStart", 40 if large else 20, rig.hook("SessionStart"), few)
    rig.measure("prompt", prompt, rig.hook("prompt"))
    rig.measure("Agent", prompt, rig.hook("Agent"))
    for kind in TOOL_EVENTS:
        rig.measure(kind, tool, rig.hook(kind))
    log = "".join(f"2027-01-01 12:00:{n % 60:02} INFO worker {n} finished a batch\n" for n in range(2000))
    pasted = lambda: rig.event("prompt") | {"prompt": f"why is this so slow?\n{log}"}  # noqa: E731
    rig.measure("prompt with a 100 KB log", None, lambda: rig.seconds(rig.handler, pasted()), few)
    kinds = itertools.cycle(("prompt", "Read", "PostToolUse", "Bash", "PostToolUse", "Edit", "PostToolUse"))
    rig.measure("mixed, 99th percentile", 3, lambda: rig.hook(next(kinds))(), rig.runs * 10, 99)
    rig.measure("Bash, through `ways hook`", 2.5, rig.hook("Bash", argv=[WAYS, "hook"]))
    rig.measure("Bash, WAYS_NO_DAEMON=1", 20, rig.hook("Bash", {"WAYS_NO_DAEMON": "1"}), few)

    catalog.write_transcript(rig.transcript, 50 << 20)
    for kind, target in (("prompt", prompt), ("Bash", tool)):

        def growing(kind: str = kind) -> float:
            rig.model_turn(40_000)
            return rig.hook(kind)()

        rig.measure(f"{kind}, 50 MB transcript", target, growing)
    for kind in ("SessionStart", "prompt", *TOOL_EVENTS) if against else ():
        rig.measure(f"other hook: {kind}", None, rig.hook(kind, argv=["sh", "-c", str(against)]), few)
    print(f"  daemon: {rig.daemon_use()[0]} MB")

    def cold() -> float:
        rig.ways("daemon", "stop")
        time.sleep(0.3)
        return rig.hook("SessionStart")()

    rig.measure("SessionStart, no daemon yet", 60, cold, 7)


def commands(rig: Rig) -> None:
    rig.start()
    rig.ways("match", "warm up")
    data = rig.write("data.json", "{}")
    timed = {
        ("list",): 20,
        ("match", "why is the invoice export so slow"): 20,
        ("match", "--command", "git commit -m x"): 20,
        ("show", "core"): 20,
        ("show", "way", "softwaredev/delivery/commits"): 20,
        ("context",): 20,
        ("author", "permissions"): 20,
        ("macro", "list", "--json"): 7,
        ("macro", "run", "transform_json", str(data), "a.b", "1"): 7,
        **dict.fromkeys(
            [("session",), ("stats",), ("trust",), ("untrust",), ("sessions-root",), ("project-slug",)]
        ),
        **dict.fromkeys(
            [("disable", "x"), ("enable", "x"), ("daemon", "status"), ("completion", "bash"), ("--help",)]
        ),
        **dict.fromkeys(
            [("author", "lint"), ("author", "import", "--dry-run"), ("install", "--print"), ("doctor",)]
        ),
    }
    for words, target in timed.items():
        label = "ways " + " ".join(words[:3] if words[0] == "macro" else words[:2])
        rig.measure(label[:40], target, rig.command(*words), max(rig.runs // (5 if target else 30), 3))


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
        question = client.question("hook", json.dumps(rig.event(next(kinds)) | where).encode())
        asking.converse(question, lambda answer: None, path)
    megabytes, cpu = rig.daemon_use()
    time.sleep(35)
    same = "the same daemon" if rig.daemon_pid() == first else "A NEW DAEMON"
    peak = rig.json("daemon", "status")["peak_mb"]
    print(
        f"  after {events:,} events in {projects} projects: {same}, {megabytes} MB (peak {peak}), target 200"
    )
    print(f"  CPU time before and after 35 idle seconds: {cpu}, {rig.daemon_use()[1]}")
