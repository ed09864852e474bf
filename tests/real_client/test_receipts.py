"""A way counts as shown only while the model has it."""

import json
import time

import pytest

from tests.real_client.fixture import both_transports
from tests.real_client.harness import bash, context, hooks, tool
from tests.real_client.terminal import ENTER, ESCAPE, UP, Terminal

pytestmark = both_transports

ALLOW = {"allow": ["Bash", "Write", "Read"]}


def copies(request, marker):
    return json.dumps(request.body).count(marker)


def other_hook(word, answer, delay=0):
    command = f"grep -q {word} && sleep {delay} && echo '{json.dumps(answer)}'; true"
    return {"type": "command", "command": command}


def slowly(turn):
    def respond(_):
        time.sleep(4)
        return turn

    return respond


@pytest.fixture(autouse=True)
def _ways(client):
    client.settings(permissions=ALLOW)
    client.way("word", "pattern: zork\ncommands: zork\nscope: agent, subagent", "WORD-WAY")
    client.way("risk", "commands: touch held\nhold: true", "HOLD-WAY")


def test_a_call_that_counts_on_a_held_one_waits_too(client):
    write = tool("Write", file_path=str(client.project / "written"), content="x")
    batch = [bash("touch before"), bash("touch held"), bash("ls"), bash("touch after"), write]
    seen = []

    def retry(_):
        seen.extend(path.name for path in client.project.iterdir())
        return [bash("touch held"), bash("touch after")]

    run = client.run("go", [batch, retry, "done"])
    assert seen == ["before"]
    assert copies(run.lane()[1], "same batch") == 2
    assert sorted(path.name for path in client.project.iterdir()) == ["after", "before", "held"]


def test_a_way_sent_with_one_call_still_holds_the_next_call_of_that_response(client):
    client.way("made", "globs: made.txt\nhold: true", "MADE-WAY")
    path = client.write("project/made.txt", "old")
    batch = [tool("Read", file_path=str(path)), tool("Write", file_path=str(path), content="new")]
    run = client.run("go", [batch, "done"])
    assert (path.read_text(), copies(run.lane()[1], "MADE-WAY")) == ("old", 1)


@pytest.mark.parametrize("earlier", [[], ["hello"]], ids=["first", "later"])
def test_a_way_comes_again_after_another_hook_blocks_its_prompt(client, earlier):
    client.settings(hooks=hooks(UserPromptSubmit=other_hook("BLOCK", {"decision": "block", "reason": "no"})))
    run = client.run([*earlier, "zork BLOCK", "zork", "zork again"], ["one", "two", "three"])
    assert [copies(request, "WORD-WAY") for request in run.lane()[len(earlier) :]] == [1, 1]


def test_a_hold_is_not_spent_when_another_hooks_refusal_replaces_it(client):
    deny = context("PreToolUse", permissionDecision="deny", permissionDecisionReason="THEIRS")
    client.settings(permissions=ALLOW, hooks=hooks(PreToolUse=other_hook("DENY", deny, delay=1)))
    read_before_it_ran = []

    def look(request):
        read_before_it_ran.append("HOLD-WAY" in json.dumps(request) and not any(client.project.iterdir()))
        return bash("touch held")

    client.run("go", [bash("touch held # DENY"), look, look, "done"])
    assert any(read_before_it_ran) and (client.project / "held").exists()


def test_a_way_comes_again_after_escape_and_not_for_a_queued_prompt(client):
    with Terminal(client, ["one", slowly("late"), slowly(bash("true")), "three"]) as terminal:
        terminal.submit("hello")
        terminal.wait_for("one")
        terminal.submit("zork")
        terminal.wait_until(lambda: len(terminal.requests()) == 2)
        terminal.press(ESCAPE)
        terminal.submit(" edited")
        terminal.submit("zork while you work")
        terminal.wait_for("three")
        assert [copies(request, "WORD-WAY") for request in terminal.requests()] == [0, 1, 1, 1]


@pytest.mark.parametrize(("prompts", "typed"), [(["hello", "zork"], ""), (["zork", "hello"], " zork")])
def test_after_a_rewind_the_model_has_the_way_once(client, prompts, typed):
    with Terminal(client, ["one", "two", "three"]) as terminal:
        for prompt, reply in zip(prompts, ("one", "two"), strict=True):
            terminal.submit(prompt)
            terminal.wait_for(reply)
        terminal.submit("/rewind")
        for key in (UP, ENTER, ENTER):
            terminal.press(key)
        terminal.submit(f"{typed} again")
        terminal.wait_for("three")
        assert copies(terminal.requests()[-1], "WORD-WAY") == 1
        assert not terminal.requests()[-1].find("two\n")


def test_after_a_rewind_that_leaves_no_trace_the_way_comes_with_the_first_call(client):
    first = client.run(["hello", "zork"], ["one", "two"])
    reply = next(row for row in client.transcript(first.session_id) if row["type"] == "assistant")
    args = ["--resume", first.session_id, "--resume-session-at", reply["uuid"]]
    run = client.run("zork", [bash("sleep 0.5"), "done"], args=args)
    assert copies(run.lane()[-1], "WORD-WAY") == 1


def test_a_forked_session_does_not_get_what_it_inherited(client):
    first = client.run("zork", ["one"])
    run = client.run(
        ["zork", "zork"], ["two", "three"], args=["--resume", first.session_id, "--fork-session"]
    )
    assert [copies(run.lane()[-1], marker) for marker in ("WORD-WAY", "Available Ways")] == [1, 1]


def test_a_fork_subagent_does_not_get_what_it_inherited(client):
    fork = tool("Agent", description="work", prompt="look at zork", subagent_type="fork")
    agents = {"PARENT": [bash("true zork"), "finished"]}
    run = client.run("PARENT zork", [fork, "ok"], agents=agents, env={"CLAUDE_CODE_FORK_SUBAGENT": "1"})
    assert [copies(request, "WORD-WAY") for request in run.lane("PARENT")] == [1, 1]
