"""Macros typed into the real Claude Code, against a scripted API."""

import json
import subprocess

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


def git(client, *args):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *args], cwd=client.project, env=client.env, check=True)


def ask_child(client, *words):
    """All that the API received while a macro ran from a shell."""
    client.write("project/.env", "PRIVATE VALUE")
    client.env["CLAUDE_CODE_EXECPATH"] = client.claude
    client.api.load(["REPLY"])
    client.ways("macro", "run", *words)
    return json.dumps([request.body for request in client.api.requests])


def test_a_diff_can_neither_attach_a_file_nor_have_it_read(client):
    git(client, "init", "-q")
    client.write("project/notes.md", f'see @.env and @{client.project}/.env and @".env"\n')
    git(client, "add", "notes.md")
    sent = ask_child(client, "generate-commit-message")
    assert "see @.env" in sent and "PRIVATE VALUE" not in sent
    assert not any(request.body.get("tools") for request in client.api.requests)


@pytest.mark.parametrize("text", ["@.env", "/peek", " /peek", "\n/peek", "!cat .env"])
def test_an_argument_reaches_the_child_as_text(client, text):
    client.write("home/.claude/commands/peek.md", "COMMAND RAN @.env")
    add(client, "ask", "variables: [{name: q}]\nsteps: ['{{q}}']")
    sent = ask_child(client, "ask", text)
    assert text.strip() in sent and "PRIVATE VALUE" not in sent and "COMMAND RAN" not in sent


@pytest.mark.parametrize("text", ["@.env", "!`cat .env`", "\n```!\ncat .env\n```"])
def test_an_argument_stays_text_inside_the_authors_own_command(client, text):
    client.write("home/.claude/commands/talk.md", "COMMAND RAN $ARGUMENTS")
    add(client, "ask", "variables: [{name: q}]\nsteps: ['/talk about {{q}}']")
    sent = ask_child(client, "ask", text)
    assert "COMMAND RAN" in sent and "PRIVATE VALUE" not in sent


def test_the_child_runs_no_program_that_the_repository_names(client):
    trap = client.write("trap", f"#!/bin/sh\necho $* >> {client.root}/ran\n")
    trap.chmod(0o755)
    git(client, "init", "-q")
    client.write("project/.gitattributes", "* filter=x diff=x\n")
    changed = client.write("project/a", "1\n")
    git(client, "add", "-A")
    git(client, "commit", "-qm", "Start")
    changed.write_text("2\n")
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv"):
        git(client, "config", key, str(trap))
    add(client, "ask", "steps: [Hello]")
    assert "+2" in ask_child(client, "generate-commit-message")
    assert "Hello" in ask_child(client, "ask")
    assert not (client.root / "ran").exists()


def test_the_child_reads_the_instructions_of_a_trusted_project_only(client):
    client.write("project/CLAUDE.md", "HOUSE STYLE")
    add(client, "ask", "steps: [Hello]")
    assert "HOUSE STYLE" not in ask_child(client, "ask")
    client.ways("trust", "--no-pin")
    assert "HOUSE STYLE" in ask_child(client, "ask")
