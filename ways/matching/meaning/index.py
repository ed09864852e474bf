"""A catalog's ways, ready to be matched with prompts."""

import atexit
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from ways.base.errors import WaysError, log_unexpected
from ways.catalog.way import Way
from ways.matching.match import Found, Match
from ways.matching.meaning import gist, model, signals, verdict, weights
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.case import Case
from ways.matching.meaning.profile import Postings, Profile, profile_of
from ways.matching.meaning.vectors import Embedder, WayKeys, embedder_for
from ways.matching.meaning.verdict import Score
from ways.matching.request import read

PATIENCE = 0.65  # seconds that a new catalog's first prompt waits for embeddings
LOAD_PATIENCE = 2.5  # for the model and what is on disk: about 0.5 s unless the machine is overloaded
LIKELIEST = 20  # ways whose frontmatter a prompt embeds for itself, if they are not ready
KEPT_TABLES = 4  # of as many catalogs: those of 1,200 ways take 4 MB

_postings = lru_cache(KEPT_TABLES)(lambda index: Postings(index.ways))
_final_keys = lru_cache(KEPT_TABLES)(lambda job: WayKeys(job.profiles, job.embedder))


class MeaningIndex:
    """`ways` are those with `by_meaning`, which are embedded in the background. Threads may share it."""

    def __init__(self, ways: Sequence[Way], on_failure: Sequence[Way], folder: Path | None) -> None:
        self.ways = ways
        self._on_failure = on_failure
        self._folder = folder
        self._job: EmbeddingJob | None = None
        self._current_job()

    def _current_job(self) -> "EmbeddingJob":
        """`ways install` may have fetched or mended the model since the last one."""
        if self._job and self._job.embedder:
            return self._job
        found = model.look(self._folder) if self.ways else None
        if not self._job or found != self._job.found:
            self._job = EmbeddingJob([profile_of(way) for way in self.ways], found)
            weakref.finalize(self, self._job.unwanted.set)
        return self._job

    def wait(self) -> None:
        """Return when every way is embedded and on disk."""
        self._current_job().join()

    def judge(
        self,
        text: str,
        hits: list[Match],
        sensitivity: str,
        may_fire: Callable[[Way], bool] = lambda _: True,
        asked: Way | None = None,
    ) -> Found:
        """`hits` are those of `pattern`. The way that is `asked` for is scored in any case."""
        request = read(text)
        found, outline, disowned = Found(hits), None, set()
        if self.ways:
            job = self._current_job()
            job.first_needed = job.first_needed or time.monotonic()
            case = Case(request.prose, hits, _postings(self), weights.load().lexicon, may_fire, asked)
            scores, outline = _scores(case, job, sensitivity)
            found = verdict.decide(case, scores)
            found.notices += [job.problem] if job.problem else []
            disowned = {self.ways[at] for at, score in scores.items() if score.disowned}
        if on_failure := [way for way in self._on_failure if way not in disowned]:
            verdict.add_failure(found, on_failure, request, outline, sensitivity)
        return found


def _scores(case: Case, job: "EmbeddingJob", sensitivity: str) -> tuple[dict[int, Score], Floats | None]:
    """By the model for the ways that are embedded, and by words for the rest. Also the outline."""
    if not case.sentences:
        return {}, None
    learned = weights.load()
    scores: dict[int, Score] = {}
    outline = None
    ready = np.zeros(0, int)
    if job.is_alive():
        job.wait_briefly(case)
    if embedder := job.embedder:
        keys = WayKeys(job.profiles, embedder) if job.is_alive() else _final_keys(job)
        embedded = gist.embed(case.sentences, embedder.encoder)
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
        self.start()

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
