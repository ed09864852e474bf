import json
import sqlite3
from types import SimpleNamespace

import pytest

from tests.matching.catalogs import event_of
from ways.session import lifecycle, log
from ways.session.store import Store

WINDOW = {"context_window": {"context_window_size": 100_000}}


@pytest.mark.parametrize("env", [{}, {"WAYS_NO_DAEMON": "1"}], ids=["daemon", "alone"])
def test_sixteen_racing_hooks_show_a_way_once(box, env):
    box.way("x", "pattern: zork\nmacro: append", macro='echo run >> "$HOME/runs"; sleep 0.2; echo out')
    hooks = [box.spawn(box.payload("UserPromptSubmit", prompt="zork"), env) for _ in range(16)]
    assert [answer.raw and answer.context for answer in map(box.finish, hooks) if answer.raw] == [
        "[way: x]\nBody of x.\n\nout"
    ]
    assert (box.home / "runs").read_text() == "run\n"


@pytest.mark.parametrize(("source", "again"), [("compact", True), ("clear", True), ("resume", False)])
def test_what_starts_afresh(box, source, again):
    box.way("x", "pattern: zork")
    assert box.prompt("zork").ids == ["x"]
    box.start(source)
    assert bool(box.prompt("zork").ids) is again


def test_the_daemon_and_a_lone_hook_share_what_was_shown(box):
    box.way("a", "pattern: one")
    box.way("b", "pattern: two")
    alone = {"WAYS_NO_DAEMON": "1"}
    assert [box.prompt("one").ids, box.prompt("one two", env=alone).ids, box.prompt("one two").ids] == [
        ["a"],
        ["b"],
        [],
    ]


@pytest.mark.parametrize(
    "opening",
    ["<task-notification>", "\n<System-Reminder>", "[SYSTEM NOTIFICATION]", "<agent-message from=a>"],
)
def test_machine_prompts_match_nothing_and_use_up_nothing(box, opening):
    box.way("x", "pattern: zork")
    assert box.prompt(f"{opening} zork").raw == {}
    assert box.prompt("zork").ids == ["x"]


def test_refire_waits_twice_as_long_each_time_and_runs_the_macro_afresh(box):
    box.way("x", "commands: zork\nrefire: 0.1\nmacro: append", macro='echo "used $WAYS_CONTEXT_USED"')
    box.way("once", "commands: zork")
    seen = []
    for tokens in (1_000, 10_000, 12_000, 30_000, 33_000, 70_000, 74_000):
        box.model_turn(tokens)
        if (answer := box.bash("zork", **WINDOW)).ids:
            seen.append((answer.ids, tokens))
            assert f"used {tokens}" in answer.context
    assert seen == [(["once", "x"], 1_000), (["x"], 12_000), (["x"], 33_000), (["x"], 74_000)]


def test_a_threshold_uses_the_remembered_window_and_not_usage_from_before_a_compaction(box):
    box.way("x", "trigger: context-threshold\nthreshold: 75")
    box.model_turn(74_000)
    assert box.bash("ls", **WINDOW).ids == []
    box.model_turn(76_000)
    with box.transcript.open("a") as file:
        file.write(
            '{"type": "user", "text": "'
            + "x" * 300_000
            + '"}\n{"type": "assistant", "message": {"usage": {"inp'
        )
    assert box.prompt("hello").ids == ["x"]
    assert box.json("context")["pct_used"] == 76
    assert box.start("compact").ids == box.prompt("hello").ids == []


def test_a_way_that_does_not_fit_comes_with_the_next_answer_and_its_macro_runs_once(box):
    for name in ("a", "b", "c"):
        macro = f'echo {name} >> "$HOME/runs"; echo "$WAYS_PROMPT"; printf "%03000d" 0'
        box.way(name, "pattern: zork\nmacro: append", "🙂" * 2_000, macro=macro)
    answers = [box.prompt("zork it"), box.bash("ls"), box.bash("ls"), box.prompt("zork")]
    assert [answer.ids for answer in answers] == [["a"], ["b"], ["c"], []]
    assert all("zork it" in answer.context for answer in answers[:3])
    assert sorted((box.home / "runs").read_text().split()) == ["a", "b", "c"]


def test_the_strongest_match_comes_first(box):
    box.way("a", "pattern: db")
    box.way("b", "pattern: db migration")
    assert box.prompt("a db migration").context == "[way: b]\nBody of b.\n\n[way: a]\nBody of a."


def test_a_narrow_glob_comes_before_a_wide_one(box):
    box.way("a", "globs: '**/*'")
    box.way("b", "globs: '*.rs'")
    assert box.read("src/main.rs").ids == ["b", "a"]


def test_a_check_follows_its_way_and_fades(box):
    box.way("x", "pattern: never")
    check = "---\ncommands: zork\n---\nintro\n## anchor\nANCHOR\n## check\nCHECK\n## other\nno\n"
    box.write(box.roots["personal"] / "x/x.check.md", check)
    assert box.bash("zork").context == "[way: x]\nBody of x.\n\n[check: x]\nANCHOR\n\nCHECK"
    assert box.bash("zork").context == "[check: x]\nCHECK"
    later = [box.bash("zork").context for _ in range(40)]
    assert sum(map(bool, later)) == 4
    assert [text for text in later if text][-1] == "[check: x]\nANCHOR\n\nCHECK"


