"""Codex's payloads through the hook, with no client. tests/real_codex has the rest."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ways.hosts import registry
from ways.hosts.codex import payload

MOVE = """*** Begin Patch
*** Update File: a b/old.py
*** Move to: new.py
@@ def f():
 *** Add File: only-context.txt
-gone
+kept
++plus
*** Delete File: /etc/../tmp/x
  *** Add File: ../naïve.md
+*** Add File: only-text.txt
*** End Patch
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_file_of_a_patch_is_an_edit_with_its_own_new_lines(line_end):
    files, _ = payload.read_patch(MOVE.replace("\n", line_end), Path("/p/src"))
    assert {file.path: file.content for file in files} == {
        "/p/src/a b/old.py": "",
        "/p/src/new.py": "kept\n+plus",
        "/tmp/x": "",
        "/p/naïve.md": "*** Add File: only-text.txt",
    }
    assert all(file.writes for file in files)


def test_a_session_with_no_transcript_is_known_as_codexs(box):
    box.way("sql", "globs: '*.sql'")
    call = {"command": "*** Begin Patch\n*** Add File: a.sql\n+x\n*** End Patch"}
    assert box.tool("apply_patch", call, transcript_path=None).ids == ["sql"]


def test_an_editors_context_is_not_matched(box):
    box.way("zebra", "pattern: zebra")
    box.way("tabs", "pattern: giraffe")
    prompt = (
        "# Context from my IDE setup:\n\n## Open tabs:\n- giraffe.py\n\n## My request for Codex:\na zebra"
    )
    assert box.prompt(prompt, transcript_path=None).ids == ["zebra"]


def test_a_way_that_codex_never_recorded_comes_again_after_the_turn(box):
    box.way("date", "commands: ^date")
    rollout = box.write(box.home / "rollout-a.jsonl", '{"type": "turn_context", "payload": {}}\n')
    assert box.bash("date", transcript_path=str(rollout)).ids == ["date"]
    assert box.bash("date", transcript_path=str(rollout)).ids == []
    with rollout.open("a") as file:
        print(json.dumps({"type": "event_msg", "payload": {"type": "task_complete"}}), file=file)
    assert box.bash("date", transcript_path=str(rollout)).ids == ["date"]


@pytest.mark.parametrize(
    ("version", "source", "is_told"),
    [
        ("0.165.0", "startup", True),
        ("0.168.0", "startup", False),
        (7, "startup", False),
        ("0.165.0", "resume", False),
    ],
)
def test_a_new_thread_names_a_codex_that_is_too_old(box, version, source, is_told):
    header = {"type": "session_meta", "payload": {"cli_version": version}}
    rollout = box.write(box.home / "rollout-a.jsonl", json.dumps(header) + "\n")
    assert ("is too old" in box.start(source, transcript_path=str(rollout)).notice) == is_told


FIELDS = ["session_id", "agent_id", "cwd", "turn_id", "prompt", "source", "tool_input", "tool_response"]
VALUES = (
    st.none() | st.integers() | st.text() | st.dictionaries(st.sampled_from(["command", "path"]), st.text())
)


@given(
    st.sampled_from(list(payload.EVENTS)),
    st.sampled_from(["Bash", "apply_patch", "view_image", 3]),
    st.dictionaries(st.sampled_from(FIELDS), VALUES),
)
def test_any_shape_of_payload_gives_a_safe_event_or_none(name, tool, fields):
    sent = {"hook_event_name": name, "tool_name": tool, "transcript_path": None, "cwd": "/p", **fields}
    event = registry.of_payload(sent).parse(sent, {})
    assert event is None or "/" not in event.agent.session + event.agent.id
