"""A client's update breaks the mod: ways and holds go on, and the person is told once."""

import json

import pytest

from tests import mod_breaks
from tests.real_client import sample_ways
from tests.real_client.harness import bash, tool
from tests.real_client.sample_ways import MARKERS
from tests.real_client.terminal import Terminal

NOTICE = "the mod does not work with"


@pytest.fixture(autouse=True)
def _ways(client):
    sample_ways.add(client)
    client.way("failure", "output: broken gadget", "FAILURE-WAY")
    client.way("agent", "commands: ^date\nscope: subagent", "AGENT-WAY")
    client.write("bin/.keep", "")
    (client.root / "bin/claude").symlink_to(client.claude)
    client.env["PATH"] += f":{client.root / 'bin'}"


def damage(client, *breaks):
    for each in breaks:
        each.apply(client.home / ".claude/skills/ways-fast")


def times_told(run):
    return sum(NOTICE in json.dumps(event) for event in run.events)


def serving(client):
    [line] = [
        found
        for found in json.loads(client.ways("doctor", "--json"))["findings"]
        if found["topic"] == "serving"
    ]
    return line["message"]


def is_recorded(client):
    return any(client.home.glob(".claude/plugins/data/ways-fast-*/faults/*"))


def session(client, loses=()):
    """Each way arrives once, the held call does not run, and no other runs twice."""
    count = client.write("project/count", "")
    script = [
        bash("touch held"),
        tool("Write", file_path=str(client.project / f"{count.stat().st_mtime_ns}.txt"), content="x"),
        bash("echo x >> count; echo missing widget"),
        bash("echo broken gadget; exit 1"),
        tool(
            "Agent", description="w", prompt="ALPHA", subagent_type="general-purpose", run_in_background=False
        ),
        "done",
    ]
    run = client.run("zork", script, agents={"ALPHA": [bash("date"), "finished"]})
    read = json.dumps([run.lane()[-1].body, run.lane("ALPHA")[-1].body])
    wanted = [marker for marker in (*MARKERS, "FAILURE-WAY", "AGENT-WAY") if marker not in loses]
    assert {marker: read.count(marker) for marker in wanted} == dict.fromkeys(wanted, 1)
    assert not (client.project / "held").exists()
    assert count.read_text() == "x\n"
    return run


def the_command_hooks_serve_from_now_on(client):
    assert NOTICE in serving(client)
    assert times_told(session(client)) == 0
    assert client.transports() == {"mod", "hooks"}


def test_nothing_is_told_while_nothing_is_broken(client):
    assert times_told(session(client)) == 0
    assert serving(client) == "the mod"


@pytest.mark.parametrize("broken", mod_breaks.AT_LAUNCH + mod_breaks.UNRECORDED, ids=str)
def test_the_mod_takes_nothing_over_if_what_it_tries_fails(client, broken):
    damage(client, broken)
    assert times_told(session(client)) == 1
    assert client.transports() == {"hooks"}
    assert is_recorded(client) == (broken in mod_breaks.AT_LAUNCH)


@pytest.mark.parametrize("broken", mod_breaks.UNLOADABLE, ids=str)
def test_the_command_hooks_serve_if_the_client_refuses_the_mod(client, broken):
    damage(client, broken)
    session(client)
    assert client.transports() == {"hooks"}


@pytest.mark.parametrize("broken", mod_breaks.AT_LATER_LAUNCH, ids=str)
def test_the_command_hooks_serve_if_the_mod_cannot_tell_whether_it_will_hear_a_turn_end(client, broken):
    client.run("go")
    damage(client, broken)
    assert times_told(session(client)) == 1
    assert client.transports() == {"mod", "hooks"}


def test_a_fault_at_launch_is_told_in_one_session_and_then_by_doctor(client):
    damage(client, mod_breaks.renamed("usage.context"))
    assert [times_told(session(client)), times_told(session(client))] == [1, 0]
    assert "(session.usage)" in serving(client)


@pytest.mark.parametrize("broken", mod_breaks.IN_SESSION, ids=str)
def test_no_event_is_lost_to_a_fault_after_the_mod_has_taken_over(client, broken):
    damage(client, broken)
    assert times_told(session(client, broken.loses)) == 1
    assert client.transports() == {"mod"}
    assert is_recorded(client)


def test_a_hold_stands_without_the_calls_id(client):
    damage(client, mod_breaks.NO_CALL_ID)
    run = client.run("go", [bash("touch held"), "done"])
    assert times_told(run) == 1 and run.first_seen("HOLD-WAY") == 1
    assert not (client.project / "held").exists()


