"""A scratch user with ways installed, and a stopwatch for whole processes."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import catalog
from tests.box import WAYS, Box
from ways.matching.meaning import model

BARE = [sys.executable, "-IS", "-c", "pass"]


class Rig(Box):
    def __init__(self, ways: int | Path, runs: int, embedded: bool = True) -> None:
        super().__init__()
        self.runs, self.rng = runs, random.Random(1)
        self.use_bundled()
        if isinstance(ways, Path):
            shutil.copytree(ways, self.roots["shipped"])
        else:
            catalog.write_ways(self.roots["shipped"], ways)
        shutil.copytree(model.fetch(), self.home / ".cache/ways/model")
        catalog.write_transcript(self.transcript, 100_000)
        self.git("init", "-q")
        self.ways("install", *([] if embedded else ["--no-model"]))
        hooks = json.loads((self.claude / "skills/ways/hooks/hooks.json").read_text())["hooks"]
        handler = hooks["PreToolUse"][0]["hooks"][0]
        self.handler = [handler["command"], *handler["args"]]
        self.env["CLAUDE_PROJECT_DIR"] = str(self.project)

    def event(self, kind: str) -> dict:
        rng = self.rng
        call = {
            "tool_use_id": f"toolu_{rng.getrandbits(40)}",
            "context_window": {"context_window_size": 10**6},
        }
        bash = {"tool_name": "Bash", "tool_input": {"command": catalog.phrase(catalog.COMMANDS, rng)}, **call}
        path = f"{self.project}/{catalog.phrase(('src/{subject}/{action}.py', 'web/{subject}.css'), rng)}"
        prompt = catalog.phrase(catalog.PROMPTS, rng)
        edit = {"file_path": path, "new_string": "x = 1"}
        name, fields = {
            "prompt": ("UserPromptSubmit", {"prompt": prompt}),
            "Bash": ("PreToolUse", bash),
            "Edit": ("PreToolUse", {"tool_name": "Edit", "tool_input": edit, **call}),
            "Read": ("PreToolUse", {"tool_name": "Read", "tool_input": {"file_path": path}, **call}),
            "Agent": ("PreToolUse", {"tool_name": "Agent", "tool_input": {"prompt": prompt}, **call}),
            "PostToolUse": ("PostToolUse", {**bash, "tool_response": {"stdout": "ok\n" * 200}}),
            "PostToolUseFailure": ("PostToolUseFailure", {**bash, "error": "Exit code 1\nno such file"}),
            "SubagentStart": ("SubagentStart", {"agent_id": f"a{rng.getrandbits(40)}"}),
            "SessionStart": ("SessionStart", {"source": "startup", "session_id": f"s{rng.getrandbits(40)}"}),
        }[kind]  # fmt: skip
        return self.payload(name, **fields)

    def seconds(self, argv: list[str], payload: dict | None = None, env: dict | None = None) -> float:
        with tempfile.TemporaryFile() as stdin:
            stdin.write(json.dumps(payload).encode() if payload else b"")
            stdin.seek(0)
            started = time.perf_counter()
            done = subprocess.run(
                argv, stdin=stdin, capture_output=True, cwd=self.project, env=self.env | (env or {})
            )
            elapsed = time.perf_counter() - started
        if done.returncode not in (0, 1) or b"internal error" in done.stdout + done.stderr:
            raise RuntimeError(f"{argv} failed: {done.stdout!r} {done.stderr!r}")
        return elapsed

    def measure(self, label: str, once: Callable[[], float], runs: int = 0, rank: int = 50) -> None:
        """Each run is paired with one of P, so that a noisy moment weighs on both."""
        once()
        pairs = [(self.seconds(BARE), once()) for _ in range(runs or self.runs)]
        bare = statistics.median(pair[0] for pair in pairs)
        taken = statistics.quantiles([pair[1] for pair in pairs], n=100, method="inclusive")[rank - 1]
        print(f"  {label:<42}{taken * 1000:7.1f} ms {taken / bare:6.2f} P", flush=True)

    def hook(self, kind: str, env: dict | None = None, argv: list[str] | None = None) -> Callable[[], float]:
        return lambda: self.seconds(argv or self.handler, self.event(kind), env)

    def command(self, *words: str) -> Callable[[], float]:
        return lambda: self.seconds([WAYS, *words])

    def daemon_use(self) -> tuple[int, str]:
        """Resident megabytes and CPU time."""
        fields = subprocess.check_output(
            ["ps", "-o", "rss=,time=", "-p", str(self.daemon_pid())], text=True
        ).split()
        return int(fields[0]) // 1024, fields[1]


def machine() -> str:
    python, load = sys.version.split()[0], os.getloadavg()[0]
    return f"Python {python}, {sys.platform}, {os.cpu_count()} cores, load {load:.1f}"
