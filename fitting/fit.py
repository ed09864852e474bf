"""Fit ways/matching/meaning/weights.npz: python -m fitting.fit CORPORA"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from zlib import crc32

from fitting import gate, lexicon, network, projection, samples
from fitting.network import Trial
from fitting.samples import Suite
from ways.authoring.routing import NONE, Row
from ways.catalog.regex import utf8
from ways.catalog.way import Way
from ways.matching.meaning import gist, model, signals, table, weights
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.case import case_for
from ways.matching.meaning.encoder import Encoder
from ways.matching.meaning.model import ModelFiles
from ways.matching.meaning.profile import profile_of
from ways.matching.meaning.vectors import Embedder, embedder_for
from ways.matching.meaning.weights import Weights
from ways.matching.prompts import without_code_and_urls

FOLDS = 4


class Remembering(Encoder):
    """Each prompt is met in many catalogs."""

    def __init__(self, files: ModelFiles) -> None:
        self._states = cache(super().states)
        super().__init__(files)

    def states(self, pieces: Sequence[int]) -> Floats:
        return self._states(tuple(pieces))


def keys_of(ways: Sequence[Way], embedder: Embedder) -> table.WayKeys:
    profiles = [profile_of(way) for way in ways]
    for profile in profiles:
        embedder.embed_body(profile)
    return table.keys([embedder.known[profile] for profile in profiles])


def first_stage(suites: list[Suite], talk: list[str], embedder: Embedder) -> Weights:
    """All but the networks."""
    counted = lexicon.fit(suites, talk)
    suites = [replace(s, rows=(*s.rows, *(samples.buried(row, talk) for row in s.rows[::5]))) for s in suites]
    lessons = []
    outlines: dict[Row, Floats] = {}
    for suite in suites:
        postings = table.postings(suite.ways)
        read = [gist.read(row.prompt, counted, postings.subjects) for row in suite.rows]
        embedded = [gist.embed(found, embedder.encoder) for found in read]
        word_scores = [postings.scores(found.terms, counted) for found in read]
        lessons.append(projection.lesson(suite, embedded, word_scores, keys_of(suite.ways, embedder)))
        if suite.name != samples.EVERYDAY:
            outlines |= {row: found.outline for row, found in zip(suite.rows, embedded, strict=True)}
    gated = gate.fit(np.array(list(outlines.values())), [row.expected == NONE for row in outlines])
    return Weights(counted, projection.fit(lessons), gated, {})


def catalogs(suite: Suite, rows: list[Row], talk: list[str], chance: random.Random) -> Iterator[Suite]:
    """The suite's catalog as it is, then as other authors might have it: smaller, terser, with examples."""
    tried = {row.prompt for row in rows}
    brief = [row for row in rows if len(row.prompt.split()) <= 9]
    pairs = (samples.paired(chance.choice(brief), row) for row in brief if samples.hits_own(row, suite.ways))
    yield Suite("two requests", suite.ways, tuple(pairs))
    rows = [samples.buried(row, talk) if chance.random() < 0.2 else row for row in rows]
    yield Suite("whole", suite.ways, tuple(rows))
    spare = defaultdict(list)
    for row in suite.rows:
        if row.prompt not in tried:
            spare[row.expected].append(row.prompt)

    def varied(way: Way) -> Way:
        count = min(chance.choice((0, 0, 2, 4, 6)), len(spare[way.id]))
        examples = tuple(chance.sample(spare[way.id], count))
        vocabulary = "" if examples and chance.random() < 0.3 else way.vocabulary
        return replace(way, body=way.body * (chance.random() < 0.6), examples=examples, vocabulary=vocabulary)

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


def _orphan(row: Row) -> Row:
    return Row(row.prompt, NONE, (row.expected, *row.also_fine))


def trials(group: str, suite: Suite, learned: Weights, embedder: Embedder) -> Iterator[tuple[Trial, Trial]]:
    postings = table.postings(suite.ways)
    keys = keys_of(suite.ways, embedder)
    patterns = [(way.id, regex) for way in suite.ways for regex in way.regexes.get("pattern", ())]
    for row in suite.rows:
        prose = utf8(without_code_and_urls(row.prompt))
        hits = frozenset(way_id for way_id, regex in patterns if regex.span(prose))
        case = case_for(row.prompt, hits, postings, learned.lexicon)
        if case.gist.sentences:
            by_model = signals.by_model(case, gist.embed(case.gist, embedder.encoder), keys, learned)
            yield (
                Trial(group, row, case, by_model),
                Trial(group, row, case, signals.by_words(case, keys.ready)),
            )


def cross_validated(suites: list[Suite], embedder: Embedder) -> Iterator[tuple[Trial, Trial]]:
    """Signals as they will be in use: for new prompts, and for new prompts to new ways."""
    talk = samples.small_talk()
    chance = random.Random(0)
    for by_way in (False, True):
        for fold in range(FOLDS):

            def is_out(text: str, fold: int = fold) -> bool:
                return crc32(text.encode()) // 8 % FOLDS == fold

            parts = [_split(suite, is_out, by_way) for suite in suites]
            learned = first_stage([kept for kept, _ in parts], [t for t in talk if not is_out(t)], embedder)
            for suite, (_, rows) in zip(suites, parts, strict=True):
                for tried in catalogs(suite, rows, list(filter(is_out, talk)), chance):
                    group = f"{suite.name}, {tried.name}, {'new' if by_way else 'fitted'} ways"
                    yield from trials(group, tried, learned, embedder)


def _split(suite: Suite, is_out: Callable[[str], bool], by_way: bool) -> tuple[Suite, list[Row]]:
    out = [
        row for row in suite.rows if is_out(row.expected if by_way and row.expected != NONE else row.prompt)
    ]
    ways = tuple(way for way in suite.ways if not (by_way and is_out(way.id)))
    left = set(out)
    return Suite(suite.name, ways, tuple(row for row in suite.rows if row not in left)), out


def load_embedder() -> Embedder:
    files = model.locate(model.fetch())
    assert files
    return Embedder(Remembering(files), embedder_for(files).store)


def fit(suites: list[Suite], embedder: Embedder) -> Weights:
    networks = {}
    both = zip(*cross_validated(suites, embedder), strict=True)
    for method, found in zip(weights.METHODS, both, strict=True):
        groups = defaultdict(list)
        for trial in found:
            groups[trial.group].append(trial)
        whole = [trial for trial in found if trial.group.startswith(f"{samples.CORPUS}, whole")]
        networks[method] = fitted = network.with_bar(network.fit(found, method), whole, method)
        print(f"{method}: the bar is {fitted.bar}; cross-validated recall, strays and noisy:")
        for name, group in sorted(groups.items()):
            shown = (f"{value or 0:.3f}" for value in vars(network.measure(group, fitted)).values())
            print(f"  {name:44}{len(group):6}", *shown)
    return replace(first_stage(suites, samples.small_talk(), embedder), networks=networks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help=f"the folder that holds {samples.CORPUS}")
    weights.save(fit(samples.for_fitting(parser.parse_args().corpora), load_embedder()))


if __name__ == "__main__":
    main()
