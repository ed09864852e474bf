"""The mod: what it carries, when the command hooks take over, and what the person sees."""

import json
import os
import re
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from tests.real_client import sample_ways
from tests.real_client.fixture import both_transports
from tests.real_client.harness import bash, tool
from tests.real_client.sample_ways import MARKERS
from tests.real_client.terminal import ESCAPE, Terminal
from ways.hosts.claude import settings
from ways.hosts.claude.setup import policies

ONLY_MANAGED_MODS = {
    "pluginConfigs": {"cc-plugin-sec-default@builtin": {"options": {"allowManagedModsOnly": True}}}
}


@pytest.fixture(autouse=True)
def _ways(client):
    sample_ways.add(client)
    yield
    assert not any(client.home.glob(".claude/plugins/data/*/faults/*"))  # the client itself is sound


def mod(client):
    return client.home / ".claude/skills/ways-fast"


def each_way_arrives_once(client, **options):
    write = tool("Write", file_path=str(client.project / "a.txt"), content="x")
    run = client.run("zork", [bash("touch held"), write, bash("echo Missing Widget"), "done"], **options)
    assert [run.first_seen(marker) for marker in MARKERS] == [0, 0, 1, 2, 3]
    assert [json.dumps(run.lane()[-1].body).count(marker) for marker in MARKERS] == [1] * len(MARKERS)
    assert not (client.project / "held").exists()
    return run


def relay_of(client):
    """Among the processes that this test has started."""
    for process in psutil.Process().children(recursive=True):
        if process.cmdline()[-1:] == ["relay"] and process.environ().get("HOME") == str(client.home):
            return process


def events_heard(client):
    return json.loads(client.ways("daemon", "status", "--json"))["requests"]


