"""Every command, on a project of an ordinary size."""

import itertools
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import catalog, workloads
from benchmarks.rig import BARE, Rig
from tests.box import WAYS
from ways.cli.dispatch import COMMANDS

_SECONDS_EACH = 0.7
_RUN_ONCE_ABOVE = 1.5  # seconds
_FEWEST_RUNS, _MOST_RUNS = 3, 20


class Stopwatch:
    """Gives each command about the same time, so that a slow one is run less often."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self.typed: list[str] = []

    def time(self, *words: object, note: str = "", before: Callable[[], object] = lambda: None) -> None:
        """`before` prepares each run, and is not timed."""
        argv = [WAYS, *map(str, words)]
        self.typed.append(" ".join(argv[1:]))
        names = itertools.takewhile(lambda word: isinstance(word, str) and " " not in word, words[:3])
        label = " ".join(["ways", *names])[:34] + note

        def once() -> float:
            before()
            return self._rig.seconds(argv)

        started = time.perf_counter()
        first = once()
        runs = int(_SECONDS_EACH / (time.perf_counter() - started))
        if first < _RUN_ONCE_ABOVE:
            self._rig.measure(label, once, min(max(runs, _FEWEST_RUNS), _MOST_RUNS))
            return
        bare = sorted(self._rig.seconds(BARE) for _ in range(5))[2]
        print(f"  {label:<42}{first * 1000:7.1f} ms {first / bare:6.2f} P (one run)", flush=True)


def measure_commands(rig: Rig) -> None:
    rig.start()
    rig.ways("match", "warm up")
    watch = Stopwatch(rig)
    for group in (_everyday, _occasional, _authoring, time_undo, _packs, _installing):
        group(rig, watch)
    for command in COMMANDS:
        if not any(f"{line} ".startswith(f"{command} ") for line in watch.typed):
            print(f"  ways {command} is not timed; add it to benchmarks/commands.py")


def _everyday(rig: Rig, watch: Stopwatch) -> None:
    watch.time("list")
    watch.time("match", "why is the invoice export so slow")
    watch.time("match", "--command", "git commit -m x")
    watch.time("show", "core")
    watch.time("show", "table")
    watch.time("show", "way", Path("softwaredev/delivery/commits"))
    watch.time("context")
    watch.time("macro", "list", "--json")
    watch.time("macro", "run", "transform_json", rig.write("data.json", "{}"), "a.b", "1")


def _occasional(rig: Rig, watch: Stopwatch) -> None:
    for command in ("session", "stats", "trust", "untrust", "sessions-root", "project-slug", "--help"):
        watch.time(command)
    watch.time("disable", "x")
    watch.time("enable", "x")
    watch.time("daemon", "status")
    watch.time("completion", "bash")
    watch.time("doctor")
    watch.time("replay", workloads.write_session(rig, "short", turns=10), note=", 10 turns")
    watch.typed.append("hook")
    rig.measure("ways hook", rig.hook("Read", argv=[WAYS, "hook"]), _MOST_RUNS)


def _authoring(rig: Rig, watch: Stopwatch) -> None:
    new = rig.roots["project"] / "drafts/drafts.md"
    watch.time("author", "new", "drafts", before=lambda: new.unlink(missing_ok=True))
    watch.time("author", "permissions")
    watch.time("author", "lint")
    watch.time("author", "lint", rig.roots["shipped"], note=", every way")
    watch.time("author", "test")
    rig.way("counted", "pattern: counted\nmacro: append", layer="project", macro="git ls-files | wc -l")
    watch.time("author", "test", "--scripts", note=", one macro")
    watch.time("author", "adopt")
    prompts = [catalog.phrase(catalog.PROMPTS, rig.rng) for _ in range(20)]
    labelled = rig.write("prompts.tsv", "".join(f"{prompt}\tnone\n" for prompt in prompts))
    watch.time("author", "test", labelled, note=", 20 prompts")
    workloads.write_rules(rig, 10)
    watch.time("author", "import", "--dry-run", note=", 10 rules")


def time_undo(rig: Rig, watch: Stopwatch, files: int = 5) -> None:
    """The person writes some files, and a script of the agent's removes them."""
    folder = rig.project / "sketches"
    for number in range(files):
        rig.write(folder / f"{number}.txt", f"sketch {number}\n" * 40)
    rig.prompt("tidy up")
    call = {"command": "make tidy"}
    rig.tool("Bash", call, tool_use_id="toolu_tidy")
    shutil.rmtree(folder)
    rig.tool("Bash", call, "PostToolUse", tool_use_id="toolu_tidy", tool_response={})
    watch.time("undo")
    watch.time(
        "undo", 1, note=f" 1, {files:,} files", before=lambda: shutil.rmtree(folder, ignore_errors=True)
    )
    assert len(list(folder.iterdir())) == files


def _packs(rig: Rig, watch: Stopwatch) -> None:
    time_packs(rig, watch, workloads.make_pack(rig, "team", 30))


def time_packs(rig: Rig, watch: Stopwatch, source: Path, note: str = "") -> None:
    def add() -> None:
        rig.ways("pack", "add", source.as_uri(), check=False)

    def remove() -> None:
        rig.ways("pack", "remove", source.name, check=False)

    watch.time("pack", "add", source, note=note, before=remove)
    watch.time("pack", "list", note=note)
    watch.time("pack", "sync", note=note)
    watch.time("pack", "update", note=note)
    watch.time("pack", "remove", source.name, note=note, before=add)


def _installing(rig: Rig, watch: Stopwatch) -> None:
    watch.time("install")
    cache = rig.home / ".cache/ways"
    kept = cache.rename(rig.root / "kept")  # or the model and every embedding would go
    watch.time("uninstall", before=lambda: rig.ways("install", "--no-model"))
    kept.rename(cache)
    rig.ways("install", "--no-model")
