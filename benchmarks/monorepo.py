"""Tool calls in a repository with many nested folders and packs."""

import itertools

from benchmarks import catalog
from benchmarks.rig import Rig

FOLDERS, PACKS = 200, 10


def measure_monorepo(rig: Rig) -> None:
    folders = [rig.project / f"packages/p{number}" for number in range(FOLDERS)]
    for number, folder in enumerate(folders):
        catalog.write_ways(folder / ".claude/ways", 2 + number % 5)
    for number in range(PACKS):
        source = rig.root / f"pack{number}"
        catalog.write_ways(source / "ways", 10 + number)
        for words in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "ways")):
            rig.git(*words, cwd=source)
        rig.ways("pack", "add", source.as_uri())
    rig.ways("trust")
    rig.start()
    in_turn = itertools.cycle(folders)

    def edit() -> float:
        event = rig.event("Edit")
        event["tool_input"]["file_path"] = str(next(in_turn) / "src/lib/index.ts")
        return rig.seconds(rig.handler, event)

    def bash() -> float:
        event = rig.event("Bash")
        event["tool_input"]["command"] = f"cd {next(in_turn)} && {event['tool_input']['command']}"
        return rig.seconds(rig.handler, event)

    rig.measure("Bash at the root", rig.hook("Bash"))
    rig.measure("Edit, the first in each folder", edit, FOLDERS - 1)
    rig.measure("Edit, in each folder in turn", edit, FOLDERS)
    rig.measure("Bash, the first in each folder", bash, FOLDERS - 1)
    rig.measure("Bash, in each folder in turn", bash, FOLDERS)
    print(f"  daemon: {rig.daemon_use()[0]} MB")
