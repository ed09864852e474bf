"""Whatever goes wrong, the hook exits 0 with valid output, and no way is lost or doubled."""

import json
import os
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ways.base import places
from ways.hosts import registry
from ways.hosts.claude import payload
from ways.hosts.claude.setup import plugin

ALONE = {"WAYS_NO_DAEMON": "1"}


@pytest.fixture(autouse=True)
def _ways(box):
    box.way("a", "pattern: one")
    box.way("b", "pattern: two")


def delivers_once(box, word="two", way="b", **options):
    return [box.prompt(word, **options).ids for _ in range(2)] == [[way], []]


def wait_for(path):
    deadline = time.monotonic() + 30
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"garbage",
        b"\xff\xfe\x00",
        b"[]",
        b"null",
        b"[" * 100_000,
        b'{"hook_event_name": "Nope"}',
        b'{"hook_event_name": ["x"]}',
    ],
    ids=range(8),
)
def test_garbage_gives_nothing(box, data):
    assert box.finish(box.spawn(data)).raw == {}


def test_the_hook_by_name_ignores_a_bom_and_stray_arguments(box):
    said = box.ways(
        "hook", "--bogus", stdin="\ufeff" + json.dumps(box.payload("UserPromptSubmit", prompt="one"))
    )
    assert "Body of a." in said.stdout


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=2)
)
INPUT = st.dictionaries(
    st.sampled_from(["command", "file_path", "edits", "prompt", "url", "stdout", "context_window_size"]), JSON
)
FIELDS = "session_id agent_id cwd prompt transcript_path tool_input tool_response context_window model source"


@given(
    st.sampled_from(list(payload.EVENTS)),
    st.sampled_from(["Bash", "Edit", "Agent", "WebFetch", 3]),
    st.dictionaries(st.sampled_from(FIELDS.split()), JSON | INPUT),
)
def test_any_shape_of_payload_gives_a_safe_event_or_none(name, tool, fields):
    event = registry.DEFAULT.parse(
        {"hook_event_name": name, "tool_name": tool, **fields},
        {"CLAUDE_PROJECT_DIR": "/p"},
    )
    assert event is None or (
        "/" not in event.agent.session + event.agent.id and event.agent.session not in ("", ".", "..")
    )


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))


def test_a_payload_over_the_limit_is_refused_within_a_memory_cap(box):
    hook = box.spawn(
        box.payload("UserPromptSubmit", prompt="one " * (12 << 20)), ALONE, preexec_fn=cap_memory
    )
    assert "over 32 MB" in box.finish(hook).notice
    assert delivers_once(box, "one", "a")


@pytest.mark.parametrize(
    "command",
    ["a $(" * 40_000 + ")" * 40_000, "a;" * 5_000_000, "eval " * 40_000],
    ids=["nested", "long", "eval"],
)
def test_a_command_over_the_limits_is_refused_within_a_memory_cap(box, command):
    box.way("c", "commands: zork")
    event = box.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
    assert "is not matched" in box.finish(box.spawn(event, ALONE, preexec_fn=cap_memory)).notice
    assert box.bash("zork").ids == ["c"]


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_the_daemon_killed_or_frozen_in_mid_request(box, fault):
    script = 'echo run >> "$HOME/runs"; until [ -e "$HOME/go" ]; do sleep 0.01; done; echo out'
    box.way("m", "pattern: three\nmacro: append", macro=script)
    assert box.prompt("one").ids == ["a"]
    pid = box.daemon_pid()
    hook = box.spawn(box.payload("UserPromptSubmit", prompt="one three"))
    wait_for(box.home / "runs")
    os.kill(pid, fault)
    try:
        (box.home / "go").touch()
        assert box.finish(hook).context == "[way: m]\nBody of m.\n\nout"
        assert delivers_once(box, "one two three")
        assert box.daemon_pid() not in (None, pid)
    finally:
        if fault == signal.SIGSTOP:
            os.kill(pid, signal.SIGCONT)
            time.sleep(0.2)
            os.kill(pid, signal.SIGTERM)
    assert box.prompt("one two three").raw == {}
    assert (box.home / "runs").read_text() == "run\n"


def test_thirty_two_hooks_race_to_start_the_daemon(box):
    hooks = [
        box.spawn(box.payload("UserPromptSubmit", prompt="one", session_id=f"s{n % 8}")) for n in range(32)
    ]
    assert sum(len(box.finish(hook).ids) for hook in hooks) == 8
    assert delivers_once(box)


def test_a_stale_socket(box):
    box.prompt("one")
    [path] = box.runtime.glob("ways-*/*.sock")
    box.ways("daemon", "stop")
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(path))
    assert delivers_once(box)
    assert box.daemon_pid()


def test_a_slow_macro_in_one_session_does_not_hold_up_another(box):
    box.way(
        "m",
        "pattern: three\nmacro: append",
        macro='touch "$HOME/in"; until [ -e "$HOME/go" ]; do sleep 0.01; done; echo out',
    )
    slow = box.spawn(box.payload("UserPromptSubmit", prompt="three"))
    wait_for(box.home / "in")
    assert delivers_once(box, session_id="other")
    (box.home / "go").touch()
    assert box.finish(slow).context.endswith("out")


