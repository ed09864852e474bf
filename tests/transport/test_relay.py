"""The relay, driven as the mod drives it."""

import json
import os
import signal
import subprocess

import pytest

from ways.hosts.claude.setup import plugin
from ways.session.store import Store


class Mod:
    def __init__(self, box):
        handler = plugin.handler("PreToolUse")
        argv = [handler["command"], *handler["args"], "relay"]
        self.box = box
        self.process = subprocess.Popen(
            argv, env=box.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.token = self.process.stdout.readline().removeprefix("A0 1 ").strip()

    def send(self, line):
        print(line, file=self.process.stdin, flush=True)

    def ask(self, number, command):
        return self.ask_about(number, "Bash", {"command": command})

    def ask_about(self, number, tool, given):
        """The answer, or None if the event is handed over."""
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": f"call{number}"}
        self.send(f"Q{number} {json.dumps(self.box.payload('PreToolUse', **call, ways_mod={}))}")
        while (line := self.process.stdout.readline()).startswith("W"):
            pass
        return json.loads(line.partition(" ")[2].strip() or "{}") if line.startswith("A") else None


@pytest.fixture
def mod(box):
    box.start()
    started = Mod(box)
    with started.process:
        yield started


def test_an_answer_counts_only_once_the_mod_has_taken_it(box, mod):
    box.way("make", "commands: ^make")
    assert "hookSpecificOutput" in mod.ask(1, "make")
    mod.send("C1 ")
    mod.ask(2, "ls")  # the way is taken back by now, or is about to be
    mod.send("C2 ")
    assert any(box.bash("ls").ids == ["make"] for _ in range(5))
    box.way("test", "commands: ^pytest")
    assert "hookSpecificOutput" in mod.ask(3, "pytest")
    mod.send("K3 ")
    assert not box.bash("pytest").text


def test_a_way_with_a_script_is_handed_over_and_still_holds(box, mod):
    box.way("ship", "commands: ^ship\nhold: true\nmacro: append", macro="echo RAN")
    assert mod.ask(1, "ship") is None
    answer = box.bash("ship", tool_use_id="call1", ways_mod={"retry_of": f"{mod.token}.1"})
    assert answer.refusal and "RAN" in answer.context


def test_a_call_that_is_handed_over_counts_once(box, mod):
    box.way("ship", "commands: ^ship\nmacro: append", macro="echo RAN")
    box.write(box.roots["personal"] / "ship/ship.check.md", "---\ncommands: ^zork\n---\n## check\nCHECK\n")
    assert mod.ask(1, "ship") is None
    assert "RAN" in box.bash("ship", tool_use_id="call1", ways_mod={"retry_of": f"{mod.token}.1"}).text
    assert Store().read(box.payload("Stop")["session_id"], "").ledger.epoch == 1


def test_a_frozen_daemon_is_not_waited_for(box, mod):
    pid = box.daemon_pid()
    os.kill(pid, signal.SIGSTOP)
    try:
        assert mod.ask(1, "ls") is None
    finally:
        os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("frontmatter", "tool", "asks"),
    [
        ("commands: ^make", "Bash", True),
        ("commands: ^make", "Write", True),
        ("commands: ^make", "Read", False),
        ("tool_name: Read\ntool_event: PostToolUse", "Read", True),
        ("tool_name: Edit\ntool_event: PostToolUse", "Read", False),
    ],
)
def test_the_mod_is_told_when_to_ask_after_a_call(box, mod, frontmatter, tool, asks):
    box.way("x", frontmatter)
    given = {"command": "ls"} if tool == "Bash" else {"file_path": "a.txt"}
    assert mod.ask_about(1, tool, given).get("askAfter", True) == asks


@pytest.mark.parametrize(("text", "is_on"), [("Mod: 'Off'\r\n", False), ("model: /a/mod\n", True)])
def test_the_config_turns_it_off(box, text, is_on):
    box.config(text)
    started = Mod(box)
    with started.process:
        assert bool(started.token) == is_on
