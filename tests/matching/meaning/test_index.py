import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from ways.base import places
from ways.base.layer import Layer
from ways.catalog.parse import Source, parse
from ways.catalog.trigger import Trigger
from ways.matching.match import Match
from ways.matching.meaning import index as indexes
from ways.matching.meaning import model, vectors, weights
from ways.matching.meaning.encoder import Encoder
from ways.matching.meaning.index import MeaningIndex

LOG = "".join(f"2026-03-01 09:{n % 60:02}:07 WARN pool-{n} lease {n * 13} expired\n" for n in range(20_000))


def way(way_id, description, vocabulary, more="", body="Guidance."):
    text = f"---\ndescription: {description}\nvocabulary: {vocabulary}\n{more}\n---\n{body}\n"
    return parse(text, Source(way_id, Layer("personal", Path("/")), Path(f"{way_id}.md")))


COMMITS = way("commits", "writing git commit messages", "git commit message amend squash", "pattern: commit")
SPEED = way("speed", "making slow code fast", "performance profile latency optimize slow benchmark")
LOOMS = way("looms", "setting up a weaving loom", "loom warp weft heddle shuttle yarn weave")
WAYS = (COMMITS, SPEED, LOOMS)


@pytest.fixture(params=["model", "lexical"])
def folder(request):
    return request.getfixturevalue("model_folder") if request.param == "model" else None


@pytest.fixture
def embedded(monkeypatch):
    """The length in word pieces of each text that goes through the model."""
    lengths, states = [], Encoder.states
    monkeypatch.setattr(Encoder, "states", lambda self, ids: lengths.append(len(ids)) or states(self, ids))
    return lengths


def ready(ways, folder):
    index = MeaningIndex(ways, (), folder)
    index.wait()
    return index


class Judged:
    def __init__(self, found):
        by_meaning = [match for match in found.matches if match.trigger == Trigger.MEANING]
        self.fired = {match.way.id: match.score for match in by_meaning}
        self.vetoed = [miss.way.id for miss in found.misses if miss.reason == "vetoed"]
        self.scores = {miss.way.id: miss.score for miss in found.misses} | self.fired
        self.problem = "".join(found.notices) or None


def bar_of(index, sensitivity="normal"):
    [miss] = [miss for miss in index.judge("slow", [], sensitivity, asked=LOOMS).misses if miss.way is LOOMS]
    return miss.bar


def method_of(index):
    """Each has a bar of its own."""
    by_bar = {round(network.bar, 3): method for method, network in weights.load().networks.items()}
    return by_bar[round(bar_of(index), 3)]


def judge(ways, folder, text, hits=(), sensitivity="normal", eligible=None):
    def may_fire(way):
        return eligible is None or way.id in eligible

    matches = [Match(way, Trigger.PATTERN) for way in ways if way.id in hits]
    return Judged(ready(ways, folder).judge(text, matches, sensitivity, may_fire))


def test_a_way_on_a_subject_that_was_never_fitted_fires(folder):
    judged = judge(WAYS, folder, "how tight should the warp be on my loom")
    assert list(judged.fired) == ["looms"]
    assert (method_of(ready(WAYS, folder)), judged.problem) == ("model" if folder else "lexical", None)


def test_a_catalog_of_one_fires_for_its_subject_and_no_other(folder):
    assert list(judge((SPEED,), folder, "profile the slow checkout and cut its latency").fired) == ["speed"]
    assert not judge((SPEED,), folder, "put the caption below the photo").fired


def test_the_model_needs_none_of_the_ways_words(model_folder):
    assert list(judge(WAYS, model_folder, "the invoice screen takes ages to appear").fired) == ["speed"]


@pytest.mark.parametrize(
    "text", ["", "  \n", "?", "yes go on", "\ud800", "好的", "```", "x" * 100_000], ids=len
)
def test_idle_and_odd_prompts_bring_nothing(folder, text):
    assert not judge(WAYS, folder, text).fired


@pytest.mark.parametrize("form", ["{ask}\n{log}", "{log}{ask}", "```\n{log}```\n{ask}", "{ask}\n```\n{log}"])
def test_a_request_is_found_at_either_end_of_a_log(folder, form):
    text = form.format(ask="Please profile this, the latency is far too high.", log=LOG)
    assert list(judge(WAYS, folder, text).fired) == ["speed"]


def test_a_log_gives_the_model_no_more_work_than_a_sentence(model_folder, embedded):
    index = MeaningIndex(WAYS, (), model_folder)
    index.wait()
    embedded.clear()
    index.judge(f"why is this so slow?\n{LOG}", [], "normal")
    assert len(embedded) == 1 and embedded[0] < 25


def test_a_request_is_found_among_small_talk(folder):
    text = "Hello! The trip was lovely, thanks for asking. Can you optimize the slow search? I'm off at six."
    assert list(judge(WAYS, folder, text).fired) == ["speed"]


def test_a_hit_in_another_sense_is_vetoed_and_a_plain_one_is_not(folder):
    assert list(judge(WAYS, folder, "the committee meets at noon", ["commits"]).vetoed) == ["commits"]
    for text in (
        "commit",
        "commit it",
        "fix the heading, then commit",
        "looks good. Commit and take a break.",
    ):
        judged = judge(WAYS, folder, text, ["commits"])
        assert not judged.vetoed and "commits" not in judged.fired, text


