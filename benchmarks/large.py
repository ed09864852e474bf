"""The commands whose time depends on something other than the number of ways, on a lot of it."""

from benchmarks import workloads
from benchmarks.commands import Stopwatch, time_packs, time_undo
from benchmarks.rig import Rig
from ways.session.log import KEPT_ROWS


def measure_large(rig: Rig) -> None:
    rig.start()
    watch = Stopwatch(rig)
    for group in (_log, _transcript, _include, _undo, _pack, _repository, _rules):
        group(rig, watch)


def _log(rig: Rig, watch: Stopwatch) -> None:
    workloads.fill_log(rig, KEPT_ROWS)
    watch.time("stats", note=", a full log")
    watch.time("session", note=", a full log")


def _transcript(rig: Rig, watch: Stopwatch) -> None:
    watch.time("replay", workloads.write_session(rig, "long", turns=500), note=", 500 turns")


def _include(rig: Rig, watch: Stopwatch) -> None:
    way = rig.way("manual", "pattern: manual\ninclude: MANUAL.md#Last")
    headings = "".join(f"# {number} {'[' * 280}\n" for number in range(1700))

    def edit() -> None:
        rig.write("MANUAL.md", f"{headings}# Last\nThe end.\n")

    watch.time("show", "way", "manual", note=", 500 KB of `[`", before=edit)
    way.unlink()


def _undo(rig: Rig, watch: Stopwatch) -> None:
    time_undo(rig, watch, files=3000)


def _pack(rig: Rig, watch: Stopwatch) -> None:
    time_packs(rig, watch, workloads.make_pack(rig, "big", 1000), ", 1,000 ways")


def _repository(rig: Rig, watch: Stopwatch) -> None:
    print("  with 100,000 files, 200 nested folders and 50,000 ignored files:")
    workloads.write_repository(rig, packages=200, tracked=100_000, ignored=50_000)
    rig.ways("pack", "add", workloads.make_pack(rig, "small", 30))
    watch.time("untrust", before=lambda: rig.ways("trust"))
    watch.time("trust")
    for words in ("author lint", "author import --dry-run", "pack list", "pack sync", "doctor", "list"):
        watch.time(*words.split())


def _rules(rig: Rig, watch: Stopwatch) -> None:
    workloads.write_rules(rig, 500)
    watch.time("author", "import", "--dry-run", note=", 500 rules")
