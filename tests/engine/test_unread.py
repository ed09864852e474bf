"""A catalog so large that a prompt does not wait for it to be read."""

import json

import pytest

from tests.box import Answer
from ways import client
from ways.engine import request, service, unread
from ways.scripts.job import run_here
from ways.session.store import Store


@pytest.fixture
def send(box, monkeypatch):
    """Answers as a daemon does whose time is up at once. `read_on` is what it does after answering."""
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(unread, "PATIENCE", {"start": 0, "prompt": 0})
    for number in range(600):
        box.way(f"filler/{number}", f"pattern: filler{number}x")
    store = Store(resident=True)

    def send(event, read_on=True, **fields):
        question = client.question("hook", json.dumps(box.payload(event, **fields)).encode())
        asked = request.read(question, store, run_here)
        answer = Answer(json.loads(service.answer(asked) or "{}"))
        if read_on:
            asked.finish(sent=True)
        return answer

    return send


def bash(send, command):
    return send("PreToolUse", tool_name="Bash", tool_input={"command": command}, tool_use_id=command)


def test_a_prompt_that_cannot_wait_says_so_and_its_ways_come_with_the_next_call(box, send):
    box.way("zebra", "pattern: zebra\nhold: true")
    box.way("welcome", "trigger: session-start")
    assert "still reading" in send("SessionStart", read_on=False, source="startup").notice
    answer = send("UserPromptSubmit", prompt="feed the zebra")
    assert "still reading" in answer.notice and not answer.ids
    answer = bash(send, "ls")
    assert sorted(answer.ids) == ["welcome", "zebra"] and not answer.refusal
    assert not bash(send, "pwd").ids
    assert send("UserPromptSubmit", prompt="filler7x").ids == ["filler/7"]


def test_a_call_waits_for_every_way_even_one_added_meanwhile(box, send):
    assert "still reading" in send("UserPromptSubmit", read_on=False, prompt="hello").notice
    box.way("zebra", "commands: ^release-zebra\nhold: true")
    assert bash(send, "release-zebra").refusal


def test_clearing_the_session_drops_what_was_put_off(box, send):
    box.way("zebra", "pattern: zebra")
    send("UserPromptSubmit", prompt="feed the zebra")
    assert not send("SessionStart", source="clear").ids
    assert not bash(send, "ls").ids
