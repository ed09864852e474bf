"""A question reaches the person in each permission mode, and only a yes runs the call."""

import os

import pytest

from tests.real_client.fixture import both_transports
from tests.real_client.harness import bash, tool
from tests.real_client.terminal import ENTER, ESCAPE, Terminal

pytestmark = both_transports
DIALOG, WHY = "Do you want to", "Each such call needs the user's approval."
TOUCH = bash("touch made")
AS_A_USER = pytest.mark.skipif(os.geteuid() == 0, reason="the client refuses this mode to root")
MODES = [
    "default",
    "acceptEdits",
    "plan",
    "auto",
    "dontAsk",
    pytest.param("bypassPermissions", marks=AS_A_USER),
]


@pytest.fixture(autouse=True)
def _guarded(client):
    client.way("grave", "commands: ^touch\nglobs: made\nhold: ask", "It cannot be taken back.")
    permit(client, allow=["Bash", "Edit"])
    yield
    assert not any(client.home.glob(".claude/plugins/data/*/faults/*"))


def permit(client, **rules):
    client.settings(permissions=rules, skipDangerousModePermissionPrompt=True, skipAutoPermissionPrompt=True)


def has_run(client):
    return (client.project / "made").exists()


@pytest.mark.parametrize("mode", MODES)
def test_in_a_terminal_the_retry_waits_for_the_person(client, transport, mode):
    with Terminal(client, [TOUCH, TOUCH, "finished"], args=["--permission-mode", mode]) as terminal:
        terminal.submit("go")
        terminal.wait_for("finished" if (transport, mode) == ("mod", "dontAsk") else DIALOG)
        terminal.wait_for(WHY)
        assert not has_run(client)


@pytest.mark.parametrize("mode", MODES)
def test_with_nobody_there_it_stays_refused(client, mode):
    run = client.run("go", [TOUCH, TOUCH, TOUCH, "done"], mode=mode)
    assert run.first_seen("Do not retry") == 1 and not has_run(client)


@pytest.mark.parametrize("rules", [{"allow": ["Bash"]}, {}], ids=["allowed", "no rule"])
def test_a_no_stops_the_call_and_a_yes_runs_it(client, rules):
    permit(client, **rules)
    with Terminal(client, [TOUCH, [TOUCH, bash("mkdir after")], TOUCH, "finished"]) as terminal:
        terminal.submit("go")
        terminal.wait_for(DIALOG)
        terminal.press(ESCAPE)
        terminal.wait_until(lambda: DIALOG not in terminal.text)
        terminal.submit("on second thoughts")
        terminal.wait_for(DIALOG)
        assert WHY in terminal.text and not any(client.project.iterdir())
        terminal.pause(1.5)  # a new dialog ignores Enter at first
        terminal.press(ENTER)
        terminal.wait_for("finished")
        assert has_run(client)
        assert len(terminal.requests()[-1].find("[way: grave]")) == 1


def test_a_subagents_write_is_asked_about_too(client):
    write = tool("Write", file_path=str(client.project / "made"), content="x")
    task = tool("Agent", description="d", prompt="WRITER", run_in_background=False)
    with Terminal(client, [task, "finished"], agents={"WRITER": [write, write, "ok"]}) as terminal:
        terminal.submit("go")
        terminal.wait_for(DIALOG)
        assert "It cannot be taken back." in terminal.text and not has_run(client)


def test_a_deny_rule_is_never_turned_into_a_question(client):
    permit(client, deny=["Bash(touch:*)"])
    with Terminal(client, [TOUCH, TOUCH, "finished"]) as terminal:
        terminal.submit("go")
        terminal.wait_for("finished")
        assert terminal.requests()[-1].find("has been denied") and not has_run(client)
