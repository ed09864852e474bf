"""The time that ways adds inside the real Claude Code, through the mod and through the command hooks.

One client for each setup runs at the same time, and they take turns, so that noise weighs on all alike.
"""

import itertools
import random
import shutil
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from benchmarks import catalog
from benchmarks.rig import Rig
from tests.real_client.fixture import Client
from tests.real_client.harness import bash, tool

SETUPS = ("none", "none again", "hooks", "mod")  # the second shows how far equal clients differ
CALLS, PROMPTS, LAUNCHES = 100, 60, 15
WARM_UP = 5
LAUNCH = "launch to first request"
SETTLING = 0.03  # seconds for a client to finish what it does after a request

Samples = dict[str, dict[str, list[float]]]  # by what was timed, then by setup


class Turns:
    """Lets one setup act at a time, in a fixed order."""

    def __init__(self, setups: tuple[str, ...] = SETUPS) -> None:
        self._setups = setups
        self._may_act = {name: threading.Semaphore(name == setups[0]) for name in setups}

    def wait(self, name: str) -> None:
        self._may_act[name].acquire()
        time.sleep(SETTLING)

    def pass_on(self, name: str) -> None:
        self._may_act[self._setups[(self._setups.index(name) + 1) % len(self._setups)]].release()


def measure_in_client(rig: Rig) -> None:
    samples: Samples = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        clients = {name: _prepared(stack, rig, name) for name in SETUPS}
        for play in (_calls, _prompts):
            turns = Turns()
            threads = [
                threading.Thread(target=play, args=(*pair, turns, samples)) for pair in clients.items()
            ]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        for _, (name, client) in itertools.product(range(WARM_UP + LAUNCHES), clients.items()):
            started = time.time()
            samples[LAUNCH][name].append(client.run("go").lane()[0].time - started)
        for name in ("hooks", "mod"):
            assert clients[name].transports() == {name}
    _report(samples)


def _prepared(stack: ExitStack, rig: Rig, name: str) -> Client:
    client = stack.enter_context(Client())
    client.settings(permissions={"allow": ["Bash", "Read", "Edit"]})
    client.write("project/notes.txt", "0")
    if name in ("hooks", "mod"):
        shutil.copytree(rig.roots["shipped"], client.home / ".claude/hooks/ways")
        shutil.copytree(rig.home / ".cache", client.home / ".cache")
        client.ways("install")
        stack.callback(client.ways, "daemon", "stop")
    if name == "hooks":
        shutil.rmtree(client.home / ".claude/skills/ways-fast")
    return client


def _call_script(client: Client) -> Iterator[tuple[str, dict]]:
    path = str(client.project / "notes.txt")
    for number in range(WARM_UP + CALLS):
        yield "Bash call", bash("true")
        yield "Read", tool("Read", file_path=path)
        yield "Edit", tool("Edit", file_path=path, old_string=str(number), new_string=str(number + 1))


def _calls(name: str, client: Client, turns: Turns, samples: Samples) -> None:
    time_calls(name, client, turns, samples, _call_script(client))


def time_calls(
    name: str, client: Client, turns: Turns, samples: Samples, script: Iterable[tuple[str, dict]]
) -> None:
    """From the model's call to the request that brings its result."""
    running: list[tuple[str, float]] = []

    def turn(label: str, response: dict | str):
        def respond(_: dict) -> dict | str:
            if running:
                earlier, started = running.pop()
                samples[earlier][name].append(client.api.requests[-1].time - started)
                turns.pass_on(name)
            if label:
                turns.wait(name)
                running.append((label, time.time()))
            return response

        return respond

    client.run("go", [*itertools.starmap(turn, script), turn("", "done")], timeout=1800)


def _prompts(name: str, client: Client, turns: Turns, samples: Samples) -> None:
    chance = random.Random(1)
    sent, ended = [], []

    def before() -> None:
        turns.wait(name)
        sent.append(time.time())

    def after() -> None:
        ended.append(time.time())
        turns.pass_on(name)

    steps = []
    for _ in range(WARM_UP + PROMPTS):
        steps += [before, catalog.phrase(catalog.PROMPTS, chance), after]
    requests = client.run(steps, timeout=1800).lane()
    samples["prompt"][name] = [request.time - at for request, at in zip(requests, sent, strict=True)]
    samples["prompt and end of turn"][name] = [end - at for end, at in zip(ended, sent, strict=True)]


def _report(samples: Samples) -> None:
    print(
        f"  {'ms':<26}{'with none':>10}" + "".join(f"{'+ ' + name:>14}" for name in SETUPS[1:]) + "   share"
    )
    for label, by_setup in samples.items():
        medians = {name: statistics.median(taken[WARM_UP:]) * 1000 for name, taken in by_setup.items()}
        added = {name: medians[name] - medians["none"] for name in SETUPS[1:]}
        cells = "".join(f"{value:14.1f}" for value in added.values())
        print(f"  {label:<26}{medians['none']:10.1f}{cells}{added['mod'] / added['hooks']:8.2f}")
        if label == LAUNCH:
            print(f"  launch with the mod, against no hook: {medians['mod'] / medians['none']:.2f} times")
