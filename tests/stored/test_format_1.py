"""What the first release stored still opens. Commit ea69d18 wrote `format-1/`, paths aside."""

import hashlib
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("format-1")


@pytest.fixture(autouse=True)
def _stored(box):
    def text(name):
        return (STORED / name).read_text().replace("/PROJECT", str(box.project))

    shutil.copytree(STORED / "ways", box.roots["project"])
    box.write(box.home / ".config/agent-ways/config.yaml", text("config.yaml"))
    box.write(box.claude / "trusted-project-macros", f"{box.project}\n")
    box.write(box.state / f"trust/{hashlib.sha256(bytes(box.project)).hexdigest()}.json", text("pins.json"))
    with closing(sqlite3.connect(box.state / "ways.db", isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.executescript(text("ways.sql"))
        database.execute("UPDATE records SET day = ?", [time.time() // 86400])


def test_the_log_keeps_every_row_and_loses_only_text_that_could_be_a_secret(box):
    rows = [(row["action"], row["way"], row["fragment"]) for row in box.json("session", "s1")["events"]]
    assert rows == [("start", "", ""), ("shown", "x", "zork"), ("held", "push", "")]
    assert not any(b"SESAME" in path.read_bytes() for path in box.state.glob("ways.db*"))


def test_a_session_carries_on_with_its_config(box):
    assert box.prompt("zork").raw == box.bash("git push --force").raw == {}
    assert box.prompt("zork", session_id="new").context == "[way: x]\nBody of x.\n\nRAN"


def test_a_script_changed_before_the_upgrade_is_held(box):
    box.write(box.roots["project"] / "x/macro.sh", "echo RAN changed")
    box.start(env={"WAYS_NO_DAEMON": "1"})
    assert "RAN" not in box.prompt("zork").context


def test_old_pins_gain_todays_protections_at_the_first_session(box):
    box.start(env={"WAYS_NO_DAEMON": "1"})
    box.way("x", "pattern: zork\nmacro: append", "New prose.", layer="project")
    assert "RAN" in box.prompt("zork").context
    shutil.rmtree(box.state / "trust")
    assert "RAN" not in box.prompt("zork", session_id="new").context
