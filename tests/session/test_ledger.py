"""Random sessions against a simple model: each way exactly once, and no danger passes unheld."""

import json
import os
import random
from itertools import count

import pytest

from tests.box import Answer
from tests.transcript import Conversation
from ways.base.process import Result
from ways.engine import pipeline
from ways.engine.request import Request
from ways.session import claims
from ways.session.findings import MOST_HOLDS_IN_A_ROW
from ways.session.store import Store

NAMES = [f"w{number}" for number in range(6)]
HOLDING = NAMES[:2]


class Killed(Exception):
    """The hook died, and the person stopped the call."""


class Session:
    """The model: the context is a list of texts, and the disk a set of files that `wipe` would lose."""

    def __init__(self, box, rng):
        self.box, self.rng, self.numbers = box, rng, count()
        self.stores = [Store(resident=True), Store()]
        self.context, self.turns = [], []
        self.matched, self.unsaved = set(), set()
        self.holds_in_a_row = 0
        self.kills = 0.0
        box.send = self._hook
        self.talk = Conversation(box)

    def _hook(self, event, **fields):
        body = json.dumps(self.box.payload(event, **fields)).encode()
        token = f"{os.getpid()}-{next(self.numbers)}"
        request = Request("hook", token, {}, body, self.rng.choice(self.stores), self._run)
        answer = Answer(json.loads(pipeline.hook(request) or "{}"))
        is_killed = event == "PreToolUse" and self.rng.random() < self.kills
        request.finish(sent=not is_killed)
        if is_killed:
            raise Killed
        assert not answer.notice
        self.context.append(answer.context)
        return answer

    def _run(self, jobs):
        stakes = "".join(f"stake: {name}\n" for name in self.unsaved)
        return [Result(0, " ".join(f"<{name}>" for name in sorted(self.unsaved)), stakes)] * len(jobs)

    def times_given(self, name):
        return "".join(self.context).count(f"[way: {name}]")

    def prompt(self):
        self.turns.append((self.talk.last, len(self.context), set(self.matched)))
        names = self.rng.sample(NAMES, self.rng.randint(0, 2))
        self.matched.update(names)
        self.holds_in_a_row = 0
        self.talk.prompt(" ".join(["please", *names]))
        self.talk.stop()

    def call(self):
        name = self.rng.choice(NAMES)
        was_read = self.times_given(name)
        self.holds_in_a_row = 0
        answer = self.talk.bash(name)
        self.matched.add(name)
        assert bool(answer.refusal) == (name in HOLDING and not was_read)

    def work(self):
        self.unsaved.add(f"file{next(self.numbers)}")

    def wipe(self):
        untold = [name for name in self.unsaved if f"<{name}>" not in "".join(self.context)]
        is_held = bool(self.talk.bash("wipe").refusal)
        assert is_held == (bool(untold) and self.holds_in_a_row < MOST_HOLDS_IN_A_ROW)
        self.holds_in_a_row = self.holds_in_a_row + 1 if is_held else 0
        if not is_held:
            self.unsaved.clear()

    def rewind(self):
        if self.turns:
            self.settle()
            at = self.rng.randrange(len(self.turns))
            row, length, self.matched = self.turns[at]
            del self.turns[at:], self.context[length:]
            self.talk.rewind_to(row)
            self.prompt()

    def compact(self):
        self.settle()
        self.context, self.turns, self.matched = [], [], set()
        self.box.start("compact")

    def settle(self):
        """What waits for room comes with later calls."""
        kills, self.kills, self.holds_in_a_row = self.kills, 0.0, 0
        while self.talk.bash("true").context:
            pass
        self.kills = kills
        assert all(self.times_given(name) for name in self.matched)


@pytest.mark.parametrize("seed", range(12))
def test_each_way_comes_once_and_no_danger_passes_unheld(box, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(claims, "MOST_TRIES", 1_000)
    box.config("budget: 10000000")
    for name in NAMES:
        frontmatter = f"pattern: {name}\ncommands: {name}\nhold: {name in HOLDING}"
        box.way(name, frontmatter, "x " * rng.choice([5, 3_000]))
    box.write(box.way("wiping", "commands: wipe").with_name("precheck.sh"), "")
    session = Session(box, rng)
    session.kills = 0.15
    steps = {"prompt": 3, "call": 5, "work": 3, "wipe": 5, "rewind": 1, "compact": 0.5}
    for step in ["prompt", *rng.choices(list(steps), list(steps.values()), k=120)]:
        if step == "prompt":
            session.settle()
        try:
            getattr(session, step)()
        except Killed:
            session.holds_in_a_row = 0
        assert all(session.times_given(name) <= 1 for name in [*NAMES, "wiping"])
    session.settle()