@pytest.mark.parametrize("gate", ["when:\n  file_exists: absent", "scope: subagent"])
def test_a_check_does_not_bring_its_way_past_the_ways_own_gates(box, gate):
    box.way("x", f"pattern: never\n{gate}")
    box.write(box.roots["personal"] / "x/x.check.md", "---\ncommands: zork\n---\n## check\nCHECK\n")
    assert box.bash("zork").raw == {}


def test_the_log_is_private_and_keeps_no_prompt_or_macro_output(box):
    box.way("x", "pattern: zork\nmacro: append", macro='echo "OUTPUT $WAYS_PROMPT"')
    box.prompt("zork CONFIDENTIAL")
    assert [row["fragment"] for row in box.json("session")["events"]] == ["zork"]
    for path in box.state.glob("ways.db*"):
        assert path.stat().st_mode & 0o777 == 0o600
        assert b"CONFIDENTIAL" not in path.read_bytes() and b"OUTPUT" not in path.read_bytes()


def test_the_log_is_bounded(box, monkeypatch):

    monkeypatch.setattr(log, "KEPT_ROWS", 50)
    store = Store()
    log.add(store, event_of("start", box.project), "", "", [log.LogRow("shown", "x")] * 400)
    assert len(log.of_session(store, "none")) == 50


def test_silent_sessions_are_pruned(box):
    box.way("x", "pattern: zork\nmacro: append", macro="echo out")
    box.prompt("zork", session_id="old")
    box.prompt("zork", session_id="recent")
    with sqlite3.connect(box.state / "ways.db") as database:
        database.execute("UPDATE records SET day = day - ? WHERE session = 'old'", [lifecycle.KEPT_DAYS + 1])
    database.close()
    box.start(env={"WAYS_NO_DAEMON": "1"})
    assert not (box.runtime / "claude-sessions/old").exists()
    assert [box.prompt("zork", session_id=name).ids for name in ("old", "recent")] == [["x"], []]


class TestAgents:
    @staticmethod
    def launch(box, prompt, agent=None, **given):
        call = f"toolu_{agent}"
        answer = box.tool("Agent", {"prompt": prompt, "description": "d", **given}, tool_use_id=call)
        box.write(
            box.root / f"transcripts/s1/subagents/agent-{agent}.meta.json", json.dumps({"toolUseId": call})
        )
        return answer

    def test_a_task_brings_ways_for_that_subagent_alone(self, box):
        box.way("sub", "pattern: zork\nscope: subagent\nmacro: append", macro='echo "$WAYS_SCOPE"')
        box.way("main", "pattern: zork")
        answer = self.launch(box, "do zork")
        assert answer.raw["hookSpecificOutput"] == {
            "hookEventName": "PreToolUse",
            "updatedInput": {"prompt": "do zork\n\n[way: sub]\nBody of sub.\n\nsubagent", "description": "d"},
        }
        assert box.prompt("zork").ids == ["main"]

    def test_a_way_given_in_the_task_is_not_given_again(self, box):
        box.way("x", "pattern: zork\ncommands: zork\nscope: agent, subagent")
        assert self.launch(box, "zork", "a1").ids == ["x"]
        assert self.launch(box, "other", "a2").ids == []
        assert [box.bash("zork", agent_id=agent).ids for agent in ("a1", "a2")] == [[], ["x"]]

    def test_teammates_have_their_own_scope(self, box):
        box.way("mate", "pattern: zork\nscope: teammate")
        box.way("sub", "pattern: zork\ncommands: zork\nscope: agent, subagent")
        box.way("team", "trigger: session-start\nscope: teammate")
        assert self.launch(box, "zork", "t", team_name="blue").ids == ["mate", "team"]
        assert box.bash("zork", agent_id="t").ids == []

    def test_a_subagent_starts_with_the_ways_that_need_no_task(self, box):
        box.way("sub", "trigger: session-start\nscope: subagent")
        box.way("main", "trigger: session-start")
        assert self.launch(box, "any task").raw == {}
        assert (box.start().ids, box.send("SubagentStart", agent_id="a").ids) == (["main"], ["sub"])

    def test_a_compaction_resets_only_its_own_agent(self, box):
        box.way("x", "commands: zork")
        agents = ({}, {"agent_id": "a"}, {"agent_id": "b"})
        assert [box.bash("zork", **agent).ids for agent in agents] == [["x"]] * 3
        box.start("compact", agent_id="a")
        assert [box.bash("zork", **agent).ids for agent in agents] == [[], ["x"], []]

    def test_a_subagent_reads_its_own_transcript(self, box):
        box.way(
            "x",
            "commands: zork\nmacro: append",
            macro='echo "$WAYS_SCOPE $CLAUDE_AGENT_ID $WAYS_CONTEXT_USED"',
        )
        box.model_turn(50_000)
        box.model_turn(700, transcript=box.root / "transcripts/s1/subagents/agent-a.jsonl")
        assert box.bash("zork", agent_id="a").context.endswith("agent a 700")

    def test_config_can_keep_ways_from_subagents(self, box):
        box.way("x", "pattern: zork\ncommands: zork\nscope: agent, subagent")
        box.config("subagents: false")
        assert self.launch(box, "zork").raw == box.bash("zork", agent_id="a").raw == {}