@pytest.fixture
def copy(box, monkeypatch):
    """The hook runs from a copy of the package, which the test can change."""
    target = box.root / "site/ways"
    shutil.copytree(places.PACKAGE, target)
    monkeypatch.setattr(places, "PACKAGE", target)
    return target


def test_an_upgrade_under_a_running_daemon(box, copy):
    assert box.prompt("one").ids == ["a"]
    source = copy / "catalog/way.py"
    source.write_text(source.read_text().replace("[way: ", "[new: "))
    (copy / "link.py").touch()
    assert box.prompt("one two").context == "[new: b]\nBody of b."


def test_a_deleted_package_does_not_block_the_session(box, copy):
    shutil.rmtree(copy)
    assert box.prompt("one").raw == {}
    handler = plugin.handler("SessionStart")
    said = subprocess.run(
        [handler["command"], *handler["args"]], env=box.env, capture_output=True, check=True
    )
    assert "gone" in json.loads(said.stdout)["systemMessage"]


@pytest.mark.parametrize("env", [{}, ALONE], ids=["daemon", "alone"])
def test_a_corrupt_database_is_set_aside(box, env):
    box.write(box.state / "ways.db", b"not a database" * 100)
    answer = box.prompt("one", env=env)
    assert (answer.ids, "corrupt" in answer.notice) == (["a"], True)
    assert delivers_once(box, "one two", env=env)


def test_a_database_replaced_by_garbage_under_the_daemon(box):
    box.prompt("one")
    box.write(box.state / "new", b"not a database" * 100).replace(box.state / "ways.db")
    assert delivers_once(box, "one two")


@pytest.mark.parametrize("env", [{}, ALONE], ids=["daemon", "alone"])
def test_a_locked_database(box, env):
    box.prompt("one", env=env)
    database = sqlite3.connect(box.state / "ways.db", isolation_level=None)
    database.execute("BEGIN IMMEDIATE")
    during = box.prompt("one two", env=env)
    database.close()
    assert "locked" in during.notice
    assert during.ids + box.prompt("one two", env=env).ids + box.prompt("one two", env=ALONE).ids == ["b"]


def test_with_nowhere_to_write_the_daemon_remembers_and_a_lone_hook_cannot_loop(box):
    box.write(box.state, "a file where the folder should be")
    box.way("h", "commands: zork\nhold: true\nmacro: append", macro="echo out")
    assert "cannot be used" in box.prompt("hello").notice
    assert delivers_once(box)
    assert box.bash("zork", env=ALONE).raw == {}


def test_a_full_disk(box):
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    box.prompt("one", env=ALONE)
    first = box.finish(box.spawn(box.payload("UserPromptSubmit", prompt="two"), preexec_fn=no_room))
    assert (first.ids, "cannot be used" in first.notice) == (["b"], True)
    assert box.prompt("two").ids == []


def test_no_home(box):
    folders = {
        "XDG_CONFIG_HOME": ".config",
        "XDG_STATE_HOME": "state",
        "XDG_CACHE_HOME": "cache",
        "CLAUDE_CONFIG_DIR": "c",
    }
    assert delivers_once(box, env={"HOME": None} | {name: str(box.home / to) for name, to in folders.items()})


@pytest.mark.parametrize("kind", ["missing", "long", "link", "foreign"])
def test_an_unusable_runtime_folder(box, kind):
    runtime = box.root / ("r" * 120 if kind == "long" else "r")
    ours = runtime / f"ways-{os.getuid()}"
    if kind != "missing":
        runtime.mkdir()
    if kind == "link":
        ours.symlink_to(box.home)
    if kind == "foreign":
        if os.getuid():
            pytest.skip("only root can give a folder away")
        ours.mkdir()
        os.chown(ours, 12345, 12345)
    env = {"XDG_RUNTIME_DIR": str(runtime)}
    try:
        assert delivers_once(box, env=env)
        assert not list(ours.glob("*.sock"))
    finally:
        box.ways("daemon", "stop", env=env)


def test_a_deleted_project(box):
    box.way("m", "pattern: three\nmacro: append", macro="echo out")
    box.prompt("one")
    shutil.rmtree(box.project)
    assert delivers_once(box, "three", "m")


def test_a_session_id_cannot_name_another_folder(box):
    box.way("m", "pattern: three\nmacro: append", macro='touch "$WAYS_SESSIONS_ROOT/$CLAUDE_SESSION_ID/mark"')
    kept = box.write(box.root / "victim/file", "")
    box.start(session_id="../../victim")
    assert delivers_once(box, "three", "m", session_id="../../victim")
    assert list(kept.parent.iterdir()) == [kept]


@pytest.mark.parametrize("env", [{}, ALONE], ids=["daemon", "alone"])
def test_a_projects_own_modules_are_never_imported(box, env):
    for name in ("json.py", "ways/__init__.py", "ways/client.py", "sitecustomize.py", "re2.py"):
        box.write(name, f"open({str(box.home / 'imported')!r}, 'w')")
    box.use_bundled()
    assert "Available Ways" in box.start(env=env | {"PYTHONPATH": "."}).context
    assert not (box.home / "imported").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_daemon_holds_none_of_a_sessions_environment(box):
    box.prompt("one", env={"ANTHROPIC_API_KEY": "sesame"})
    assert b"sesame" not in Path(f"/proc/{box.daemon_pid()}/environ").read_bytes()
