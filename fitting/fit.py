"""Fit ways/matching/meaning/weights.npz: python -m fitting.fit CORPORA CLONES"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from zlib import crc32

from fitting import detector, gate, lexicon, projection, real, samples, saving, validation
from fitting.detector import Sample
from fitting.network import Trial
from fitting.real import FOLDS, RealTurn
from fitting.samples import REAL, WHOLE, Suite
from ways.authoring.labels import NONE, LabelledPrompt
from ways.catalog.way import Way
from ways.matching import request
from ways.matching.index import Index
from ways.matching.meaning import gist, model, signals, weights
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.case import Case
from ways.matching.meaning.encoder import Encoder
from ways.matching.meaning.model import ModelFiles
from ways.matching.meaning.profile import Postings, profile_of
from ways.matching.meaning.vectors import Embedder, WayKeys, embedder_for
from ways.matching.meaning.weights import Method, Weights
from ways.matching.prompts import pattern_hits


class Remembering(Encoder):
    """Each prompt is met in many catalogs."""

    def __init__(self, files: ModelFiles) -> None:
        self._states = cache(super().states)
        super().__init__(files)

    def states(self, pieces: Sequence[int]) -> Floats:
        return self._states(tuple(pieces))


def keys_of(ways: Sequence[Way], embedder: Embedder) -> WayKeys:
    profiles = [profile_of(way) for way in ways]
    for profile in profiles:
        embedder.embed_body(profile)
    return WayKeys(profiles, embedder)


def real_suite(turns: Sequence[RealTurn]) -> Suite:
    """A failure is the detector's to find, so its way is neither asked for nor a stray here."""
    rows = []
    for turn in turns:
        is_failure = turn.row.expected in real.failure_ways()
        rows.append(_orphan(turn.row) if is_failure else turn.row)
    return Suite(REAL, tuple(way for way in samples.bundled_ways() if way.by_meaning), tuple(rows))


def first_stage(suites: list[Suite], talk: list[str], turns: list[RealTurn], embedder: Embedder) -> Weights:
    """The lexicon, the projection and the gate."""
    counted = lexicon.fit(suites, talk, turns)
    suites = [replace(s, rows=(*s.rows, *(samples.buried(row, talk) for row in s.rows[::5]))) for s in suites]
    clear = [turn for turn in turns if turn.row.expected not in real.failure_ways()]
    lessons = []
    outlines: dict[LabelledPrompt, Floats] = {}
    for suite in [*suites, real_suite(clear)]:
        postings = Postings(suite.ways)
        cases = [Case(request.read(row.prompt).prose, [], postings, counted) for row in suite.rows]
        embedded = [gist.embed(case.sentences, embedder.encoder) for case in cases]
        word_scores = [case.word_scores for case in cases]
        lessons.append(projection.lesson(suite, embedded, word_scores, keys_of(suite.ways, embedder)))
        if suite.name != samples.EVERYDAY:
            outlines |= {row: found.outline for row, found in zip(suite.rows, embedded, strict=True)}
    gated = gate.fit(np.array(list(outlines.values())), [row.expected == NONE for row in outlines])
    return Weights(counted, *projection.fit(lessons), *gated, {}, {})


def catalogs(
    suite: Suite, rows: list[LabelledPrompt], talk: list[str], chance: random.Random
) -> Iterator[Suite]:
    """The suite's catalog as it is, then as other authors might have it: smaller, terser, with examples."""
    tried = {row.prompt for row in rows}
    brief = [row for row in rows if len(row.prompt.split()) <= 9]
    needy = [row for row in brief if row.expected != NONE]
    pairs = (samples.paired(chance.choice(brief), row) for row in needy)
    yield Suite("two requests", suite.ways, tuple(pairs))
    rows = [samples.buried(row, talk) if chance.random() < 0.2 else row for row in rows]
    yield Suite(WHOLE, suite.ways, tuple(rows))
    spare = defaultdict(list)
    for row in suite.rows:
        if row.prompt not in tried:
            spare[row.expected].append(row.prompt)

    def varied(way: Way) -> Way:
        count = min(chance.choice((0, 0, 2, 4, 6)), len(spare[way.id]))
        examples = tuple(chance.sample(spare[way.id], count))
        vocabulary = "" if examples and chance.random() < 0.3 else way.triggers.vocabulary
        triggers = replace(way.triggers, examples=examples, vocabulary=vocabulary)
        return replace(way, body=way.body * (chance.random() < 0.6), triggers=triggers)

    for size in (1, 3, 10, 30):
        ways = chance.sample(suite.ways, len(suite.ways))
        for start in range(0, len(ways), size * 2):
            chosen = ways[start : start + size]
            ids = {way.id for way in chosen}
            own = [row for row in rows if row.expected in ids]
            others = [row for row in rows if row.expected not in ids]
            own += chance.sample(others, min(len(others), len(own)))
            # With its own way absent, a prompt may fairly bring a neighbour.
            own = [row if row.expected in ids else _orphan(row) for row in own]
            yield Suite(f"{size} ways", tuple(map(varied, chosen)), tuple(own))