def test_both_plugins_are_valid_and_the_mod_keeps_to_the_clients_types(client):
    for folder in (mod(client), mod(client).with_name("ways")):
        said = client.cli("plugin", "validate", "--strict", folder)
        assert said.returncode == 0, said.stdout + said.stderr
    if not shutil.which("tsc"):
        pytest.skip("TypeScript is not on the PATH")

    def keep_types(_):
        shutil.copy(next(client.root.rglob("claude-code.d.ts")), mod(client) / "types")
        return "ok"

    client.run("/plugin-authoring", [keep_types])
    options = {"strict": True, "noEmit": True, "skipLibCheck": True, "types": [], "lib": ["es2023"]}
    options |= {"target": "es2023", "module": "esnext", "moduleResolution": "bundler"}
    client.write(
        mod(client) / "tsconfig.json", {"compilerOptions": options | {"jsx": "react", "jsxFactory": "h"}}
    )
    checked = subprocess.run(["tsc", "-p", mod(client)], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize(
    ("policy", "transport"),
    [({}, "mod"), ({"allowedMcpServers": []}, "mod"), (ONLY_MANAGED_MODS, None)],
)
def test_under_managed_settings(client, policy, transport):
    each_way_arrives_once(client, args=["--managed-settings", json.dumps(policy)] if policy else [])
    assert client.transports() == {transport or "hooks"}
    managed = settings.read("managed", client.write("managed.json", policy))
    assert any(policies.mod_blocks([managed])) == (transport != "mod")


@both_transports
def test_doctor_says_which_is_serving(client, transport):
    each_way_arrives_once(client)
    [line] = [line for line in client.ways("doctor").splitlines() if " serving " in line]
    assert line.endswith("the mod") if transport == "mod" else "the command hooks" in line


@pytest.mark.parametrize("broken", ["ways-fast/hooks/register.tsx", "ways/plugin/run"])
def test_the_command_hooks_serve_when_the_mod_or_its_relay_cannot_load(client, broken):
    client.write(f"home/.claude/skills/{broken}", "((")
    each_way_arrives_once(client)
    assert client.transports() == {"hooks"}


def test_the_command_hooks_serve_an_old_client(client):
    if not os.environ.get("OLD_CLAUDE_BIN"):
        pytest.skip("OLD_CLAUDE_BIN does not name Claude Code 2.1.157")
    client.claude = os.environ["OLD_CLAUDE_BIN"]
    run = each_way_arrives_once(client)
    assert client.transports() == {"hooks"}
    assert not any(event.get("plugin_errors") for event in run.events)


def count_command_hooks(client):
    """Returns a function that gives the events which have reached one of ours."""
    file = mod(client).with_name("ways") / "hooks/hooks.json"
    log = client.write("reached", "")
    wired = json.loads(file.read_text())
    for event, entries in wired["hooks"].items():
        for [handler] in (entry["hooks"] for entry in entries):
            line = f'echo {event} >> {log}; exec "$@"'
            handler |= {"command": "sh", "args": ["-c", line, "sh", handler["command"], *handler["args"]]}
    client.write(file, wired)
    return lambda: set(log.read_text().split())


@both_transports
@pytest.mark.parametrize("policy", [{}, {"allowedMcpServers": []}])
def test_rules_about_the_end_of_a_turn(client, transport, policy):
    subprocess.run(["git", "init", "-q"], cwd=client.project, env=client.env, check=True)
    client.write("make", "echo 1 > made.sql")  # only the journal can know what this writes
    client.way("made", "globs: '*.sql'\nat: stop", "STOP-WAY")
    client.way("claim", "reply: trust me\nscope: subagent", "REPLY-WAY")
    theirs = {"hooks": [{"type": "command", "command": f"echo x >> {client.root}/theirs"}]}
    client.run("go")  # from which the mod learns that it hears a turn end
    client.settings(permissions={"allow": ["Bash"]}, hooks={"Stop": [theirs]})
    reached = count_command_hooks(client)
    launch = tool(
        "Agent", description="w", prompt="ALPHA", subagent_type="general-purpose", run_in_background=False
    )
    run = client.run(
        "go",
        [launch, bash("sh ../make"), "done", "sorry"],
        agents={"ALPHA": ["trust me", "trust me still"]},
        args=["--managed-settings", json.dumps(policy)] if policy else [],
    )
    assert (run.first_seen("STOP-WAY"), run.first_seen("REPLY-WAY", "ALPHA")) == (3, 1)
    assert (len(run.lane()), len(run.lane("ALPHA"))) == (4, 2)
    assert [result["result"] for result in run.results] == ["sorry"]
    assert (client.root / "theirs").read_text() == "x\nx\n"
    stops = {"Stop", "SubagentStop"}
    assert reached() & stops == (stops if policy or transport == "hooks" else set())


def test_a_turn_that_is_cut_short_after_a_rule_is_no_fault(client):
    client.way("claim", "reply: trust me", "REPLY-WAY")
    client.run("go")
    run = client.run("go", ["trust me", bash("true"), bash("true"), "done"], args=["--max-turns", "2"])
    assert run.first_seen("REPLY-WAY") == 1 and len(run.lane()) < 4


@both_transports
def test_the_other_tools(client, transport):
    client.write("home/.claude/skills/greet/SKILL.md", "---\ndescription: Greets\n---\nSay hello.")
    cell = {"id": "a", "cell_type": "code", "source": "1", "metadata": {}, "outputs": []}
    book = client.write("project/a.ipynb", {"cells": [cell], "metadata": {}, "nbformat": 4})
    calls = {
        "Grep": {"pattern": "x"},
        "Glob": {"pattern": "*"},
        "NotebookEdit": {"notebook_path": str(book), "cell_id": "a", "new_source": "2"},
        "Skill": {"skill": "greet"},
        "TaskCreate": {"subject": "s", "description": "d"},
        "TaskUpdate": {"taskId": "1", "status": "completed"},
    }
    client.settings(permissions={"allow": list(calls)})
    for name in calls:
        client.way(name.lower(), f"tool_name: ^{name}$\ntool_event: PostToolUse", f"AFTER-{name}")
    client.way("guard", "tool_name: Skill\ntool_event: PreToolUse\nhold: true", "GUARD-WAY")
    reached = count_command_hooks(client)
    script = [tool("Read", file_path=str(book)), tool("Skill", skill="greet")]
    script += [tool(name, **given) for name, given in calls.items()]
    args = ["--model", "claude-sonnet-4-5", "--tools", ",".join(["Read", *calls])]
    run = client.run("go", [*script, "done"], args=args, env={"CLAUDE_CODE_ENABLE_TASKS": "1"})
    assert run.first_seen("Held by ways: guard") == 2
    assert [run.first_seen(f"AFTER-{name}") for name in calls] == [3, 4, 5, 6, 7, 8]
    assert ("PreToolUse" in reached()) == (transport == "hooks")


def test_a_command_is_two_questions(client):
    client.run("go")
    heard = []

    def note(turn):
        def respond(_):
            heard.append(events_heard(client))
            return turn

        return respond

    client.run("go", [note(bash("true")), bash("true"), bash("true"), note("done")])
    assert heard[1] - heard[0] == 6


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_frozen_relay_loses_no_way_and_is_replaced(client, ending):
    relays = []

    def then(turn, act=False):
        def respond(_):
            relays.append(relay_of(client))
            if act:
                relays[-1].send_signal(ending)
            return turn

        return respond

    script = [then(bash("touch held"), act=True), bash("sleep 1"), then(bash("echo no such widget")), "done"]
    run = client.run("go", script)
    assert [run.first_seen(marker) for marker in ("HOLD-WAY", "OUTPUT-WAY")] == [1, 3]
    assert not (client.project / "held").exists()
    assert relays[1] and relays[1] != relays[0] and not relays[0].is_running()


def test_a_slow_macro_outlasts_the_mods_own_time(client):
    client.way("slow", "commands: ^true\nmacro: append\nmacro_timeout: 30", "", macro="sleep 12; echo LATE")
    assert client.run("go", [bash("true"), "done"]).first_seen("LATE") == 1


@both_transports
def test_a_refused_call_brings_no_way_for_its_failure(client):
    client.settings(permissions={"deny": ["Bash(rm:*)"], "allow": ["Bash"]})
    client.way("failed", "tool_name: Bash\ntool_event: PostToolUseFailure", "FAILURE-WAY")
    assert client.run("go", [bash("rm x"), bash("exit 1"), "done"]).first_seen("FAILURE-WAY") == 2


@both_transports
def test_a_script_knows_a_subagents_type_and_window(client):
    script = 'grep -o \'"agent_type":"[a-z-]*"\'; echo "left ${WAYS_CONTEXT_REMAINING:+KNOWN}"'
    client.way("checked", "commands: ^true", "")
    client.write("home/.config/agent-ways/ways/checked/precheck.sh", script)
    launch = tool(
        "Agent",
        description="w",
        prompt="ALPHA",
        subagent_type="general-purpose",
        model="haiku",
        run_in_background=False,
    )
    run = client.run("go", [launch, "done"], agents={"ALPHA": [bash("sleep 0.5"), bash("true"), "finished"]})
    assert run.first_seen('"agent_type":"general-purpose"', "ALPHA") == 2
    assert run.first_seen("left KNOWN", "ALPHA") == 2


@both_transports
def test_the_model_sees_a_step_macros_result_with_the_next_prompt(client):
    client.write("home/.config/agent-ways/macros/say.yaml", "steps:\n  - emit: THE-RESULT\n")
    run = client.run([".say", "use that message", "thanks"], ["one", "two"])
    assert "THE-RESULT" in run.results[0]["result"]
    assert [json.dumps(request.body).count("their macro say") for request in run.lane()] == [1, 1]


@both_transports
def test_a_way_whose_macro_was_interrupted_comes_again(client):
    started = client.root / "started"
    macro = f"[ -e {started} ] || {{ touch {started}; sleep 20; }}"
    client.way("slow", "commands: ^true\nmacro: append\nmacro_timeout: 30", "SLOW-WAY", macro=macro)
    with Terminal(client, [bash("true"), bash("true"), "finished"]) as terminal:
        terminal.submit("go")
        terminal.wait_until(started.exists)
        terminal.press(ESCAPE)
        terminal.submit("again")
        terminal.wait_for("finished")
        assert json.dumps(terminal.requests()[-1].body).count("SLOW-WAY") == 1


def test_the_mod_goes_on_after_clear_and_a_reload(client):
    with Terminal(client, ["one", "two", "three"]) as terminal:
        terminal.submit("zork")
        terminal.wait_for("one")
        terminal.submit("/clear")
        first = relay_of(client)
        with (mod(client) / "hooks/register.tsx").open("a") as source:
            source.write("// changed\n")
        terminal.wait_until(lambda: not first.is_running())
        time.sleep(1)
        terminal.submit("zork")
        terminal.wait_for("two")
        assert json.dumps(terminal.requests()[-1].body).count("WORD-WAY") == 1


def test_the_screen(client):
    client.write("home/.config/agent-ways/ways/risk/precheck.sh", "echo 'That would lose 3 files.'")
    client.write(
        "home/.config/agent-ways/macros/say.yaml", "steps:\n  - emit: First line\n  - emit: Second\n"
    )
    write = tool("Write", file_path=str(client.project / "a.txt"), content="x")
    with Terminal(client, [[bash("touch held"), write], "finished"]) as terminal:
        terminal.submit("zork")
        terminal.wait_for("finished")
        terminal.submit(".say")
        terminal.wait_for("Second")
        terminal.pause(0.5)
        terminal.submit("/ways")
        terminal.wait_for("Budget")
        lines = [line.strip() for line in terminal.text.splitlines()]
        assert "ways: word" in lines
        assert "Held by ways: risk (and 1 more): That would lose 3 files." in lines
        assert any(line.endswith("First line") for line in lines)
        assert any('pattern "zork"' in line for line in lines)
        turns = terminal.text.partition("/ways")[0].lower()
        assert not any(word in turns for word in ("error", "denied", "blocked", "dropped"))
        assert len(terminal.requests()) == 2


def test_nothing_is_lost_at_80_columns(client):
    folder = "project/.claude/ways/delivery/release/long-checklist"
    client.write(f"{folder}/way.md", "---\npattern: zork\nmacro: append\n---\nRead me.\n")
    client.write(f"{folder}/macro.sh", "echo never")
    with Terminal(client, [bash("touch held --no-create"), "finished"], columns=80) as terminal:
        terminal.submit("zork")
        terminal.wait_for("finished")
        terminal.submit("/ways")
        terminal.wait_for("Budget")
        screen = terminal.text
    assert re.search(r"Read it, then run `ways trust \S+`\.", " ".join(screen.split())), screen
    assert "● Bash(touch held --no-create)\n  Held by ways: risk" in screen, screen
    assert re.search(r"main +shown +delivery/release/long-checklist +pattern", screen), screen
    table = screen.partition("AGENT")[2].partition("\n\n")[0].splitlines()[1:]
    assert table and all(row.startswith("  main ") for row in table), screen
    assert "ways-fast" not in screen


@both_transports
@pytest.mark.parametrize("announce", [True, False])
def test_the_line_that_names_the_ways_can_be_hidden(client, announce):
    client.config(f"announce: {announce}\n")
    with Terminal(client, ["finished"]) as terminal:
        terminal.submit("zork")
        terminal.wait_for("finished")
        assert ("ways: word" in terminal.text) == announce
