"""Macros typed into the real Claude Code, against a scripted API."""

import json

import pytest

from tests.real_client.harness import hooks

LIVE = """
description: MENU TEXT
isolated: false
variables: [{name: topic, rest: true}]
steps:
  - .file `echo FROM; echo {{topic}} | tr a-z A-Z` -- Talk about it
"""


def add(client, name, text):
    client.write(f"home/.config/agent-ways/macros/{name}.yaml", text)
    client.ways("install", "--no-model")


@pytest.mark.parametrize("lead", ["/", "."])
def test_a_live_macro_reaches_the_model(client, lead):
    add(client, "talk_it", LIVE)
    run = client.run(f"{lead}talk_it sea otters", ["ok"])
    assert run.first_seen("FROM\nSEA OTTERS") == 0
    assert run.first_seen("MENU TEXT") is None and run.first_seen("not installed") is None
    assert any("ways:talk_it" in event.get("slash_commands", ()) for event in run.events)


def test_an_isolated_agent_step_asks_a_child_in_which_the_hook_is_quiet(client):
    client.way("otters", "pattern: otters", "WAY TEXT")
    add(client, "ask", "variables: [{name: q, rest: true}]\nsteps: [.agent biologist, 'Explain {{q}}']")
    run = client.run("/ask otters", ["CHILD REPLY"])
    [request] = run.lane()
    assert request.find("Explain otters") and request.find("biologist")
    assert not request.find("WAY TEXT") and not request.find("/ask")
    assert "CHILD REPLY" in json.dumps(run.events)


def test_the_users_own_command_wins(client):
    add(client, "talk", LIVE)
    client.write("project/.claude/commands/talk.md", "OWN COMMAND")
    run = client.run("/talk x", ["ok"])
    assert run.first_seen("OWN COMMAND") == 0 and run.first_seen("Talk about it") is None
    assert client.cli("plugin", "validate", "--strict", client.home / ".claude/skills/ways").returncode == 0


def test_a_child_runs_no_hook_of_an_untrusted_project(client):
    add(client, "ask", "steps: [Hello]")
    touch = {"type": "command", "command": f"touch {client.root}/ran"}
    client.settings("project", hooks=hooks(SessionStart=touch))
    client.env["CLAUDE_CODE_EXECPATH"] = client.claude
    client.api.load(["REPLY", "REPLY"])
    assert client.ways("macro", "run", "ask") == "REPLY\n" and not (client.root / "ran").exists()
    client.ways("trust", "--no-pin")
    assert client.ways("macro", "run", "ask") == "REPLY\n" and (client.root / "ran").exists()