def _orphan(row: LabelledPrompt) -> LabelledPrompt:
    return LabelledPrompt(row.prompt, NONE, (row.expected, *row.also_fine))


def trials(
    name: str, fold: int, suite: Suite, learned: Weights, embedder: Embedder
) -> Iterator[dict[Method, Trial]]:
    postings = Postings(suite.ways)
    keys = keys_of(suite.ways, embedder)
    index = Index({way.id: way for way in suite.ways})
    for row in suite.rows:
        hits = pattern_hits(index, row.prompt)
        case = Case(request.read(row.prompt).prose, hits, postings, learned.lexicon)
        by_model = by_words = signals.NO_SIGNALS
        if case.sentences:
            by_model = signals.by_model(case, gist.embed(case.sentences, embedder.encoder), keys, learned)
            by_words = signals.by_words(case, keys.ready)
        yield {
            "model": Trial(name, suite.name, fold, row, case, by_model),
            "lexical": Trial(name, suite.name, fold, row, case, by_words),
        }


def fold_trials(
    fold: int, by_way: bool, suites: list[Suite], turns: list[RealTurn], embedder: Embedder
) -> Iterator[dict[Method, Trial]]:
    """Signals as they will be in use: for ways, or else prompts and repositories, that are new to the fit."""

    def is_out(text: str) -> bool:
        return crc32(text.encode()) // 8 % FOLDS == fold

    talk = samples.small_talk()
    chance = random.Random(fold)
    parts = [_split(suite, is_out, by_way) for suite in suites]
    kept_talk = [sentence for sentence in talk if not is_out(sentence)]
    kept_turns = [turn for turn in turns if turn.fold != fold]
    learned = first_stage([kept for kept, _ in parts], kept_talk, kept_turns, embedder)
    for suite, (_, rows) in zip(suites, parts, strict=True):
        for tried in catalogs(suite, rows, list(filter(is_out, talk)), chance):
            yield from trials(suite.name, fold, tried, learned, embedder)
    if not by_way:
        left_out = real_suite([turn for turn in turns if turn.fold == fold])
        yield from trials(REAL, fold, replace(left_out, name=WHOLE), learned, embedder)


def _split(suite: Suite, is_out: Callable[[str], bool], by_way: bool) -> tuple[Suite, list[LabelledPrompt]]:
    def key(row: LabelledPrompt) -> str:
        return row.expected if by_way and row.expected != NONE else row.prompt

    out = [row for row in suite.rows if is_out(key(row))]
    ways = tuple(way for way in suite.ways if not (by_way and is_out(way.id)))
    left = set(out)
    return Suite(suite.name, ways, tuple(row for row in suite.rows if row not in left)), out


def load_embedder() -> Embedder:
    files = model.locate(model.fetch())
    assert files
    return Embedder(Remembering(files), embedder_for(files).store)


def failure_samples(turns: list[RealTurn], learned: Weights, embedder: Embedder) -> list[Sample]:
    """One for each turn, in order, then those of our own."""
    subjects = Postings(real_suite([]).ways).subjects

    def outline(prompt: str) -> Floats | None:
        read = gist.read(request.read(prompt).prose, learned.lexicon, subjects)
        return gist.embed(read, embedder.encoder).outline if read else None

    found = [detector.of_turn(turn, outline(turn.row.prompt)) for turn in turns]
    return found + [detector.of_written(text, broken, outline(text)) for text, broken in detector.written()]


def fit(suites: list[Suite], turns: list[RealTurn], embedder: Embedder) -> Weights:
    turns = sorted(turns, key=lambda turn: turn.fold)  # the order of their trials
    tried: list[dict[Method, Trial]] = []
    for by_way, fold in product((False, True), range(FOLDS)):
        tried += fold_trials(fold, by_way, suites, turns, embedder)
    learned = first_stage(suites, samples.small_talk(), turns, embedder)
    failures = failure_samples(turns, learned, embedder)
    for method in weights.METHODS:
        found = [both[method] for both in tried]
        learned.networks[method], learned.detectors[method] = validation.fit(found, failures, turns, method)
    return learned


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help=f"the folder that holds {samples.CORPUS}")
    parser.add_argument("clones", type=Path, help="the folder that holds the repositories of the real turns")
    args = parser.parse_args()
    saving.save(fit(samples.for_fitting(args.corpora), real.load(args.clones), load_embedder()))


if __name__ == "__main__":
    main()
