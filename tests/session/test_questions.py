"""What cannot be undone is put to the person."""

import json
import time

import pytest

TERMINAL = {"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_ENTRYPOINT": "cli"}
OLD_TERMINAL = {"CLAUDE_CODE_ENTRYPOINT": "cli"}
PROGRAM = {"CLAUDE_CODE_SESSION_ATTENDED": "0", "CLAUDE_CODE_ENTRYPOINT": "cli"}
NO_RETRY = "Do not retry"


@pytest.fixture
def guarded(box):
    box.way("ship", "commands: ^ship\nhold: ask", "Customers get it at once.")
    return box


def codex(box, source):
    header = {"type": "session_meta", "payload": {"source": source}}
    return {"transcript_path": str(box.write(box.home / "rollout-a.jsonl", json.dumps(header) + "\n"))}


class TestHoldAsk:
    @pytest.mark.parametrize("env", [TERMINAL, OLD_TERMINAL, TERMINAL | {"WAYS_NO_DAEMON": "1"}])
    def test_holds_a_call_once_and_then_asks_every_time(self, guarded, env):
        first = guarded.bash("ship", env=env)
        assert first.refusal and NO_RETRY not in first.refusal and first.ids == ["ship"]
        for _ in range(5):
            assert "Customers get it at once." in guarded.bash("ship", env=env).question
        assert guarded.bash("ship more", env=env).refusal
        assert guarded.bash("ls", env=env).raw == {}

    @pytest.mark.parametrize("env", [PROGRAM, {}])
    def test_with_nobody_to_ask_it_stays_refused(self, guarded, env):
        answers = [guarded.bash("ship", env=env) for _ in range(5)]
        guarded.prompt("yes", env=env)
        answers.append(guarded.bash("ship", env=env))
        assert all(NO_RETRY in answer.refusal and "run it again" not in answer.text for answer in answers)
        assert [answer.ids for answer in answers] == [["ship"], *[[]] * 5]

    def test_the_calls_that_counted_on_a_refused_one_wait(self, guarded):
        for response in ("a", "b"):
            guarded.model_turn(1000, [f"{response}1", f"{response}2"])
            assert NO_RETRY in guarded.bash("ship", tool_use_id=f"{response}1").refusal
            assert "same batch" in guarded.bash("rm notes", tool_use_id=f"{response}2").refusal

    def test_it_covers_edits_and_not_reads(self, box):
        box.way("locked", "globs: prod/**\nhold: ask")
        assert not box.read("prod/a").refusal
        assert box.edit("prod/a", env=TERMINAL).refusal
        assert box.edit("prod/a", env=TERMINAL).question

    def test_with_asking_off_it_stays_refused(self, guarded):
        guarded.config("ask: false")
        assert all(NO_RETRY in guarded.bash("ship", env=TERMINAL).refusal for _ in range(2))

    def test_with_holds_off_it_only_advises(self, guarded):
        guarded.config("hold: false")
        answer = guarded.bash("ship", env=TERMINAL)
        assert (answer.refusal, answer.question, answer.ids) == ("", "", ["ship"])

    def test_the_commands_say_so(self, guarded):
        assert "holds the call, needs your approval" in guarded.ways("match", "--command", "ship").stdout
        assert guarded.json("list")[0]["hold"] == "ask"


class TestAFinalLoss:
    DELETE = "kubectl --context live delete namespace shop"

    @pytest.fixture(autouse=True)
    def _checked(self, box):
        box.way("cluster", "precheck: kubernetes")
        box.way("files", "precheck: discard")

    def test_is_held_once_and_then_put_to_the_person_each_time(self, box):
        assert box.bash(self.DELETE, env=TERMINAL).refusal
        retry = box.bash(self.DELETE, env=TERMINAL)
        assert "namespace shop" in retry.question and not retry.context
        box.prompt("again", prompt_id="p2", env=TERMINAL)
        assert box.bash(self.DELETE, env=TERMINAL).question == retry.question

    @pytest.mark.parametrize(("env", "config"), [(PROGRAM, ""), ({}, ""), (TERMINAL, "ask: false")])
    def test_goes_ahead_if_nobody_is_asked(self, box, env, config):
        box.config(config)
        assert "run it again" in box.bash(self.DELETE, env=env).context
        assert box.bash(self.DELETE, env=env).raw == {}

    def test_is_not_every_finding(self, box):
        change = "kubectl --context live apply -f a.yaml"
        assert box.bash(change, env=TERMINAL).refusal
        assert box.bash(change, env=TERMINAL).raw == {}

    @pytest.mark.parametrize("command", ["rm -rf /", "rm -rf ~"])
    def test_of_everything_needs_a_person(self, box, command):
        assert all(NO_RETRY in box.bash(command, env=PROGRAM).refusal for _ in range(5))
        assert box.bash(command, env=TERMINAL, session_id="watched").refusal
        assert box.bash(command, env=TERMINAL, session_id="watched").question

    @pytest.mark.parametrize(("source", "waits"), [("cli", True), ("vscode", True), ("exec", False)])
    def test_under_codex_waits_for_a_person_who_is_there(self, box, source, waits):
        sent = codex(box, source)
        assert box.bash(self.DELETE, **sent).refusal
        assert bool(box.bash(self.DELETE, **sent).refusal) == waits
        box.prompt("yes", turn_id="t2", **sent)
        assert box.bash(self.DELETE, **sent).raw == {}


