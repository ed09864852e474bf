"""Bundled checks run in the daemon, which every session shares."""

import os
import time


def once_it_is_read(pipe, hook):
    while hook.poll() is None:
        try:
            return open(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "w")
        except OSError:
            time.sleep(0.01)
    raise AssertionError("the check ended without reading it")


def test_a_slow_check_delays_no_other_session(box):
    box.config("journal: false")
    box.way("files", "precheck: discard")
    for name in ("stuck", "sound"):
        box.git("init", box.write(f"{name}/notes.md", "draft").parent)
    assert "notes.md" in box.bash("git -C sound clean -f", session_id="first").refusal
    daemon = box.daemon_pid()
    assert daemon
    os.mkfifo(pipe := box.root / "pipe")
    box.git("-C", "stuck", "config", "include.path", str(pipe))

    slow = box.spawn(
        box.payload("PreToolUse", tool_name="Bash", tool_input={"command": "git -C stuck clean -f"})
    )
    with once_it_is_read(pipe, slow):  # the check's git waits for as long as this is open
        assert "notes.md" in box.bash("git -C sound clean -f", session_id="other").refusal
        assert slow.poll() is None
        assert "ran out of time" in box.finish(slow).text
    assert box.daemon_pid() == daemon
