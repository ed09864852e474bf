"""What an agent's context has under the real Codex: compaction, subagents, forks and rewinds."""

import json
import time

import pytest

from tests.real_codex.fixture import both_modes
from tests.real_codex.harness import bash, tool
from tests.real_codex.test_calls import times_sent

CORE = "ways show way"  # words of the text that opens a session


def spawn(inherits):
    """Models that work in code mode have the second version of the tool."""
    task = "a zebra"
    turns = "all" if inherits else "none"
    second = tool("spawn_agent", "collaboration", task_name="w", message=task, fork_turns=turns)
    first = tool("spawn_agent", "multi_agent_v1", message=task, fork_context=inherits)
    return {"nested": second, "direct": first}


def after(codex, requests):
    """A turn that ends the main agent's work once the subagent has made its requests."""

    def wait(_):
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            if sum(request.lane == "agent" for request in codex.api.requests) >= requests:
                break
            time.sleep(0.05)
        return "done"

    return wait


@both_modes
def test_ways_return_after_a_compaction_and_not_after_a_resume_or_a_fork(codex):
    codex.way("t/asked", "pattern: zebra", "ASKED")
    first = codex.run(["a zebra", "/compact", "hello", "a zebra"])
    assert [bool(request.find("ASKED")) for request in first.lane()] == [True, False, True]
    assert all(request.find(CORE) for request in first.lane())
    for again in ({"resume": first.session_id}, {"fork": first.session_id}):
        run = codex.run("a zebra", **again)
        assert (times_sent(run, "ASKED"), times_sent(run, CORE)) == (1, 1)


@pytest.mark.parametrize("to_before", [0, 1])
def test_a_rewind_brings_back_what_it_undid_and_nothing_else(codex, to_before):
    codex.way("t/early", "pattern: zebra", "EARLY")
    codex.way("t/late", "pattern: giraffe", "LATE-ONE")
    run = codex.run(["a zebra", "a giraffe", lambda thread: thread.rewind(to_before), "zebra and giraffe"])
    assert [times_sent(run, text) for text in ("EARLY", "LATE-ONE", CORE)] == [1, 1, 1]


@both_modes
@pytest.mark.parametrize("inherits", [True, False])
def test_a_subagent_gets_each_way_once_whether_or_not_it_inherits(codex, inherits):
    codex.way("t/command", "commands: ^date", "ON-DATE")
    codex.way("t/helpers", "trigger: session-start\nscope: subagent", "FOR-HELPERS")
    run = codex.run("go", [bash("date"), spawn(inherits), after(codex, 2)], agent=[bash("date"), "ok"])
    assert run.first_seen("ON-DATE", "agent") == (0 if inherits else 1)
    assert [times_sent(run, text, "agent") for text in ("ON-DATE", "FOR-HELPERS")] == [1, 1]
    assert run.first_seen("FOR-HELPERS") is None


@both_modes
def test_a_way_for_a_task_is_logged_only_where_the_task_can_be_read(codex):
    codex.way("t/task", "pattern: zebra\nscope: subagent", "FOR-THE-TASK")
    run = codex.run("go", [spawn(False), after(codex, 1)], agent=["ok"])
    has_arrived = run.first_seen("FOR-THE-TASK", "agent") == 0
    assert has_arrived == bool(codex.model)
    logged = [way["id"] for way in json.loads(codex.ways("stats", "--json"))["ways"]]
    assert ("t/task" in logged) == has_arrived


def test_a_subagents_compaction_brings_its_ways_back_with_the_next_call(codex):
    codex.way("t/command", "commands: ^date", "ON-DATE")
    codex.way("t/helpers", "trigger: session-start\nscope: subagent", "FOR-HELPERS")
    sizes = iter([250_000])

    def usage(request):
        return next(sizes, 3000) if request.lane == "agent" else 3000

    script = [bash("date"), bash("date"), "ok"]
    run = codex.run("go", [spawn(False), after(codex, 3)], agent=script, usage=usage)
    assert run.lane("compact")
    assert not run.lane("agent")[1].find("FOR-HELPERS")
    assert [times_sent(run, text, "agent") for text in ("ON-DATE", "FOR-HELPERS")] == [1, 1]


@both_modes
def test_context_use_is_measured_against_codexs_window(codex):
    codex.way("t/full", "trigger: context-threshold\nthreshold: 50", "HALF-FULL")
    sizes = iter([100_000, 150_000, 150_000])
    run = codex.run("go", [bash("true"), bash("true"), "done"], usage=lambda _: next(sizes))
    assert run.first_seen("HALF-FULL") == 2
    said = json.loads(codex.ways("context", "--json"))
    assert (said["tokens_used"], said["tokens_total"]) == (150_000, 258_400)


def test_only_the_agents_md_that_codex_has_not_loaded_is_sent(codex):
    codex.write("project/AGENTS.md", "# Root\n\nROOT-RULE\n")
    codex.write("project/api/AGENTS.md", "# Api\n\nAPI-RULE\n")
    codex.way("t/both", "pattern: zebra\ninclude: [AGENTS.md, api/AGENTS.md]", "")
    first = codex.run("hello")
    for run in (codex.run("a zebra"), codex.run("a zebra", fork=first.session_id)):
        assert [times_sent(run, text) for text in ("ROOT-RULE", "API-RULE")] == [1, 1]
