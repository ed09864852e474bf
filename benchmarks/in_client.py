"""The time that ways adds to a Bash call inside the real Claude Code."""

import json
import shutil
import statistics
import sys
from itertools import pairwise

from benchmarks.rig import Rig
from tests.real_client.harness import Sandbox, bash, hooks

CALLS, ROUNDS = 50, 5


def added_per_call(rig: Rig) -> None:
    empty = {"type": "command", "command": sys.executable, "args": ["-IS", "-c", "pass"]}
    setups = {"no hook": {}, "two empty Python hooks": hooks(PreToolUse=empty, PostToolUse=empty)}
    setups["ways"] = json.loads(rig.ways("install", "--print").stdout)["hooks"]
    samples: dict[str, list[float]] = {name: [] for name in setups}
    with Sandbox() as box:
        shutil.copytree(rig.roots["shipped"], box.home / ".claude/hooks/ways")
        shutil.copytree(rig.home / ".cache", box.home / ".cache")
        for _ in range(ROUNDS):
            for name, wired in setups.items():
                box.settings(hooks=wired)
                run = box.run("go", [*(bash("true") for _ in range(CALLS)), "done"])
                times = [request.time for request in run.lane()]
                samples[name] += [later - earlier for earlier, later in pairwise(times[1:])]
        rig.ways("daemon", "stop", env=box.env)
    base = statistics.median(samples.pop("no hook"))
    print(f"  {'a Bash call with no hook':<42}{base * 1000:7.1f} ms")
    for name, taken in samples.items():
        print(f"  {'added by ' + name:<42}{(statistics.median(taken) - base) * 1000:7.1f} ms")