def test_a_call_that_ran_although_it_was_held_is_noticed_and_the_next_is_stopped(client):
    client.way("more", "commands: touch second\nhold: true", "SECOND-WAY")
    damage(client, mod_breaks.IGNORED_DENY)
    run = client.run("go", [bash("touch held"), bash("touch second"), "done"])
    assert times_told(run) == 1 and run.first_seen("SECOND-WAY") == 2
    assert not (client.project / "second").exists()
    (client.project / "held").unlink()
    the_command_hooks_serve_from_now_on(client)


def test_guidance_that_the_client_drops_is_sent_again(client):
    damage(client, mod_breaks.IGNORED_CONTEXT)
    run = client.run("go", [bash("echo missing widget"), bash("true"), "done"])
    assert times_told(run) == 1 and run.first_seen("OUTPUT-WAY") == 2
    the_command_hooks_serve_from_now_on(client)


def test_calls_that_the_mod_never_hears_of_are_noticed(client):
    damage(client, mod_breaks.UNHEARD_CALLS)
    assert times_told(client.run("go", [bash("true"), "done"])) == 1
    the_command_hooks_serve_from_now_on(client)


def test_a_rule_that_does_not_send_the_model_back_comes_with_the_next_prompt(client):
    client.way("last", "reply: trust me", "STOP-WAY")
    client.run("go")
    damage(client, mod_breaks.IGNORED_STOP)
    run = client.run(["one", "two"], ["trust me", "done"])
    assert times_told(run) == 1 and run.first_seen("STOP-WAY") == 1
    assert client.run("go", ["trust me", "sorry"]).first_seen("STOP-WAY") == 1


def test_the_end_of_a_turn_goes_back_to_its_command_hook_once_the_mod_misses_one(client):
    client.way("last", "reply: trust me", "STOP-WAY")
    client.run("go")
    damage(client, mod_breaks.UNHEARD_STOPS)
    with Terminal(client, ["finished", "trust me", "sorry"]) as terminal:
        terminal.submit("go")
        terminal.wait_for("Run /reload-plugins")
        terminal.submit("/reload-plugins")
        terminal.wait_for("Reloaded")
        terminal.submit("again")
        terminal.wait_for("sorry")
        assert terminal.requests()[-1].find("STOP-WAY")
    assert client.transports() == {"mod"} and not is_recorded(client)


def test_a_step_macro_runs_once_if_its_prompt_cannot_be_dropped(client):
    step = "{action: run_command, params: {command: echo x >> count}}"
    client.write("home/.config/agent-ways/macros/add.yaml", f"steps:\n  - {step}\n")
    damage(client, mod_breaks.IGNORED_DROP)
    assert times_told(client.run(".add")) == 1
    assert (client.project / "count").read_text() == "x\n"


@pytest.mark.parametrize("broken", mod_breaks.IN_REPORTING, ids=str)
def test_a_fault_is_told_although_a_means_of_reporting_is_broken_too(client, broken):
    damage(client, broken, mod_breaks.renamed("usage.context"))
    with Terminal(client, ["finished"]) as terminal:
        terminal.submit("go")
        terminal.wait_for("finished")
        assert terminal.text.count(NOTICE) == 1


def test_a_hold_stands_without_the_calls_that_only_draw(client):
    client.write("home/.config/agent-ways/macros/say.yaml", "steps:\n  - emit: THE-RESULT\n")
    damage(client, *mod_breaks.HARMLESS)
    with Terminal(client, [bash("touch held"), "finished"]) as terminal:
        terminal.submit("zork")
        terminal.wait_for("finished")
        assert all(terminal.requests()[-1].find(marker) for marker in ("WORD-WAY", "HOLD-WAY"))
        terminal.submit(".say")
        terminal.wait_for("THE-RESULT")
    assert not (client.project / "held").exists()


def test_the_person_sees_the_notice_and_another_install_tries_the_mod_again(client):
    damage(client, mod_breaks.renamed("{ deny:"))
    with Terminal(client, [bash("touch held"), "finished", "served"]) as terminal:
        terminal.submit("go")
        terminal.wait_for("finished")
        assert terminal.text.count(NOTICE) == 1
        terminal.submit("/reload-plugins")
        terminal.wait_for("Reloaded")
        terminal.submit("zork")
        terminal.wait_for("served")
        assert client.transports() == {"hooks"}
    client.ways("install", "--no-model")
    assert times_told(session(client)) == 0
    assert serving(client) == "the mod"
