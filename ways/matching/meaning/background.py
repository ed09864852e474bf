"""Embedding a catalog on a thread, so that no hook has to wait for all of it."""

import atexit
import threading
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from ways.base import priority
from ways.base.errors import WaysError, log_unexpected
from ways.matching.meaning import model, weights
from ways.matching.meaning.profile import Profile
from ways.matching.meaning.vectors import Embedder, embedder_for

Located = model.ModelFiles | str | None

_running: set[threading.Thread] = set()
_exiting = threading.Event()


def look(model_folder: Path | None) -> Located:
    """The model's files, or what is wrong, or None if there is simply no model to run."""
    if not model.can_run():
        return None
    try:
        return model.locate(model_folder)
    except (WaysError, OSError) as error:
        return str(error)


class EmbeddingJob:
    """Every way's frontmatter first, then the bodies. The thread ends with the work."""

    def __init__(self, profiles: Sequence[Profile], found: Located) -> None:
        self.found = found
        self._profiles = profiles
        self.problem = found if isinstance(found, str) else None
        self.embedder: Embedder | None = None
        self.loaded = threading.Event()  # the model, and the embeddings that were on disk
        self.done = threading.Event()
        self.unwanted = threading.Event()
        self._urgent: deque[Profile] = deque(maxlen=64)
        if isinstance(found, model.ModelFiles):
            thread = threading.Thread(target=self._run, args=(profiles, found), name="embed", daemon=True)
            _running.add(thread)
            thread.start()
        else:
            self.loaded.set()
            self.done.set()

    def hurry(self, profiles: Sequence[Profile]) -> None:
        """Embed these next: a prompt is waiting for them."""
        self._urgent.extend(profiles)

    def assist(self, deadline: float) -> None:
        """Rather than sit idle, a waiting prompt embeds frontmatter from the other end of the catalog."""
        self.loaded.wait(deadline - time.monotonic())
        for profile in reversed(self._profiles):
            if not self.embedder or self.done.is_set() or time.monotonic() > deadline:
                return
            self.embedder.embed_frontmatter(profile)

    def _may_go_on(self) -> bool:
        priority.give_way()
        return not (_exiting.is_set() or self.unwanted.is_set())

    def _run(self, profiles: Sequence[Profile], files: model.ModelFiles) -> None:
        try:
            priority.give_way()
            self.embedder = embedder = embedder_for(files)
            for profile in profiles:
                if not self._may_go_on():
                    return
                embedder.recall(profile)
            self.loaded.set()
            weights.load()
            for step in (embedder.embed_frontmatter, embedder.embed_body):
                for profile in profiles:
                    if not self._may_go_on():
                        return
                    while self._urgent:
                        embedder.embed_frontmatter(self._urgent.popleft())
                    step(profile)
                    _ = profile.terms  # worked out now, the first prompt need not wait for them
        except WaysError as error:
            self.problem = str(error)
        except Exception as error:
            self.problem = f"embedding failed, so prompts are matched by words: {log_unexpected(error)}"
        finally:
            self.loaded.set()
            self.done.set()
            _running.discard(threading.current_thread())


@atexit.register
def _finish() -> None:
    """The interpreter aborts if it shuts down under a thread that is inside the model."""
    _exiting.set()
    for thread in list(_running):
        thread.join(5)