class TestHolding:
    @pytest.fixture(autouse=True)
    def _way(self, box):
        box.way("x", "commands: git commit\nglobs: '*.sql'\npattern: commit\nhold: true")

    def test_the_call_is_refused_once_and_the_retry_is_left_to_the_host(self, box):
        first = box.bash("git commit")
        assert first.raw["hookSpecificOutput"]["permissionDecision"] == "deny"
        assert "not an error" in first.context and "\n" not in first.refusal
        assert "Body of x." in first.context
        assert box.bash("git commit").raw == {}

    def test_the_rest_of_the_batch_is_held_and_the_next_response_is_not(self, box):
        box.model_turn(10, ["a", "b", "c"])
        assert box.bash("git commit -m 1", tool_use_id="a").refusal
        assert "same batch" in box.bash("git commit -m 1", tool_use_id="b").refusal
        assert box.bash("ls", tool_use_id="c").raw == {}
        box.model_turn(20, ["d", "e"])
        assert (
            box.bash("git commit -m 2", tool_use_id="d").raw
            == box.bash("git commit -m 3", tool_use_id="e").raw
            == {}
        )

    def test_a_way_already_given_holds_nothing(self, box):
        assert box.read("a.sql").context
        assert box.edit("a.sql").raw == box.bash("git commit").raw == {}

    def test_config_turns_holding_off(self, box):
        box.config("hold: false")
        answer = box.bash("git commit")
        assert (answer.refusal, answer.ids) == ("", ["x"])

    @pytest.mark.parametrize(
        ("command", "waits"),
        [
            ("git checkout -f main && git clean -fd", True),
            ("git tag v2", True),
            ("cat a > b", True),
            ("ls $(rm a)", True),
            ("git diff --output=a", True),
            ("git status | sort | head\ngit reset --hard 2>&1", True),
            ("git status 2>&1 | head -n 3", False),
        ],
    )
    def test_a_later_call_waits_if_it_could_change_something(self, box, command, waits):
        box.model_turn(10, ["a", "b"])
        box.bash("git commit", tool_use_id="a")
        refusal = box.bash(command, tool_use_id="b").refusal
        assert bool(refusal) is waits and "\n" not in refusal

    def test_other_tools_wait_unless_they_only_look(self, box):
        box.model_turn(10, ["a", "b", "c", "d"])
        box.bash("git commit", tool_use_id="a")
        calls = {"b": "mcp__db__drop", "c": "Grep", "d": "Agent"}
        refused = [bool(box.tool(name, {}, tool_use_id=call).refusal) for call, name in calls.items()]
        assert refused == [True, False, True]

    def test_a_transcript_that_never_shows_our_text_cannot_make_a_hold_loop(self, box):
        refusals = []
        for call in "abcdefg":
            box.model_turn(10, [call])
            refusals.append(bool(box.bash("git commit", tool_use_id=call).refusal))
            result = {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": call}]}}
            with box.transcript.open("a") as file:
                print(json.dumps(result), file=file)
        assert refusals == [True] * 4 + [False] * 3


def test_a_guessed_window_gives_no_figure(box):
    script = 'echo "$WAYS_CONTEXT_USED ${WAYS_CONTEXT_REMAINING-unset} ${WAYS_CONTEXT_PCT_REMAINING-unset}"'
    box.way("x", "commands: zork\nmacro: append", macro=script)
    box.way("full", "trigger: context-threshold\nthreshold: 75")
    box.model_turn(160_000)
    assert box.bash("zork").context == "[way: x]\nBody of x.\n\n160000 unset unset"
    assert box.json("context")["pct_remaining"] is None


def test_the_log_has_the_trigger_and_not_what_it_matched(box):
    box.way("x", "commands: git push.*--force")
    box.bash("git push https://bob:SESAME@example.com/x --force")
    assert [row["fragment"] for row in box.json("session")["events"]] == ["git push.*--force"]
    assert not any(b"SESAME" in path.read_bytes() for path in box.state.glob("ways.db*"))


@pytest.mark.parametrize(("file_system", "journal"), [("nfs4", "delete"), ("ext4", "wal")])
def test_a_network_home_gets_no_write_ahead_log(box, monkeypatch, file_system, journal):
    mounts = [
        SimpleNamespace(mountpoint="/", fstype="xfs"),
        SimpleNamespace(mountpoint=str(box.home), fstype=file_system),
    ]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: mounts)
    assert Store().rows("PRAGMA journal_mode")[0][0] == journal
