"""A catalog's ways, ready to be matched with prompts."""

import time
import weakref
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ways.catalog.way import Way
from ways.matching.meaning import gist, model, signals, table, verdict, weights
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.background import EmbeddingJob
from ways.matching.meaning.case import Case, case_for
from ways.matching.meaning.profile import profile_of
from ways.matching.meaning.vectors import Embedder
from ways.matching.meaning.verdict import Judgement, Score
from ways.matching.request import read

PATIENCE = 0.65  # seconds that a new catalog's first prompt waits for embeddings
LOAD_PATIENCE = 2.5  # for the model and what is on disk: about 0.5 s unless the machine is overloaded
LIKELIEST = 20  # ways whose frontmatter a prompt embeds for itself, if they are not ready
KEPT_TABLES = 4  # of as many catalogs: those of 1,200 ways take 4 MB


class MeaningIndex:
    """`ways` are those with `by_meaning`. They are embedded in the background. Threads may share it."""

    def __init__(self, ways: tuple[Way, ...], model_folder: Path | None) -> None:
        self.ways = ways
        self.profiles = tuple(map(profile_of, ways))
        self._folder = model_folder
        self._start(model.look(model_folder) if ways else None)

    def _start(self, found: model.Located) -> None:
        job = EmbeddingJob(self.profiles, found)
        job.start()
        weakref.finalize(self, job.unwanted.set)
        self._first_asked: float | None = None
        self._job = job

    def _current_job(self) -> EmbeddingJob:
        """`ways install` may have fetched or mended the model since the last one."""
        if self.ways and not self._job.embedder:
            found = model.look(self._folder)
            if found != self._job.found:
                self._start(found)
        return self._job

    def wait(self) -> None:
        """Return when every way is embedded and on disk."""
        self._current_job().join()

    def judge(
        self, text: str, regex_hits: frozenset[str], sensitivity: str, eligible: frozenset[str] | None = None
    ) -> Judgement:
        """`regex_hits` are the ids whose `pattern` hit. Only `eligible` ids may fire."""
        if not self.ways:
            return Judgement(failure=verdict.failure(read(text), None, sensitivity))
        self._first_asked = self._first_asked or time.monotonic()
        case = case_for(read(text), regex_hits, _postings(self), weights.load().lexicon, eligible)
        scores, outline = self._scores(case, sensitivity)
        method: weights.Method = "model" if self._job.embedder else "lexical"
        return replace(
            verdict.decide(case, scores),
            failure=verdict.failure(read(text), outline, sensitivity),
            bar=verdict.bar_for(weights.load().networks[method].bar, verdict.ODDS[sensitivity]),
            method=method,
            problem=self._job.problem,
        )

    def score_of(
        self, text: str, regex_hits: frozenset[str], way_id: str, eligible: frozenset[str] | None = None
    ) -> float:
        """The probability of any one way, however far down it is. Waits for the embeddings."""
        at = _postings(self).positions.get(way_id) if self.ways else None
        if at is None:
            return 0.0
        self.wait()
        case = case_for(read(text), regex_hits, _postings(self), weights.load().lexicon, eligible)
        scores, _ = self._scores(replace(case, asked=at), "normal")
        return scores[at].probability if at in scores else 0.0

    def _scores(self, case: Case, sensitivity: str) -> tuple[dict[int, Score], Floats | None]:
        """By the model for the ways that are embedded, and by words for the rest. Also the outline."""
        if not case.gist.sentences:
            return {}, None
        learned = weights.load()
        scores: dict[int, Score] = {}
        outline = None
        waiting = np.arange(len(case.ways))
        job = self._current_job()
        if job.is_alive():
            self._wait_briefly(job, case)
        if embedder := job.embedder:
            keys = _keys(self, embedder) if job.is_alive() else _final_keys(self, embedder)
            embedded = gist.embed(case.gist, embedder.encoder)
            outline = embedded.outline
            by_model = signals.by_model(case, embedded, keys, learned)
            scores = verdict.score(case, by_model, learned.networks["model"], sensitivity)
            waiting = np.delete(waiting, keys.ready)
        if len(waiting):
            by_words = signals.by_words(case, waiting)
            scores |= verdict.score(case, by_words, learned.networks["lexical"], sensitivity)
        return scores, outline

    def _wait_briefly(self, job: EmbeddingJob, case: Case) -> None:
        """Meanwhile, embed the ways that this prompt is likely to need."""
        self._first_asked = asked = self._first_asked or time.monotonic()
        job.loaded.wait(asked + LOAD_PATIENCE - time.monotonic())
        if job.embedder:
            best_by_words = np.argsort(-case.word_scores.sum(axis=0))[:LIKELIEST].tolist()
            for at in (*list(case.hits)[:LIKELIEST], *best_by_words):
                job.embedder.embed_frontmatter(case.profiles[at])
        job.join(asked + PATIENCE - time.monotonic())


@lru_cache(KEPT_TABLES)
def _postings(index: MeaningIndex) -> table.Postings:
    return table.postings(index.ways)


def _keys(index: MeaningIndex, embedder: Embedder) -> table.WayKeys:
    return table.keys([embedder.known.get(profile) for profile in index.profiles])


_final_keys = lru_cache(KEPT_TABLES)(_keys)
