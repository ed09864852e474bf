import pytest

from tests import canaries


@pytest.mark.parametrize("env", [{}, {"WAYS_NO_DAEMON": "1"}], ids=["daemon", "alone"])
def test_no_text_of_a_call_is_on_disk_after_any_event(box, env):
    for name, text in canaries.ways().items():
        box.write(box.roots["personal"].parent / name, text)
    exports = box.write(box.root / "exports", f"export EXPORTED={canaries.VARIABLE}")
    env = env | {"CLAUDE_ENV_FILE": str(exports), "TMPDIR": str(box.runtime)}
    events = [
        lambda: box.prompt(canaries.TYPED, env=env),
        lambda: box.prompt(canaries.PROMPT, env=env),
        lambda: box.bash(canaries.CALL, env=env),
        lambda: box.bash(canaries.CALL, env=env),
        lambda: box.bash(canaries.CALL, event="PostToolUse", tool_response=canaries.OUTPUT, env=env),
        lambda: box.send("Stop", env=env),
    ]
    said = ""
    for event in events:
        said += str(event().raw)
        assert canaries.found_under(box.root) == ["exports"]
    assert all(text in said for text in (canaries.PROMPT, canaries.COMMAND, canaries.VARIABLE, "Late."))


def test_a_macro_that_waited_is_not_told_of_another_call(box):
    for name in "ab":
        box.way(name, "commands: ^zork\nmacro: append", "word " * 1900, macro='echo "[$WAYS_COMMAND]"')
    alone = {"WAYS_NO_DAEMON": "1"}
    assert box.bash("zork", env=alone).context.endswith("[zork]")
    assert box.bash("ls", env=alone).context.endswith("[]")


def test_what_an_earlier_release_kept_is_removed_at_a_sessions_start(box):
    left = box.write(box.runtime / "claude-sessions/.ways-output/old/file", "text")
    box.start(env={"WAYS_NO_DAEMON": "1"})
    assert not left.exists()
