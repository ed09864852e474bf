"""A catalog's ways, ready to be matched with prompts."""

import time
import weakref
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ways.catalog.way import Way
from ways.matching.meaning import background, request, signals, table, verdict, weights
from ways.matching.meaning.arrays import np
from ways.matching.meaning.profile import profile_of
from ways.matching.meaning.signals import Case
from ways.matching.meaning.vectors import Embedder
from ways.matching.meaning.verdict import Judgement, Score

__all__ = ["Index", "Judgement", "index_for"]

PATIENCE = 0.65  # seconds that a new catalog's first prompt waits for embeddings
READING = 0.0005  # less this for each way, which the same hook has just spent on reading it
LOAD_PATIENCE = 2.5  # for the model and what is on disk: about 0.5 s unless the machine is overloaded
LAID_OUT = 4  # catalogs whose tables are kept: those of 1,200 ways take 4 MB


def index_for(ways: tuple[Way, ...], model_folder: Path | None) -> "Index":
    """Returns at once, while embedding goes on behind. `ways` are those with `by_meaning`."""
    return Index(ways, model_folder)


class Index:
    """Safe to share between threads."""

    def __init__(self, ways: tuple[Way, ...], model_folder: Path | None) -> None:
        self.ways = ways
        self.profiles = tuple(map(profile_of, ways))
        self._folder = model_folder
        self._start(background.look(model_folder) if ways else None)

    def _start(self, found: background.Found) -> None:
        self._first_asked: float | None = None
        self._job = background.Job(self.profiles, found)
        weakref.finalize(self, self._job.unwanted.set)

    def wait(self) -> None:
        """Return when every way is embedded and on disk."""
        self._job.done.wait()

    def judge(
        self,
        text: str,
        regex_hits: frozenset[str],
        sensitivity: str,
        eligible: frozenset[str] | None = None,
        patient: bool = False,
    ) -> Judgement:
        """`regex_hits` are the ids whose `pattern` hit. Only `eligible` ids may fire."""
        if not self.ways:
            return Judgement()
        case = self._case(text, regex_hits, eligible, None)
        scores = self._scores(case, sensitivity, patient)
        fired, vetoed, best = verdict.decide(case, scores)
        method = "model" if self._job.embedder else "lexical"
        bar = verdict.bar_for(weights.load().networks[method].bar, verdict.ODDS[sensitivity])
        return Judgement(fired, vetoed, best, bar, method, self._job.problem)

    def score_of(
        self, text: str, regex_hits: frozenset[str], way_id: str, eligible: frozenset[str] | None = None
    ) -> float:
        """The probability of any one way, however far down it is. Waits for the embeddings."""
        if not self.ways or (at := _postings(self).positions.get(way_id)) is None:
            return 0.0
        found = self._scores(self._case(text, regex_hits, eligible, at), "normal", True).get(at)
        return found.probability if found else 0.0

    def _case(
        self, text: str, regex_hits: frozenset[str], eligible: frozenset[str] | None, asked: int | None
    ) -> Case:
        self._first_asked = self._first_asked or time.monotonic()
        case = signals.case_for(text, regex_hits, _postings(self), weights.load().lexicon)
        return replace(case, eligible=eligible, asked=asked)

    def _scores(self, case: Case, sensitivity: str, patient: bool) -> dict[int, Score]:
        """By the model for the ways that are embedded, and by words for the rest."""
        if not case.request.sentences:
            return {}
        learned = weights.load()
        scores: dict[int, Score] = {}
        waiting = np.arange(len(self.ways))
        if embedder := self._embedder(case, patient):
            keys = _keys(self, embedder) if self._job.done.is_set() else _keys.__wrapped__(self, embedder)
            embedded = request.embed(case.request, embedder.encoder)
            found = signals.by_model(case, embedded, keys, learned)
            scores = verdict.score(case, found, learned.networks["model"], sensitivity)
            waiting = np.delete(waiting, keys.ready)
        if len(waiting):
            scores |= verdict.score(
                case, signals.by_words(case, waiting), learned.networks["lexical"], sensitivity
            )
        return scores

    def _embedder(self, case: Case, patient: bool) -> Embedder | None:
        job = self._job
        # `ways install` may have fetched or mended the model since.
        if job.done.is_set() and not job.embedder and (found := background.look(self._folder)) != job.found:
            self._start(found)
            job = self._job
        if not job.done.is_set():
            likely = [*case.hits, *np.argsort(-case.word_scores.sum(axis=0))[:20].tolist()]
            job.hurry([self.profiles[at] for at in likely])
            self._first_asked = asked = self._first_asked or time.monotonic()
            deadline = asked + PATIENCE - READING * len(self.ways)
            job.assist(deadline)
            job.done.wait(None if patient else deadline - time.monotonic())
            job.loaded.wait(asked + LOAD_PATIENCE - time.monotonic())
        return job.embedder


@lru_cache(LAID_OUT)
def _postings(index: Index) -> table.Postings:
    return table.postings(index.ways)


@lru_cache(LAID_OUT)
def _keys(index: Index, embedder: Embedder) -> table.Keys:
    return table.keys([embedder.known.get(profile) for profile in index.profiles])