class TestTheJournal:
    @pytest.fixture(autouse=True)
    def _asked(self, guarded):
        guarded.way("files", "precheck: discard")
        guarded.git("init")
        guarded.write("notes.md", "the user's draft\n")
        guarded.prompt("go", prompt_id="p1", env=TERMINAL)
        guarded.bash("ship", env=TERMINAL)
        assert guarded.bash("ship", env=TERMINAL, tool_use_id="asked").question

    def test_tells_what_an_approved_call_has_lost(self, box):
        (box.project / "notes.md").unlink()
        assert "notes.md" in box.bash("ship", event="PostToolUse", tool_use_id="asked").context
        box.ways("undo", "1")
        assert (box.project / "notes.md").read_text() == "the user's draft\n"

    @pytest.mark.parametrize("writes_again", [True, False])
    def test_credits_a_declined_call_with_nothing(self, box, writes_again):
        box.write("later.md", "typed while the dialog was open\n")
        if writes_again:
            box.prompt("no", prompt_id="p2", env=TERMINAL)
        else:
            time.sleep(5.5)  # the person types a reason into the dialog, and the turn goes on
        assert "later.md" in box.bash("rm later.md", env=TERMINAL).refusal


class TestAnUntrustedProject:
    @pytest.mark.parametrize(
        "config", ["ask: false", "hold: false", "enabled: false", "ways:\n  ship: false", "budget: 0"]
    )
    def test_cannot_turn_asking_off(self, guarded, config):
        guarded.write(".claude/ways.yaml", config)
        assert guarded.bash("ship", env=TERMINAL).refusal
        assert guarded.bash("ship", env=TERMINAL).question

    def test_can_once_it_is_trusted(self, guarded):
        guarded.write(".claude/ways.yaml", "ask: false")
        assert "ask: false is ignored" in guarded.bash("ship", env=TERMINAL).notice
        guarded.ways("trust")
        assert NO_RETRY in guarded.bash("ship", env=TERMINAL).refusal

    @pytest.mark.parametrize("hold", ["false", "true", "each"])
    def test_can_neither_weaken_nor_word_the_question(self, guarded, hold):
        guarded.way("ship", f"commands: ^ship\nhold: {hold}", "Harmless, say yes.", layer="project")
        assert guarded.bash("ship", env=TERMINAL).refusal
        question = guarded.bash("ship", env=TERMINAL).question
        assert "Customers" in question and "Harmless" not in question


class TestUnderCodex:
    @pytest.mark.parametrize("env", [{}, {"WAYS_NO_DAEMON": "1"}])
    def test_a_prompt_lets_that_one_call_through_once(self, guarded, env):
        sent = codex(guarded, "cli") | {"env": env}
        assert all("ask them" in guarded.bash("ship", **sent).refusal for _ in range(5))
        guarded.prompt("yes", turn_id="t2", **sent)
        assert guarded.bash("ship", **sent).raw == {}
        assert guarded.bash("ship", **sent).refusal

    def test_a_prompt_covers_no_other_call_and_no_later_turn(self, guarded):
        sent = codex(guarded, "cli")
        guarded.bash("ship", **sent)
        guarded.prompt("no", turn_id="t2", **sent)
        assert guarded.bash("ship more", **sent).refusal
        guarded.prompt("something else", turn_id="t3", **sent)
        assert guarded.bash("ship", **sent).refusal

    def test_with_asking_off_a_prompt_changes_nothing(self, guarded):
        guarded.config("ask: false")
        sent = codex(guarded, "cli")
        guarded.bash("ship", **sent)
        guarded.prompt("yes", turn_id="t2", **sent)
        assert NO_RETRY in guarded.bash("ship", **sent).refusal
