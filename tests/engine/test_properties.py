"""Never twice without cause, never lost: random sessions against a simple model."""

import json
import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.box import Answer
from tests.matching.catalogs import way_of
from ways.base.process import Result
from ways.catalog.trigger import Trigger
from ways.engine import packing, pipeline
from ways.engine.request import Request
from ways.hosts.answer import CAP, size
from ways.matching.match import Match
from ways.scripts.outputs import Output
from ways.session import claims
from ways.session.claims import Claim
from ways.session.store import Store

NAMES = [f"w{number}" for number in range(8)]
AGENTS = ["", "a", "b"]


@pytest.mark.parametrize("seed", range(8))
def test_each_matched_way_arrives_exactly_once_for_each_context(box, seed, monkeypatch):
    rng, tokens = random.Random(seed), count()
    box.config("budget: 10000000")
    monkeypatch.setattr(claims, "MOST_TRIES", 1_000)
    sizes = {name: rng.choice([10, 3000, 6000, 12_000]) for name in NAMES}

    def write(name):
        frontmatter = f"commands: {name}\nhold: {name < 'w2'}\nmacro: append"
        box.way(name, frontmatter, f"{next(tokens)} " + "x " * (sizes[name] // 2), macro="")

    for name in NAMES:
        write(name)
    stores = [Store(resident=True), Store(), Store()]

    def hook(agent, event, delivered=True, **fields):
        number = next(tokens)
        body = json.dumps(box.payload(event, agent_id=agent, **fields)).encode()
        run = lambda jobs: [Result(0, "y" * 500)] * len(jobs)  # noqa: E731
        request = Request("hook", f"{os.getpid()}-{number}", {}, body, stores[number % 3], run)
        answer = Answer(json.loads(pipeline.hook(request) or "{}"))
        request.finish(delivered)
        assert size(answer.context) <= CAP and not answer.notice
        return [(agent, name) for name in answer.ids] if delivered else []

    def call(agent, names, delivered=True):
        return hook(
            agent, "PreToolUse", delivered, tool_name="Bash", tool_input={"command": "; ".join(names)}
        )

    matched, arrived = set(), Counter()

    def settle():
        for agent in AGENTS:
            while more := call(agent, ["true"]):
                arrived.update(more)
        assert arrived == Counter(matched)

    with ThreadPoolExecutor(6) as pool:
        for _ in range(30):
            agent, step = rng.choice(AGENTS), rng.random()
            if step < 0.7:
                calls = [
                    (rng.choice(AGENTS), rng.sample(NAMES, 2), rng.random() > 0.2)
                    for _ in range(rng.randint(1, 6))
                ]
                matched |= {(who, name) for who, names, _ in calls for name in names}
                for answer in pool.map(lambda args: call(*args), calls):
                    arrived.update(answer)
            elif step < 0.8:
                arrived.update(hook(agent, "SessionStart", source="resume"))
            else:
                settle()
                if step < 0.9:
                    hook(agent, "SessionStart", source="compact")
                    matched = {pair for pair in matched if pair[0] != agent}
                else:
                    write(edited := rng.choice(NAMES))
                    matched = {pair for pair in matched if pair[1] != edited}
                arrived = Counter(matched)
        settle()


TEXTS = st.tuples(
    st.sampled_from(["x", "🙂", "word ", "line\n", "\n## 見出し\ntext\n"]), st.integers(1, 12_000)
).map(lambda pair: (pair[0] * (pair[1] // len(pair[0]) + 1)).strip())


@given(st.lists(st.tuples(TEXTS, st.just("") | TEXTS), min_size=1, max_size=6))
def test_an_answer_stays_under_the_cap_and_never_cuts_a_way_that_could_be_whole(texts):
    ways = [way_of(f"w{at}", "macro: append", body) for at, (body, _) in enumerate(texts)]
    outputs = {way.id: Output(output) for way, (_, output) in zip(ways, texts, strict=True)}
    pieces = packing.pack([Claim(Match(way, Trigger.PATTERN)) for way in ways], outputs)
    assert pieces[0].claim.way is ways[0]
    assert size(packing.join([piece.text for piece in pieces])) <= CAP
    for piece in pieces:
        way = piece.claim.way
        if size(way.body + outputs[way.id].text) < CAP - 20:
            assert way.body in piece.text and outputs[way.id].text in piece.text
        elif way.body not in piece.text:
            assert str(way.path) in piece.text


def test_an_oversized_way_ends_at_a_section():
    body = "\n".join(f"## Part {number}\n{'text ' * 600}END" for number in range(5))
    text = packing.render(way_of("x", ""), body, "", CAP)
    assert text.endswith("END\n\n(This way is too long to send whole. The rest is in /x.md)")
    assert text.count("## Part") == 3
