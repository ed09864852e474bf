"""What `stats`, `session` and `doctor` say came of holds and scripts."""

import pytest

NONE = {"held": 1, "retried": 0, "changed": 0, "asked": 0, "dropped": 0}


def held(box, command, **fields):
    assert box.bash(command, **fields).refusal
    box.send("PostToolBatch")


@pytest.mark.parametrize(
    ("then", "outcome"), [("make ship", "retried"), ("make ship DRY=1", "changed"), ("ls", "dropped")]
)
def test_a_hold_has_one_outcome(box, then, outcome):
    box.way("x", "commands: make ship\nhold: true")
    held(box, "make ship")
    box.bash(then)
    box.prompt("again")
    box.bash("make ship")
    assert box.json("stats")["holds"] == box.json("session")["holds"] == {"x": NONE | {outcome: 1}}
    assert "RETRIED" in box.ways("stats").stdout and "RETRIED" in box.ways("session").stdout


def test_a_retry_that_is_put_to_the_person_counts_as_asked(box):
    box.way("x", "commands: make ship\nhold: ask")
    attended = {"CLAUDE_CODE_ENTRYPOINT": "cli"}
    held(box, "make ship", env=attended)
    assert box.bash("make ship", env=attended).question
    assert box.json("stats")["holds"] == {"x": NONE | {"asked": 1}}


def test_the_same_command_after_the_finding_was_put_right_counts_as_changed(box):
    way = box.way("x", "commands: make ship")
    box.write(way.with_name("precheck.sh"), "test -e ready || echo Not ready")
    held(box, "make ship")
    box.write("ready", "")
    assert not box.bash("make ship").refusal
    assert box.json("stats")["holds"] == {"x": NONE | {"changed": 1}}


def test_a_script_that_keeps_failing_is_on_record_until_it_works(box):
    script = box.way("x", "commands: make ship").with_name("precheck.sh")
    box.write(script, "exit 3")
    for session in "abc":
        box.bash("make ship", session_id=session)
    assert "precheck.sh failed on its last 3 runs" in box.ways("doctor", check=False).stdout
    assert "x precheck" in box.ways("session").stdout
    box.write(script, "true")
    box.bash("make ship")
    counts = {"runs": 4, "failed": 3, "failed_in_a_row": 0, "untrusted": 0}
    assert box.json("stats")["scripts"] == {"x": {"precheck": counts}}


def test_untrusted_scripts_are_counted_and_a_quiet_guard_is_not_called_idle(box):
    box.way("x", "commands: make\nmacro: append", layer="project", macro="echo hi", postcheck="true")
    box.way("guard", "commands: never\nhold: true")
    box.way("idle", "commands: never")
    box.bash("make", event="PostToolUse")
    box.bash("make")
    stats = box.json("stats")
    assert {kind: counts["untrusted"] for kind, counts in stats["scripts"]["x"].items()} == {
        "macro": 1,
        "postcheck": 1,
    }
    assert stats["never"] == ["idle"]


def test_a_postcheck_that_crashes_leaves_a_trace_and_one_that_says_no_does_not(box):
    box.way("crash", "description: One", postcheck='set -u; echo "$UNSET"')
    box.way("no", "description: Two", postcheck="exit 2")
    answer = box.bash("make", event="PostToolUse")
    assert not answer.ids and "crash/postcheck.sh failed with exit code 1" in answer.notice
    scripts = box.json("stats")["scripts"]
    assert {way: kinds["postcheck"]["failed"] for way, kinds in scripts.items()} == {"crash": 1, "no": 0}


def test_a_precheck_that_lacks_a_program_has_not_found_nothing(box):
    script = box.way("x", "commands: make").with_name("precheck.sh")
    box.write(script, 'found=$(no-such-program)\nif [ -n "$found" ]; then echo "$found"; fi\n')
    answer = box.bash("make")
    assert "could not finish" in answer.context and "no-such-program: command not found" in answer.notice
    assert "found nothing" not in box.ways("show", "way", "x", "--command", "make").stderr
    box.write(script, "true")
    assert "ran, and found nothing" in box.ways("show", "way", "x", "--command", "make").stderr