@pytest.mark.parametrize("pattern", ["zorblax", "git|zorblax", "banana"])
def test_a_code_word_is_never_vetoed(folder, pattern):
    coded = way("coded", "writing git commit messages", "git commit", f"pattern: {pattern}")
    text = f"what is the weather like, {pattern.split('|')[-1]}"
    assert not judge((coded, SPEED), folder, text, ["coded"]).vetoed


@pytest.mark.parametrize("text", ["mach bitte einen Commit mit diesen Änderungen", "请帮我commit这些修改"])
def test_a_hit_in_another_language_is_not_vetoed(folder, text):
    assert not judge(WAYS, folder, text, ["commits"]).vetoed


def test_a_fuller_way_in_a_lower_layer_does_not_silence_a_persons_own(folder):
    text = "optimize this slow loop"
    fuller = replace(
        way("fast", "optimizing a slow loop", "optimize slow loop", f"examples: [{text}]"),
        layer=Layer("bundled", Path("/")),
    )
    assert set(judge((SPEED, fuller), folder, text).fired) == {"speed", "fast"}


def test_copies_of_a_way_do_not_silence_each_other_and_three_fire(folder):
    copies = tuple(
        way(f"t{n}/speed", f"{SPEED.triggers.description} {n}", SPEED.triggers.vocabulary) for n in range(12)
    )
    assert len(judge((*copies, LOOMS), folder, "optimize this slow loop").fired) == 3
    last = frozenset({"t11/speed", "looms"})
    assert list(judge((*copies, LOOMS), folder, "optimize this slow loop", eligible=last).fired) == [
        "t11/speed"
    ]


def test_examples_pull_and_not_examples_push(folder):
    odd, near = "the purple heron has landed", "benchmark the slow mortgage rates"
    taught = way(
        "speed",
        SPEED.triggers.description,
        SPEED.triggers.vocabulary,
        f"examples: [{odd}]\nnot_examples: [{near}]",
    )
    assert not judge(WAYS, folder, odd).fired and judge(WAYS, folder, near).fired
    assert list(judge((COMMITS, taught), folder, odd).fired) == ["speed"]
    assert not judge((COMMITS, taught), folder, near).fired
    assert list(judge((COMMITS, taught), folder, "optimize this slow loop").fired) == ["speed"]


def test_sensitivity_moves_the_bar(folder):
    low, normal, high = (bar_of(ready(WAYS, folder), name) for name in ("low", "normal", "high"))
    assert 1 > low > normal > high > 0


def test_any_way_can_be_explained(folder):
    index, text = ready(WAYS, folder), "optimize this slow loop"
    judged = Judged(index.judge(text, [], "normal"))

    def explained(asked):
        return Judged(index.judge(text, [], "normal", asked=asked))

    assert explained(SPEED).scores["speed"] == pytest.approx(judged.fired["speed"], abs=1e-4)
    assert 0 < explained(LOOMS).scores["looms"] < bar_of(index)
    assert "absent" not in explained(way("absent", "slow loops", "slow loop")).scores


def test_threads_get_the_same_answer(folder):
    index = ready(WAYS, folder)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: index.judge("optimize this slow loop", [], "normal"), range(16)))
    assert answers[0].matches and all(answer == answers[0] for answer in answers)


def test_only_new_text_is_embedded_even_by_a_new_process(model_folder, embedded):
    MeaningIndex(WAYS, (), model_folder).wait()
    vectors._load.cache_clear()
    vectors.embedder_for(model.locate(model_folder))
    embedded.clear()
    MeaningIndex(
        (COMMITS, SPEED, way("looms", "dressing a floor loom", LOOMS.triggers.vocabulary)), (), model_folder
    ).wait()
    assert len(embedded) == 1


def test_a_damaged_cache_is_replaced(model_folder):
    database = places.cache() / "embeddings.sqlite"
    database.parent.mkdir(parents=True)
    database.write_bytes(b"not a database" * 500)
    judged = judge(WAYS, model_folder, "optimize this slow loop")
    assert (list(judged.fired), judged.problem) == (["speed"], None)
    assert sqlite3.connect(database).execute("SELECT count(*) FROM embeddings").fetchone()[0] > 0


def test_ways_that_are_not_yet_embedded_are_matched_by_words(model_folder, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(indexes, "PATIENCE", -1)
    monkeypatch.setattr(vectors.Embedder, "embed_frontmatter", lambda *_: None)
    monkeypatch.setattr(vectors.Embedder, "embed_body", lambda *_: release.wait())
    monkeypatch.setattr(indexes, "LOAD_PATIENCE", 60)
    index = MeaningIndex(WAYS, (), model_folder)
    try:
        judged = Judged(index.judge("optimize this slow loop", [], "normal"))
        assert (list(judged.fired), method_of(index)) == (["speed"], "lexical")
        assert index._current_job().embedder
    finally:
        release.set()
        index.wait()


def test_a_model_that_arrives_later_is_used(model_folder):
    index = MeaningIndex(WAYS, (), None)
    assert method_of(index) == "lexical"
    shutil.copytree(model_folder, model.default_folder())
    index.wait()
    assert method_of(index) == "model"
