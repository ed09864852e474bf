"""A way's embeddings, made once for each model and kept on disk."""

import hashlib
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from ways.base import places
from ways.matching.meaning import words
from ways.matching.meaning.arrays import Floats, Integers, np, unit
from ways.matching.meaning.encoder import WIDTH, Encoder
from ways.matching.meaning.model import Files
from ways.matching.meaning.profile import Profile
from ways.matching.meaning.store import Store

SCALE = 400.0  # components of a unit vector stay under 0.32, so this fits them in a byte
MAX_PIECES = 64
DESCRIPTION, VOCABULARY, SECTION, EXAMPLE, NOT_EXAMPLE, PIECE = range(6)


@dataclass(frozen=True, eq=False)
class Vectors:
    key: Floats  # the whole way in one unit vector
    rows: Integers  # unit vectors times SCALE, grouped by kind
    counts: tuple[int, ...]  # of each kind; an empty kind has one row of zeros
    complete: bool  # the body is embedded too


class Embedder:
    """Safe to share between threads."""

    def __init__(self, encoder: Encoder, store: Store) -> None:
        self.encoder = encoder
        self.store = store
        self.known: WeakKeyDictionary[Profile, Vectors] = WeakKeyDictionary()
        # Catalogs mostly hold the same ways, so their threads would otherwise each embed all of them.
        self._body_lock = threading.Lock()

    def embed_frontmatter(self, profile: Profile) -> None:
        """Make a way matchable. Its body, which takes ten times as long, is used if it is on disk."""
        if profile not in self.known:
            stored = [self._stored(text, False) for text in profile.sections()]
            sections = [rows for rows in stored if rows is not None]
            complete = len(sections) == len(stored)
            self.known.setdefault(profile, self._assemble(profile, sections if complete else [], complete))

    def recall(self, profile: Profile) -> None:
        """Make a way matchable if it has been embedded before, which takes a fraction of the time."""
        if profile not in self.known and self._stored(profile.description, True) is not None:
            self.embed_frontmatter(profile)

    def embed_body(self, profile: Profile) -> None:
        if not self.is_complete(profile):
            with self._body_lock:
                if not self.is_complete(profile):
                    sections = [self._rows(text) for text in profile.sections()]
                    self.known[profile] = self._assemble(profile, sections, True)

    def is_complete(self, profile: Profile) -> bool:
        vectors = self.known.get(profile)
        return vectors is not None and vectors.complete

    def _assemble(self, profile: Profile, sections: list[Integers], complete: bool) -> Vectors:
        description = self._rows(profile.description, True)
        vocabulary = self._rows(profile.vocabulary, True) if profile.vocabulary else description[:1]
        examples, not_examples = (
            [self._rows(words.without(text, words.FILLER)) for text in texts]
            for texts in (profile.examples, profile.not_examples)
        )
        pieces = [description[1:], vocabulary[1:]]
        groups = [
            _stack(g) for g in ([description[:1]], [vocabulary[:1]], sections, examples, not_examples, pieces)
        ]
        means = [group.mean(axis=0, dtype=np.float32) / SCALE for group in groups]
        body = unit(means[SECTION]) * (1.3 if len(sections) > 1 else 0.8)
        key = unit(
            means[DESCRIPTION] + means[VOCABULARY] + body + means[EXAMPLE] * min(len(examples), 4) * 0.6
        )
        return Vectors(key.astype(np.float32), np.concatenate(groups), tuple(map(len, groups)), complete)

    def _rows(self, text: str, with_pieces: bool = False) -> Integers:
        """The text's vector, followed if asked by that of each word piece."""
        if (rows := self._stored(text, with_pieces)) is None:
            states = self.encoder.states(self.encoder.pieces(text[: MAX_PIECES * 20])[:MAX_PIECES])
            exact = np.vstack([states.mean(axis=0), *(states[1:-1] if with_pieces else ())])
            rows = np.rint(unit(exact) * SCALE).clip(-127, 127).astype(np.int8)
            self.store.put(self._key(text, with_pieces), rows.tobytes())
        return rows

    def _stored(self, text: str, with_pieces: bool) -> Integers | None:
        value = self.store.get(self._key(text, with_pieces))
        return np.frombuffer(value, np.int8).reshape(-1, WIDTH) if value and not len(value) % WIDTH else None

    def _key(self, text: str, with_pieces: bool) -> bytes:
        recipe = f"{SCALE} {MAX_PIECES} {with_pieces} {text}".encode(errors="replace")
        return hashlib.sha256(self.encoder.fingerprint + recipe).digest()[:16]


def _stack(parts: list[Integers]) -> Integers:
    return np.concatenate(parts) if any(map(len, parts)) else np.zeros((1, WIDTH), np.int8)


_loading = threading.Lock()


def embedder_for(files: Files) -> Embedder:
    """Loads the model once for each process."""
    with _loading:
        return _load(files, places.cache() / "embeddings.sqlite")


@lru_cache(1)
def _load(files: Files, database: Path) -> Embedder:
    embedder = Embedder(Encoder(files), Store(database))
    embedder.store.trim()
    return embedder
