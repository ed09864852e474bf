"""Codex has no dialog for a hook, so the model asks, and the person's next prompt is the answer."""

from tests.real_codex.harness import bash

TOUCH = bash("touch made")


def test_a_call_stays_refused_until_the_person_has_written_again(codex):
    codex.way("grave", "commands: ^touch\nhold: ask", "It cannot be taken back.")
    made, existed = codex.project / "made", []
    prompts = ["go", lambda _: existed.append(made.exists()), "yes"]
    run = codex.run(prompts, [TOUCH, TOUCH, TOUCH, "May I?", TOUCH, "done"])
    assert run.first_seen("ask them, and end your turn") == 1
    assert existed == [False] and made.exists()


def test_a_turn_that_a_hook_prolongs_is_no_answer(codex):
    codex.way("grave", "commands: ^touch\nhold: ask", "It cannot be taken back.")
    codex.way("last", "pattern: zork\nat: stop", "ONE-MORE-THING")
    run = codex.run("zork", [TOUCH, "May I?", TOUCH, "done"])
    assert run.first_seen("ONE-MORE-THING") == 2 and not (codex.project / "made").exists()
