"""What excuses a rule about the finished turn, and `reply:`."""

import pytest

from tests.real_client.harness import bash, tool

TESTS = "globs: src/**\nat: stop\nunless:\n  commands: ^pytest"
EXCUSING = [
    "pytest",
    "cd api && uv run pytest -q 2>&1 && git status",
    "(cd api && pytest)",
    "set -o pipefail; pytest | tail",
    "pytest || exit 1",
    "set -euo pipefail\npytest 2>&1 | tail\necho ok",
    "sed -i s/a/b/ src/a.py; pytest",
    "pytest && cat src/a.py",
    "bash -c 'cd api && pytest'",
]
NOT_EXCUSING = [
    "pytest --version",
    "pytest --help",
    "pytest -h",
    "pytest | tail",
    "pytest || true",
    "pytest || exit 0",
    "pytest; echo done",
    "set -e; pytest && echo ok; echo done",
    "set -e; set +e; pytest; echo done",
    "set -e; pytest & wait",
    "set -e; bash -c 'pytest; echo done'",
    "bash -c 'set -e'; pytest; echo done",
    "bash -c 'pytest || exit 0'",
    "bash -c pytest | tail",
    "true || pytest",
    "! pytest",
    "pytest &",
    "echo $(pytest)",
    "if pytest; then echo ok; fi",
    "pytest && sed -i s/a/b/ src/a.py",
]


def run(box, command, event="PostToolUse", **fields):
    box.bash(command)
    box.bash(command, event=event, **fields)


def test_only_a_command_known_to_have_done_its_work_excuses(box):
    box.way("x", TESTS)
    excusing = []
    for command in EXCUSING + NOT_EXCUSING:
        box.edit("src/a.py")
        run(box, command)
        if not box.send("Stop").context:
            excusing.append(command)
    assert excusing == EXCUSING
    assert box.json("stats")["turns"] == {"x": {"met": len(EXCUSING), "reminded": len(NOT_EXCUSING)}}


@pytest.mark.parametrize(
    "result", [{"event": "PostToolUseFailure"}, {"tool_response": {"backgroundTaskId": "b1"}}]
)
def test_a_command_that_failed_or_still_runs_does_not_excuse(box, result):
    box.way("x", TESTS)
    run(box, "echo x > src/a.py && pytest", **result)
    assert box.send("Stop").ids == ["x"]


@pytest.mark.parametrize(("failing", "owed"), [("cd api && pytest", ["x"]), ("pytest && git push", [])])
def test_a_later_run_that_fails_takes_the_excuse_back(box, failing, owed):
    box.way("x", TESTS)
    box.edit("src/a.py")
    run(box, "pytest tests/test_one.py")
    run(box, failing, event="PostToolUseFailure")
    assert box.send("Stop").ids == owed


@pytest.mark.parametrize(
    ("command", "owed"), [("make -n test", ["x"]), ("make test", []), ("pytest -n 4", [])]
)
def test_an_option_is_a_dry_run_only_for_the_programs_that_mean_it_so(box, command, owed):
    box.way("x", "globs: src/**\nat: stop\nunless:\n  commands: ^(make|pytest)")
    box.edit("src/a.py")
    run(box, command)
    assert box.send("Stop").ids == owed


def test_match_says_whether_a_command_would_meet_the_rule(box):
    box.way("x", TESTS)
    assert "meets the rule" in box.ways("match", "--command", "pytest -q", "--way", "x").stdout
    assert "meets the rule" not in box.ways("match", "--command", "pytest | tail", "--way", "x").stdout


def test_a_command_must_follow_the_last_change_and_a_read_is_none(box):
    box.way("x", TESTS)
    box.edit("src/a.py")
    run(box, "pytest")
    box.read("src/a.py")
    assert box.send("Stop").raw == {}
    run(box, "pytest")
    box.edit("src/a.py")
    assert box.send("Stop").ids == ["x"]


def test_a_tool_excuses_as_a_command_does(box):
    box.way("x", "globs: src/**\nat: stop\nunless:\n  tool_name: run_tests")
    box.tool("mcp__ci__run_tests", {}, event="PostToolUse")
    for event, is_owed in (("PreToolUse", True), ("PostToolUseFailure", True), ("PostToolUse", False)):
        box.edit("src/a.py")
        box.tool("mcp__ci__run_tests", {}, event=event)
        assert bool(box.send("Stop").context) == is_owed, event


def test_another_packages_tests_do_not_meet_a_nested_rule(box):
    box.git("init")
    box.write("api/.claude/ways/x.md", f"---\n{TESTS}\n---\nBody.\n")
    box.write("web/a.py", "")
    for command, is_owed in (("cd web && pytest", True), ("cd api && pytest", False), ("pytest api", False)):
        box.edit("api/src/a.py")
        run(box, command)
        assert bool(box.send("Stop").context) == is_owed, command


def test_another_files_change_excuses_in_either_order_within_its_turn(box):
    box.way("x", "globs: api.yaml\nat: stop\nunless:\n  globs: CHANGELOG.md")
    for names in (["api.yaml", "CHANGELOG.md", "api.yaml"], ["CHANGELOG.md", "api.yaml"]):
        for name in names:
            box.edit(name)
        assert box.send("Stop").raw == {}
    box.edit("CHANGELOG.md")
    box.prompt("interrupting")
    box.edit("api.yaml")
    box.read("CHANGELOG.md")
    assert box.send("Stop").ids == ["x"]


def test_reply_sees_the_last_message_and_cannot_loop(box):
    box.way("x", "reply: tests pass\nunless:\n  commands: ^pytest")
    claim = {"last_assistant_message": "All tests pass."}
    assert box.prompt("tests pass?").raw == box.send("Stop", last_assistant_message="No.").raw == {}
    run(box, "pytest")
    assert box.send("Stop", **claim).raw == {}
    assert box.send("Stop", **claim).ids == ["x"]
    assert box.send("Stop", stop_hook_active=True, **claim).raw == {}


def test_a_rule_holds_in_each_turn_of_a_real_session(client):
    client.settings(permissions={"allow": ["Bash", "Write"]})
    client.way("look", "globs: '*.sql'\nreply: trust me\nunless:\n  commands: ^ls", "Look.\nWHOLE-RULE")
    a, b = (tool("Write", file_path=str(client.project / name), content="x") for name in ("a.sql", "b.sql"))
    script = [a, bash("ls absent"), "done", "sorry", b, bash("ls"), "done", "Trust me.", "sorry"]
    run = client.run(["one", "two", "three"], script)
    assert (run.first_seen("WHOLE-RULE"), run.first_seen("applies again"), len(run.lane())) == (3, 8, 9)
