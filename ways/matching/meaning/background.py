"""Embedding a catalog on a thread. The bodies of 1,200 ways take most of a minute, which no hook can wait."""

import atexit
import threading
from collections.abc import Sequence

from ways.base.errors import WaysError, log_unexpected
from ways.matching.meaning import model, weights
from ways.matching.meaning.profile import Profile
from ways.matching.meaning.vectors import Embedder, embedder_for


class EmbeddingJob(threading.Thread):
    """Every way's frontmatter first, then the bodies."""

    def __init__(self, profiles: Sequence[Profile], found: model.Located) -> None:
        super().__init__(name="embed", daemon=True)
        self.found = found
        self._profiles = profiles
        self.problem = found if isinstance(found, str) else None
        self.embedder: Embedder | None = None
        self.loaded = threading.Event()  # the model, and the embeddings that were on disk
        self.unwanted = threading.Event()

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
            for profile in self._profiles:
                if self.unwanted.is_set():
                    return
                step(profile)
                _ = profile.terms  # worked out now, the first prompt need not wait for them
            self.loaded.set()


@atexit.register
def _finish() -> None:
    """The interpreter aborts if it shuts down under a thread that is inside the model."""
    jobs = [thread for thread in threading.enumerate() if isinstance(thread, EmbeddingJob)]
    for job in jobs:
        job.unwanted.set()
    for job in jobs:
        job.join(5)
