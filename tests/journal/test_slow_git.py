"""A daemon with no watcher, in a repository where it can seldom afford to ask git."""

import json
import os

import pytest

from tests.box import Answer
from tests.journal.desk import Desk, text
from ways import link
from ways.engine import journaling, pipeline
from ways.engine.request import Request
from ways.journal.journal import Journal
from ways.scripts.job import run_here
from ways.session.store import Store

SCRIPT = "python3 -c \"open('src/c.py', 'a').write('x')\""


@pytest.fixture
def desk(box, monkeypatch):
    monkeypatch.setattr(journaling, "_QUICK_SURVEY", 0)
    monkeypatch.setattr(Journal, "is_rested", False)
    monkeypatch.setattr(Journal, "watch", lambda _: None)
    store = Store(resident=True)

    def send(event, env=None, **fields):
        body = json.dumps(box.payload(event, **fields)).encode()
        request = Request("hook", link.new_token(), os.environ | box.env, body, store, run_here)
        answer = pipeline.hook(request)
        request.finish(sent=True)
        return Answer(json.loads(answer or "{}"))

    monkeypatch.setattr(box, "send", send)
    return Desk(box)


def test_the_retry_of_a_held_call_finds_the_persons_newest_file_kept(desk):
    desk.box.use_bundled()
    desk.prompt()
    desk.box.write("late.md", text("late"))
    assert "late.md" in desk.box.bash("git clean -f").refusal
    desk.box.send("PostToolBatch")
    assert ": late.md; `ways undo 1`" in desk.run("git clean -f").context


def test_the_agents_edit_of_a_file_that_git_has_is_its_own(desk):
    desk.prompt()
    desk.write("b.txt", "changed")
    assert desk.run("git checkout .").raw == {}


@pytest.mark.parametrize(("then", "owed"), [("true", ["tests"]), ("env", [])])
def test_an_end_of_turn_rule_sees_a_scripts_edit_in_time(desk, then, owed):
    desk.box.way("tests", "globs: '*.py'\nat: stop\nunless:\n  commands: ^env")
    desk.prompt()
    desk.run(f"{SCRIPT} && {then}")
    assert desk.box.send("Stop").ids == owed


def test_a_way_over_the_budget_does_not_prolong_the_turn(desk):
    desk.box.config("budget: 1000\n")
    desk.box.way("py", "globs: '*.py'", "word " * 300)
    desk.box.way("met", "pattern: go on\nat: stop\nunless:\n  commands: ^env")
    desk.box.way("prose", "globs: '*.md'\nat: stop")  # so the turn's end looks for edits
    desk.prompt()
    desk.run("env")
    desk.run(SCRIPT)
    answer = desk.box.send("Stop")
    assert "budget of 1,000" in answer.notice
    assert list(answer.raw) == ["systemMessage"]
