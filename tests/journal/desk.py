"""A repository in a box, and an agent whose commands really run there, between their two hook events."""

import itertools
import json
import shlex
import shutil
import subprocess
import time

import pytest

from tests.box import GITCONFIG, WAYS
from ways.journal.notes import CLOCK_LAG

KINDS = ("daemon", "unwatched", "alone")  # an unwatched daemon has no inotify, as on a Mac
_calls = itertools.count()


def unshare(*options):
    """The words that run a command with limits and mounts of its own."""
    words = ["unshare", *options]
    if not shutil.which("unshare") or subprocess.run([*words, "true"]).returncode:
        pytest.skip("no private namespace can be made here")
    return words


def start_unwatched_daemon(box):
    script = f"echo 0 >/proc/sys/user/max_inotify_instances && {shlex.quote(WAYS)} hook"
    words = [*unshare("--map-current-user", "--keep-caps"), "sh", "-c", script]
    event = json.dumps(box.payload("Stop", session_id="earlier"))
    subprocess.run(words, input=event, text=True, env=box.env, check=True)
    assert box.daemon_pid()


def desk_of_kind(box, kind):
    desk = Desk(box, {"WAYS_NO_DAEMON": "1"} if kind == "alone" else {})
    if kind == "unwatched":
        start_unwatched_daemon(box)
    return desk


def text(name, lines=6):
    return "".join(f"{name} line{number} of_{name}_{number}\n" for number in range(lines))


def _apart(send, *words, **fields):
    """A file's time cannot tell whether a save came just before an event or just after it."""
    time.sleep(2 * CLOCK_LAG)
    answer = send(*words, **fields)
    time.sleep(2 * CLOCK_LAG)
    return answer


class Desk:
    def __init__(self, box, env=None):
        self.box, self.env, self.project = box, env or {}, box.project
        box.write(box.home / ".gitconfig", GITCONFIG)
        (box.root / "offline/ways").symlink_to(WAYS)
        self.sh("git init -qb main")
        for name in ("a.txt", "b.txt", "src/c.py"):
            box.write(name, text(name[-5:]))
        box.write(".gitignore", ".env\nnode_modules/\ndist/\ndata/\n*.log\n")
        self.sh("git add -A && git commit -qm Start")

    def sh(self, command, cwd=None):
        """As the person."""
        done = subprocess.run(
            ["bash", "-c", command], cwd=cwd or self.project, env=self.box.env, capture_output=True, text=True
        )
        return done.stdout

    def prompt(self, **fields):
        return self.box.prompt("go on", env=self.env, **fields)

    def begin(self, command, **fields):
        """Returns the function that ends the call, and gives what came with its result."""
        call = {"tool_use_id": f"toolu_{next(_calls)}", "env": self.env, **fields}
        self.before = _apart(self.box.bash, command, **call)
        return lambda: _apart(self.box.bash, command, event="PostToolUse", tool_response={}, **call)

    def run(self, command, **fields):
        end = self.begin(command, **fields)
        assert not self.before.refusal, self.before.refusal
        self.sh(command, fields.get("cwd"))
        return end()

    def write(self, name, content, tool="Write", **fields):
        call = {"tool_use_id": f"toolu_{next(_calls)}", "env": self.env, **fields}
        given = {"file_path": str(self.project / name), "content": content}
        self.before = _apart(self.box.tool, tool, given, **call)
        self.box.write(name, content)
        return _apart(self.box.tool, tool, given, "PostToolUse", **call)

    def undo(self, *words, **options):
        return self.box.ways("undo", *words, **options)

    def read(self, name):
        return (self.project / name).read_text()

    def until(self, is_so):
        """For what a daemon does after it has answered."""
        deadline = time.monotonic() + 20
        while not is_so():
            assert time.monotonic() < deadline
            time.sleep(0.02)
