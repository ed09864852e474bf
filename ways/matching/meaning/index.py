"""A catalog's ways, ready to be matched with prompts."""

import atexit
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ways.base.errors import WaysError, log_unexpected
from ways.catalog.way import Way
from ways.matching.meaning import gist, model, signals, verdict, weights
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.case import Case
from ways.matching.meaning.profile import Profile, profile_of
from ways.matching.meaning.table import Postings, WayKeys
from ways.matching.meaning.vectors import Embedder, embedder_for
from ways.matching.meaning.verdict import Judgement, Score
from ways.matching.request import read

PATIENCE = 0.65  # seconds that a new catalog's first prompt waits for embeddings
LOAD_PATIENCE = 2.5  # for the model and what is on disk: about 0.5 s unless the machine is overloaded
LIKELIEST = 20  # ways whose frontmatter a prompt embeds for itself, if they are not ready
KEPT_TABLES = 4  # of as many catalogs: those of 1,200 ways take 4 MB

_postings = lru_cache(KEPT_TABLES)(lambda index: Postings(index.ways))
_final_keys = lru_cache(KEPT_TABLES)(lambda job: WayKeys(job.profiles, job.embedder))


class MeaningIndex:
    """`ways` are those with `by_meaning`. They are embedded in the background. Threads may share it."""

    def __init__(self, ways: tuple[Way, ...], model_folder: Path | None) -> None:
        self.ways = ways
        self._folder = model_folder
        self._start(model.look(model_folder) if ways else None)

    def _start(self, found: model.Located) -> None:
        job = EmbeddingJob([profile_of(way) for way in self.ways], found)
        job.start()
        weakref.finalize(self, job.unwanted.set)
        self._job = job

    def _current_job(self) -> "EmbeddingJob":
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
        self,
        text: str,
        regex_hits: frozenset[str],
        sensitivity: str,
        may_fire: Callable[[Way], bool] = lambda _: True,
        asked: str = "",
    ) -> Judgement:
        """`regex_hits` are the ids whose `pattern` hit. The way that is `asked` for is scored in any case."""
        request, learned = read(text), weights.load()
        if not self.ways:
            return Judgement(failure=verdict.failure(request, None, sensitivity))
        job = self._current_job()
        job.first_needed = job.first_needed or time.monotonic()
        case = Case(request.prose, regex_hits, _postings(self), learned.lexicon, may_fire, asked)
        scores, outline = _scores(case, job, sensitivity)
        method: weights.Method = "model" if job.embedder else "lexical"
        return replace(
            verdict.decide(case, scores),
            failure=verdict.failure(request, outline, sensitivity),
            bar=verdict.bar_for(learned.networks[method].bar, verdict.ODDS[sensitivity]),
            method=method,
            problem=job.problem,
        )


def _scores(case: Case, job: "EmbeddingJob", sensitivity: str) -> tuple[dict[int, Score], Floats | None]:
    """By the model for the ways that are embedded, and by words for the rest. Also the outline."""
    if not case.gist.sentences:
        return {}, None
    learned = weights.load()
    scores: dict[int, Score] = {}
    outline = None
    ready = np.zeros(0, int)
    if job.is_alive():
        job.wait_briefly(case)
    if embedder := job.embedder:
        keys = WayKeys(job.profiles, embedder) if job.is_alive() else _final_keys(job)
        embedded = gist.embed(case.gist, embedder.encoder)
        by_model = signals.by_model(case, embedded, keys, learned)
        scores = verdict.score(case, by_model, learned.networks["model"], sensitivity)
        outline, ready = embedded.outline, keys.ready
    if len(ready) < len(case.ways):
        by_words = signals.by_words(case, np.delete(np.arange(len(case.ways)), ready))
        scores |= verdict.score(case, by_words, learned.networks["lexical"], sensitivity)
    return scores, outline


class EmbeddingJob(threading.Thread):
    """Every way's frontmatter first, then the bodies, which for 1,200 ways take most of a minute."""

    def __init__(self, profiles: Sequence[Profile], found: model.Located) -> None:
        super().__init__(name="embed", daemon=True)
        self.found = found
        self.profiles = profiles
        self.problem = found if isinstance(found, str) else None
        self.embedder: Embedder | None = None
        self.loaded = threading.Event()  # the model, and the embeddings that were on disk
        self.unwanted = threading.Event()
        self.first_needed = 0.0  # when a prompt came

    def run(self) -> None:
        try:
            if isinstance(self.found, model.ModelFiles):
                self._embed(embedder_for(self.found))
        except WaysError as error:
            self.problem = str(error)
        except Exception as error:
            self.problem = f"embedding failed, so prompts are matched by words: {log_unexpected(error)}"
        finally:
            self.loaded.set()

    def _embed(self, embedder: Embedder) -> None:
        self.embedder = embedder
        weights.load()
        for step in (embedder.recall, embedder.embed_frontmatter, embedder.embed_body):
            for profile in self.profiles:
                if self.unwanted.is_set():
                    return
                step(profile)
                _ = profile.terms  # worked out now, the first prompt need not wait for them
            self.loaded.set()

    def wait_briefly(self, case: Case) -> None:
        """Meanwhile, embed the ways that this prompt is likely to need."""
        self.loaded.wait(self.first_needed + LOAD_PATIENCE - time.monotonic())
        if self.embedder:
            best_by_words = np.argsort(-case.word_scores.sum(axis=0))[:LIKELIEST].tolist()
            for at in (*list(case.hits)[:LIKELIEST], *best_by_words):
                self.embedder.embed_frontmatter(self.profiles[at])
        self.join(self.first_needed + PATIENCE - time.monotonic())


@atexit.register
def _finish() -> None:
    """The interpreter aborts if it shuts down under a thread that is inside the model."""
    jobs = [thread for thread in threading.enumerate() if isinstance(thread, EmbeddingJob)]
    for job in jobs:
        job.unwanted.set()
    for job in jobs:
        job.join(5)
