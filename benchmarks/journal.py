"""What the journal adds to a call. A user who has it on and one who has it off take turns."""

import itertools
import json
import shutil
import statistics
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks import in_client
from benchmarks.rig import Rig
from tests.box import Box
from tests.real_client.fixture import Client
from tests.real_client.harness import bash, tool

TREES = ((5_000, 5), (5_000, 5_000), (100_000, 5), (100_000, 5_000))  # tracked and untracked files
SETUPS = ("off", "off again", "on")  # the second shows how far equal setups differ
COMMIT = "git -c user.name=Test -c user.email=test@example.com commit -q"
THINKING = 0.5  # seconds between the calls of a busy session


def measure_journal(rig: Rig) -> None:
    """Both hook events of a call, without the time of the call itself."""
    for tree in TREES:
        _grow(rig.project, rig.env, *tree)
        with ExitStack() as stack:
            users = {name: _user(stack, rig, name) for name in SETUPS}
            samples: in_client.Samples = defaultdict(lambda: defaultdict(list))
            for _, label, name in itertools.product(range(rig.runs), ("Bash", "Edit"), SETUPS):
                samples[label][name].append(_call(users[name], label))
                time.sleep(in_client.SETTLING)
            _report(tree, samples)
            print(
                f"    busy session, the whole daemon: {_share_of_a_core(users['on']):.1%} of a core",
                flush=True,
            )


def _grow(project: Path, env: dict[str, str], tracked: int, untracked: int) -> None:
    shutil.rmtree(project / "drafts", ignore_errors=True)
    _write_files(project / "src", tracked)
    (project / "notes.txt").write_text("0")
    script = f"git init -q && git add -A && {COMMIT} --allow-empty -m Files"
    subprocess.run(
        ["sh", "-c", script.replace("git ", "git -c gc.auto=0 ")], cwd=project, env=env, check=True
    )
    _write_files(project / "drafts", untracked)


def _write_files(top: Path, count: int) -> None:
    for number in range(count):
        path = top / f"{number // 1000}/{number // 20}/{number}.py"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{top.name} = {number if top.name == 'drafts' else number % 20}\n" * 40)


def _switch(name: str) -> str:
    return f"journal: {str(name == 'on').lower()}\n"


def _user(stack: ExitStack, rig: Rig, name: str) -> Box:
    user = stack.enter_context(Box())
    user.project = rig.project
    user.use_bundled()
    user.config(_switch(name))
    user.start()
    user.prompt("go on")
    _until_idle(user.daemon_pid())
    return user


def _cpu_seconds(pid: int) -> float:
    """With that of the gits which it has run."""
    return sum(psutil.Process(pid).cpu_times()[:4])


def _until_idle(pid: int) -> None:
    before = -1.0
    while before != (before := _cpu_seconds(pid)) or psutil.Process(pid).children():
        time.sleep(1)


def _call(user: Box, label: str, command: str = "") -> float:
    path, call = user.project / "notes.txt", {"tool_use_id": f"toolu_{time.time_ns()}"}
    edit = {"file_path": str(path), "new_string": str(time.time())}
    given = edit if label == "Edit" else {"command": command or "date >> notes.txt"}
    started = time.perf_counter()
    user.tool(label, given, **call)
    seconds = time.perf_counter() - started
    subprocess.run(["sh", "-c", given.get("command", "date >> notes.txt")], cwd=user.project, env=user.env)
    started = time.perf_counter()
    user.tool(label, given, "PostToolUse", tool_response={}, **call)
    return seconds + time.perf_counter() - started


def _share_of_a_core(user: Box) -> float:
    """Two calls a second, with a prompt and a commit for every twenty."""
    pid = user.daemon_pid()
    _until_idle(pid)
    used, started = _cpu_seconds(pid), time.monotonic()
    for number in range(40):
        if number % 20 == 0:
            _call(user, "Bash", f"{COMMIT} -m Notes notes.txt")
            user.prompt("go on")
        _call(user, ("Bash", "Edit")[number % 2])
        time.sleep(THINKING)
    return (_cpu_seconds(pid) - used) / (time.monotonic() - started)


def measure_journal_in_client(rig: Rig) -> None:
    """From the model's call to the request that brings its result, through the mod."""
    for tree in TREES:
        _grow(rig.project, rig.env, *tree)
        samples: in_client.Samples = defaultdict(lambda: defaultdict(list))
        with ExitStack() as stack:
            turns = in_client.Turns(SETUPS)
            threads = [threading.Thread(target=_player(stack, rig, name, turns, samples)) for name in SETUPS]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        _report(tree, samples)


def _player(
    stack: ExitStack, rig: Rig, name: str, turns: in_client.Turns, samples: in_client.Samples
) -> Callable[[], None]:
    client = stack.enter_context(Client())
    client.project = rig.project
    client.settings(permissions={"allow": ["Bash", "Read", "Edit"]})
    client.ways("install", "--no-model")
    stack.callback(client.ways, "daemon", "stop")
    client.config(_switch(name))
    client.run("go")
    _until_idle(json.loads(client.ways("daemon", "status", "--json"))["pid"])
    path = rig.project / f"notes {name}.txt"
    path.write_text("0")
    script = [("Read", tool("Read", file_path=str(path)))]
    for number in range(rig.runs):
        script.append(("Bash", bash("date >> notes.txt")))
        script.append(
            ("Edit", tool("Edit", file_path=str(path), old_string=str(number), new_string=str(number + 1)))
        )
    return lambda: in_client.time_calls(name, client, turns, samples, script)


def _report(tree: tuple[int, int], samples: in_client.Samples) -> None:
    print(f"  {tree[0]:,} tracked files, {tree[1]:,} untracked")
    for label in ("Bash", "Edit"):
        taken = {name: samples[label][name][in_client.WARM_UP :] for name in SETUPS}
        added = {
            name: statistics.median(one - off for one, off in zip(taken[name], taken["off"], strict=True))
            for name in SETUPS[1:]
        }
        cells = "".join(f"   {name} {seconds * 1000:+5.1f}" for name, seconds in added.items())
        print(f"    {label}: off {statistics.median(taken['off']) * 1000:5.1f} ms{cells}", flush=True)
