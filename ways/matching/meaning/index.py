"""A catalog's ways, ready to be matched with prompts."""

import threading
import time
import weakref
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ways.base import priority
from ways.catalog.way import Way
from ways.matching.meaning import background, failure, gist, signals, table, verdict, weights
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.backlog import Backlog
from ways.matching.meaning.case import Case, case_for
from ways.matching.meaning.profile import Profile, profile_of
from ways.matching.meaning.vectors import Embedder
from ways.matching.meaning.verdict import Judgement, Score
from ways.matching.request import read

__all__ = ["Judgement", "MeaningIndex", "index_for"]

PATIENCE = 0.65  # seconds that a new catalog's first prompt waits for embeddings
LOAD_PATIENCE = 2.5  # for the model and what is on disk: about 0.5 s unless the machine is overloaded
READING = 0.0005  # off both for each way, which the same hook may just have spent on reading it
HURRIED = 20  # ways that are embedded first for a waiting prompt, besides its pattern hits
LAID_OUT = 4  # catalogs whose tables are kept: those of 1,200 ways take 4 MB


def index_for(ways: tuple[Way, ...], model_folder: Path | None) -> "MeaningIndex":
    """Returns at once, while embedding goes on behind. `ways` are those with `by_meaning`."""
    return MeaningIndex(ways, model_folder)


class MeaningIndex:
    """Safe to share between threads."""

    def __init__(self, ways: tuple[Way, ...], model_folder: Path | None) -> None:
        self.ways = ways
        self.profiles = tuple(map(profile_of, ways))
        self._folder = model_folder
        unwanted = threading.Event()
        weakref.finalize(self, unwanted.set)
        self._backlog = Backlog(ways, self.profiles, unwanted)
        self._start(background.look(model_folder) if ways else None)

    def _start(self, found: background.Located) -> None:
        self._first_asked: float | None = None
        self._job = background.EmbeddingJob(self.profiles, found)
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
        postings = self._postings_for(text, regex_hits, eligible, patient)
        if not postings:
            return Judgement(failure=failure.score(read(text), None, sensitivity))
        case = self._case(text, regex_hits, postings, eligible, None)
        scores, outline = self._scores(case, sensitivity, patient)
        judged = replace(
            verdict.decide(case, scores), failure=failure.score(read(text), outline, sensitivity)
        )
        method: weights.Method = "model" if self._job.embedder else "lexical"
        bar = verdict.bar_for(weights.load().networks[method].bar, verdict.ODDS[sensitivity])
        return replace(judged, bar=bar, method=method, problem=self._job.problem)

    def score_of(
        self, text: str, regex_hits: frozenset[str], way_id: str, eligible: frozenset[str] | None = None
    ) -> float:
        """The probability of any one way, however far down it is. Waits for the embeddings."""
        if not self.ways:
            return 0.0
        postings = _postings(self)
        at = postings.positions.get(way_id)
        if at is None:
            return 0.0
        scores, _ = self._scores(self._case(text, regex_hits, postings, eligible, at), "normal", patient=True)
        return scores[at].probability if at in scores else 0.0

    def _postings_for(
        self, text: str, regex_hits: frozenset[str], eligible: frozenset[str] | None, patient: bool
    ) -> table.Postings | None:
        """Of the ways that this prompt is compared with; None if there are none."""
        if not self.ways:
            return None
        self._first_asked = self._first_asked or time.monotonic()
        if patient or self._backlog.cleared.is_set():
            return _postings(self)
        likeliest = self._backlog.likeliest(read(text).prose, regex_hits, eligible, weights.load().lexicon)
        return table.postings(likeliest) if likeliest else None

    def _case(
        self,
        text: str,
        regex_hits: frozenset[str],
        postings: table.Postings,
        eligible: frozenset[str] | None,
        asked: int | None,
    ) -> Case:
        case = case_for(read(text), regex_hits, postings, weights.load().lexicon)
        return replace(case, eligible=eligible, asked=asked, left_out=len(self.ways) - len(case.ways))

    def _scores(self, case: Case, sensitivity: str, patient: bool) -> tuple[dict[int, Score], Floats | None]:
        """By the model for the ways that are embedded, and by words for the rest. Also the outline."""
        if not case.gist.sentences:
            return {}, None
        learned = weights.load()
        scores: dict[int, Score] = {}
        outline = None
        waiting = np.arange(len(case.ways))
        embedder = self._embedder(case, patient)
        if embedder:
            keys = self._current_keys(case, embedder)
            embedded = gist.embed(case.gist, embedder.encoder)
            outline = embedded.outline
            by_model = signals.by_model(case, embedded, keys, learned)
            scores = verdict.score(case, by_model, learned.networks["model"], sensitivity)
            waiting = np.delete(waiting, keys.ready)
        if len(waiting):
            by_words = signals.by_words(case, waiting)
            scores |= verdict.score(case, by_words, learned.networks["lexical"], sensitivity)
        return scores, outline

    def _current_keys(self, case: Case, embedder: Embedder) -> table.WayKeys:
        """They are kept only once they have stopped changing."""
        if self._job.done.is_set() and not case.left_out:
            return _kept_keys(self, embedder)
        return _keys(case.profiles, embedder)

    def _embedder(self, case: Case, patient: bool) -> Embedder | None:
        if self._job.done.is_set() and not self._job.embedder:
            # `ways install` may have fetched or mended the model since.
            found = background.look(self._folder)
            if found != self._job.found:
                self._start(found)
        job = self._job
        if not job.done.is_set():
            with priority.waiting():
                self._wait_for(job, case, patient)
        return job.embedder

    def _wait_for(self, job: background.EmbeddingJob, case: Case, patient: bool) -> None:
        """Have the ways that this prompt is likely to need embedded first, and help while waiting."""
        best_by_words = np.argsort(-case.word_scores.sum(axis=0))[:HURRIED].tolist()
        job.hurry([case.profiles[at] for at in [*case.hits, *best_by_words]])
        self._first_asked = asked = self._first_asked or time.monotonic()
        began = asked - READING * len(self.ways)
        deadline = began + PATIENCE
        job.assist(deadline)
        job.done.wait(None if patient else deadline - time.monotonic())
        job.loaded.wait(began + LOAD_PATIENCE - time.monotonic())


@lru_cache(LAID_OUT)
def _postings(index: MeaningIndex) -> table.Postings:
    return table.postings(index.ways)


def _keys(profiles: Sequence[Profile], embedder: Embedder) -> table.WayKeys:
    return table.keys([embedder.known.get(profile) for profile in profiles])


@lru_cache(LAID_OUT)
def _kept_keys(index: MeaningIndex, embedder: Embedder) -> table.WayKeys:
    return _keys(index.profiles, embedder)
