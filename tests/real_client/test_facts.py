"""The project, the agent and the context that we speak of are the real ones."""

import re
import subprocess

import pytest

from tests.real_client.fixture import both_transports
from tests.real_client.harness import bash, hooks, tool
from tests.real_client.terminal import Terminal

pytestmark = both_transports

ALLOW = {"allow": ["Bash"]}


def project_way(client, folder, frontmatter, body):
    client.write(f"{folder}/.claude/ways/{body.lower()}.md", f"---\n{frontmatter}\n---\n{body}\n")


def test_a_session_in_a_subfolder_gets_the_repositorys_ways_and_config(client):
    subprocess.run(["git", "init", "-q"], cwd=client.project, env=client.env, check=True)
    project_way(client, "project", "pattern: zork", "ROOT-WAY")
    client.way("off", "pattern: zork", "OFF-WAY")
    client.write("project/.claude/ways.yaml", "ways:\n  'off': false\n")
    client.project = client.write("project/packages/api/.claude/settings.local.json", {}).parents[1]
    run = client.run("zork", ["done"])
    assert (run.first_seen("ROOT-WAY"), run.first_seen("OFF-WAY")) == (0, None)


def test_after_cd_the_ways_are_the_new_projects(client):
    project_way(client, "project", "pattern: zork", "OLD-WAY")
    project_way(client, "other", "pattern: zork", "NEW-WAY")
    project_way(client, "other", "trigger: session-start", "ALWAYS-WAY")
    with Terminal(client, ["one", "two"], trusted=[client.root / "other"]) as terminal:
        terminal.submit("hello")
        terminal.wait_for("one")
        terminal.submit("/cd ../other")
        terminal.wait_for("Moved to")
        terminal.submit("zork")
        terminal.wait_for("two")
        last = terminal.requests()[-1]
    assert [len(last.find(marker)) for marker in ("OLD-WAY", "NEW-WAY", "ALWAYS-WAY")] == [0, 1, 1]


def test_a_teammate_gets_its_own_ways_once(client):
    client.settings(permissions=ALLOW)
    client.way("task", "pattern: MATE\ncommands: zork\nscope: teammate", "TASK-WAY")
    client.way("start", "trigger: session-start\nscope: teammate", "START-WAY")
    client.way("call", "commands: zork\nscope: teammate", "CALL-WAY")
    client.way("other", "pattern: MATE\ncommands: zork\ntrigger: session-start\nscope: subagent", "OTHER-WAY")
    launch = tool("Agent", description="work", prompt="MATE is your task", name="mate")
    agents, env = {"MATE": [bash("true zork"), "finished"]}, {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}
    with Terminal(client, [launch, "launched"], agents, env=env) as terminal:
        terminal.submit("go")
        terminal.wait_until(lambda: len(terminal.requests("MATE")) == 2)
        last = terminal.requests("MATE")[-1]
    markers = ("TASK-WAY", "START-WAY", "CALL-WAY", "OTHER-WAY")
    assert [len(last.find(marker)) for marker in markers] == [1, 1, 1, 0]


def test_a_subagent_is_told_the_state_now(client):
    client.settings(permissions=ALLOW)
    client.way("state", "commands: zork\nmacro: append", "", macro='echo "context=$(cat state)"')
    client.write("project/state", "staging")
    launch = tool("Agent", description="work", prompt="ALPHA", run_in_background=False)
    script = [bash("true zork"), bash("sed -i s/staging/prod/ state"), launch, "done"]
    run = client.run("go", script, agents={"ALPHA": [bash("true zork"), "finished"]})
    assert (run.first_seen("context=staging"), run.first_seen("context=prod", "ALPHA")) == (1, 1)


COUNTS = {"output_tokens": 5, "cache_read_input_tokens": 0, "cache_creation_input_tokens": 0}
PASSES = [{"type": "message", "input_tokens": tokens, **COUNTS} for tokens in (40_000, 50_000)]


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({}, {}),
        ({"autoCompactWindow": 200_000}, {}),
        ({"autoCompactWindow": 200_000, "autoCompactEnabled": False}, {}),
        ({"modelSettings": {"claude-opus-5-6": {"autoCompactWindow": 600_000}}}, {}),
        ({"autoCompactWindow": 200_000}, {"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "300k"}}),
        ({}, {"args": ["--autocompact", "250k"]}),
        ({}, {"args": ["--model", "claude-sonnet-4-5"]}),
        ({}, {"args": ["--model", "claude-opus-4-6[1m]"]}),
        ({}, {"usage": {"input_tokens": 90_000, "iterations": PASSES}}),
    ],
)
def test_context_figures_agree_with_the_clients(client, settings, options):
    client.settings(permissions=ALLOW, **settings)
    options = {"usage": {"input_tokens": 60_000}, **options}
    run = client.run(["go", "/context"], [bash("true"), "done"], **options)
    theirs = re.search(r"(\d+)k / (\d+)([km]) \((\d+)%\)", run.results[-1]["result"])
    window = int(theirs[2]) * {"k": 1_000, "m": 1_000_000}[theirs[3]]
    assert f"{theirs[4]}% used: {theirs[1]},000 of {window:,} tokens" in client.ways("context")


def test_a_script_learns_of_an_export_that_another_hook_made(client):
    exporter = {"type": "command", "command": 'echo "export STAGE=prod" >> "$CLAUDE_ENV_FILE"'}
    client.settings(permissions=ALLOW, hooks=hooks(SessionStart=exporter))
    client.way("state", "commands: zork\nmacro: append", "", macro='echo "stage=$WAYS_VAR_STAGE"')
    assert client.run("go", [bash("true zork"), "done"]).first_seen("stage=prod") == 1
