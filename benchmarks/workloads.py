"""Generated inputs for the commands: sessions, rules, packs, a log and a large repository."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from benchmarks import catalog
from benchmarks.rig import Rig

_CALLS_IN_A_TURN = 6
_FILES_IN_A_FOLDER = 10


def write_session(rig: Rig, name: str, turns: int) -> Path:
    rows = []
    for turn in range(turns):
        prompt = f"{catalog.phrase(catalog.PROMPTS, rig.rng)} (step {turn})"
        rows.append({"type": "user", "message": {"content": prompt}})
        for _ in range(_CALLS_IN_A_TURN):
            call = rig.event(rig.rng.choice(("Bash", "Read", "Edit")))
            use = {"type": "tool_use", "id": call["tool_use_id"], "name": call["tool_name"]}
            usage = {"input_tokens": 20_000 + 25 * len(rows)}
            said = {"model": "claude", "usage": usage, "content": [use | {"input": call["tool_input"]}]}
            result = {"type": "tool_result", "tool_use_id": use["id"], "content": "a line of output\n" * 200}
            rows.append({"type": "assistant", "message": said})
            rows.append({"type": "user", "message": {"content": [result]}})
    lines = []
    for number, row in enumerate(rows):
        place = {"uuid": f"r{number}", "parentUuid": f"r{number - 1}", "cwd": str(rig.project)}
        lines.append(json.dumps(row | place) + "\n")
    return rig.write(rig.root / f"sessions/{name}.jsonl", "".join(lines))


def write_rules(rig: Rig, count: int) -> None:
    for number in range(count):
        about = catalog.phrase(("how to {action} the {subject}",), rig.rng)
        keys = f"description: {about}\nglobs: src/part{number}/**/*.py"
        rig.write(f".cursor/rules/rule{number}.mdc", f"---\n{keys}\n---\n" + f"Remember {about}.\n" * 40)


def make_pack(rig: Rig, name: str, ways: int) -> Path:
    source = rig.root / name
    catalog.write_ways(source / "ways", ways)
    for words in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "ways")):
        rig.git(*words, cwd=source)
    return source


def fill_log(rig: Rig, rows: int) -> None:
    """Copies of a real row, in sessions of 100."""
    ids = [way["id"] for way in rig.json("list")]
    [path] = rig.state.glob("*.db")
    with closing(sqlite3.connect(path)) as database, database:
        database.row_factory = sqlite3.Row
        model = dict(database.execute("SELECT * FROM log WHERE action = 'shown'").fetchone())
        del model["id"]
        insert = f"INSERT INTO log ({', '.join(model)}) VALUES ({', '.join('?' * len(model))})"
        for number in range(rows):
            row = model | {"session": f"old{number // 100}", "way": rig.rng.choice(ids), "time": time.time()}
            database.execute(insert, list(row.values()))


def write_repository(rig: Rig, packages: int, tracked: int, ignored: int) -> None:
    """Each package has ways of its own, and one in ten has a macro."""
    for number in range(packages):
        package = rig.project / f"packages/p{number}"
        catalog.write_ways(package / ".claude/ways", 2 + number % 5)
        if number % 10 == 0:
            rig.write(package / ".claude/ways/state/way.md", "---\npattern: status\nmacro: append\n---\nNow:")
            rig.write(package / ".claude/ways/state/macro.sh", "date\n")
        _write_files(package / "src", tracked // packages)
    _write_files(rig.project / "build", ignored)
    rig.write(".gitignore", "build/\n")
    rig.git("add", "-A")


def _write_files(top: Path, count: int) -> None:
    for number in range(count // _FILES_IN_A_FOLDER):
        folder = top / f"part{number // 10}/unit{number % 10}"
        folder.mkdir(parents=True)
        for file in range(_FILES_IN_A_FOLDER):
            (folder / f"file{file}.ts").touch()
