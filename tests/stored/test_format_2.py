"""What version 0.2.0 stored still opens. Commit 6d5eb23 wrote `format-2/`, paths aside.

It is a session cut off in its second turn, just after `git push origin main` was held. `long` had no room in
that answer, and `tests` waits for the end of the turn. `printed.json` is what the commands said of it then.
"""

import hashlib
import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.transcript import Conversation

STORED = Path(__file__).with_name("format-2")
SCRIPTS = {  # each with the folder that has it, and a prompt that runs it
    "x": ("project/.claude/ways", "zork"),
    "deploy": ("home/.cache/ways/packs", "deploy"),
    "journal": ("home/.cache/ways/packs", "journal"),
}


def digest(path):
    return hashlib.sha256(str(path).encode()).hexdigest()


def stored(box, path):
    text = (STORED / path).read_text()
    return text.replace("/SCRATCH", str(box.root)).replace("PROJECT-DIGEST", digest(box.project))


@pytest.fixture(autouse=True)
def _stored(box):
    box.git("init", "-qb", "main")
    for path in filter(Path.is_file, (STORED / "scratch").rglob("*")):
        name = str(path.relative_to(STORED / "scratch")).replace("/dot-", "/.")
        box.write(box.root / name, stored(box, path))
    (box.runtime / "claude-sessions").chmod(0o700)
    for path in (STORED / "pins").iterdir():
        pins = stored(box, path)
        box.write(box.state / f"trust/{digest(json.loads(pins)['project'])}.json", pins)
    with closing(sqlite3.connect(box.state / "ways.db", isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.executescript(stored(box, "ways.sql"))
        database.execute("UPDATE records SET day = ?", [time.time() // 86400])


@pytest.fixture(params=["daemon", "no daemon"])
def talk(box, request):
    if request.param == "no daemon":
        box.env["WAYS_NO_DAEMON"] = "1"
    return Conversation(box)


def test_the_log_is_whole(box):
    before = json.loads(stored(box, "printed.json"))["session"]
    now = box.json("session", "s1")
    for old, new in zip(before["events"], now["events"], strict=True):
        assert {key: new[key] for key in old} == old | {"time": pytest.approx(old["time"], abs=0.001)}
    assert now["budget"] == before["budget"]


def test_the_history_of_step_macros_is_whole_and_goes_on(box):
    assert box.ways("macro", "run", "greet").stdout == "hello\n"
    assert box.json("macro", "history")[1:] == json.loads(stored(box, "printed.json"))["history"]


def test_what_waited_still_comes_once(talk):
    waited = talk.bash("ls")
    assert waited.ids == ["long"] and waited.context.endswith("RAN-long")
    assert talk.bash("ls").raw == {}
    at_stop = talk.stop()
    assert at_stop.ids == ["tests"] and at_stop.context.endswith("RAN-tests")
    assert talk.stop().raw == {}


def test_nothing_is_shown_or_told_twice(box, talk):
    talk.bash("ls")
    assert talk.bash("alembic history").raw == {}
    assert talk.bash("cd api && flask routes").raw == {}
    assert talk.bash("git push origin main --tags").raw == {}
    assert "[way: drop]" not in talk.bash("dropdb shop").text
    assert box.bash("tree", agent_id="a1", agent_type="general-purpose").raw == {}
    assert talk.prompt("zork and deploy").raw == {}


def test_a_check_that_came_once_has_five_of_its_six_times_left(box):
    talk = Conversation(box)
    assert sum("[check: db]" in talk.bash("alembic upgrade head").context for _ in range(30)) == 5


def test_a_rewind_to_before_the_upgrade_takes_a_way_back(talk):
    talk.bash("ls")
    talk.rewind_to(None)
    talk.prompt("begin again")
    assert talk.bash("alembic history").ids == ["db"]


def test_a_new_session_has_the_config_the_packs_and_every_trusted_script(box):
    box.session = "new"
    assert "broken.md" in box.start().notice
    answer = box.prompt("zork, deploy and journal")
    assert sorted(answer.ids) == ["deploy", "journal", "x"]
    assert all(f"RAN-{way_id}" in answer.context for way_id in answer.ids)
    assert "RAN-routes" in box.bash("cd api && flask routes").context
    assert "The database has rows." in box.bash("dropdb shop").text


@pytest.mark.parametrize("way_id", SCRIPTS)
def test_a_script_changed_before_the_upgrade_is_held(box, way_id):
    folder, prompt = SCRIPTS[way_id]
    (script,) = (box.root / folder).rglob(f"{way_id}/macro.sh")
    script.write_text("echo RAN changed\n")
    answer = box.prompt(prompt, session_id="new")
    assert answer.ids == [way_id] and "RAN" not in answer.context
    assert "ways trust" in answer.notice


def test_a_changed_script_of_a_nested_folder_or_a_changed_step_macro_is_held(box):
    box.write("api/.claude/ways/routes/macro.sh", "echo RAN changed\n")
    box.write(".claude/macros/greet.yaml", "steps: [emit: changed]\n")
    answer = box.bash("cd api && flask routes", session_id="new")
    assert answer.ids == ["routes"] and "RAN" not in answer.context
    assert "ways trust" in box.ways("macro", "run", "greet", check=False).stderr
