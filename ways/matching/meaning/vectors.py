"""A way's embeddings, made once for each model and kept on disk."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from ways.base import places
from ways.matching.meaning import words
from ways.matching.meaning.arrays import Floats, Integers, np, unit
from ways.matching.meaning.encoder import WIDTH, Encoder
from ways.matching.meaning.model import ModelFiles
from ways.matching.meaning.profile import Profile
from ways.matching.meaning.store import Store

SCALE = 400.0  # components of a unit vector stay under 0.32, so this fits them in a byte
MAX_PIECES = 64
# The kinds of text in a way. Its rows are grouped in this order.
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
            stored = [self._stored(text, with_pieces=False) for text in profile.sections()]
            sections = [rows for rows in stored if rows is not None]
            complete = len(sections) == len(stored)
            self.known.setdefault(profile, self._assemble(profile, sections if complete else [], complete))

    def recall(self, profile: Profile) -> None:
        """Make a way matchable if it has been embedded before, which takes a fraction of the time."""
        if profile not in self.known and self._stored(profile.description, with_pieces=True) is not None:
            self.embed_frontmatter(profile)

    def embed_body(self, profile: Profile) -> None:
        self.embed_frontmatter(profile)
        if self.known[profile].complete:
            return
        with self._body_lock:
            if not self.known[profile].complete:
                sections = [self.rows(text) for text in profile.sections()]
                self.known[profile] = self._assemble(profile, sections, True)

    def _assemble(self, profile: Profile, sections: list[Integers], complete: bool) -> Vectors:
        description = self.rows(profile.description, with_pieces=True)
        vocabulary = description[:1]
        if profile.vocabulary:
            vocabulary = self.rows(profile.vocabulary, with_pieces=True)
        examples = self._prompt_rows(profile.examples)
        groups = [
            description[:1],
            vocabulary[:1],
            _stack(sections),
            _stack(examples),
            _stack(self._prompt_rows(profile.not_examples)),
            _stack([description[1:], vocabulary[1:]]),
        ]
        key = _whole_way(groups, len(sections), len(examples))
        return Vectors(key, np.concatenate(groups), tuple(map(len, groups)), complete)

    def _prompt_rows(self, prompts: tuple[str, ...]) -> list[Integers]:
        return [self.rows(words.without(prompt, words.FILLER)) for prompt in prompts]

    def rows(self, text: str, with_pieces: bool = False) -> Integers:
        """The text's vector, followed if asked by that of each word piece."""
        stored = self._stored(text, with_pieces)
        if stored is not None:
            return stored
        pieces = self.encoder.pieces(text[: MAX_PIECES * 20])
        states = self.encoder.states(pieces[:MAX_PIECES])
        exact = [states.mean(axis=0)]
        if with_pieces:
            exact.extend(states[1:-1])
        rows: Integers = np.rint(unit(np.vstack(exact)) * SCALE).clip(-127, 127).astype(np.int8)
        self.store.put(self._key(text, with_pieces), rows.tobytes())
        return rows

    def _stored(self, text: str, with_pieces: bool) -> Integers | None:
        value = self.store.get(self._key(text, with_pieces))
        if value and len(value) % WIDTH == 0:
            return np.frombuffer(value, np.int8).reshape(-1, WIDTH)
        return None

    def _key(self, text: str, with_pieces: bool) -> bytes:
        recipe = f"{SCALE} {MAX_PIECES} {with_pieces} {text}".encode(errors="replace")
        return hashlib.sha256(self.encoder.fingerprint + recipe).digest()[:16]


def _whole_way(groups: list[Integers], sections: int, examples: int) -> Floats:
    """One unit vector, in which a fuller body and more examples count for more."""
    means = [group.mean(axis=0, dtype=np.float32) / SCALE for group in groups]
    body_weight = 1.3 if sections > 1 else 0.8
    from_body = unit(means[SECTION]) * body_weight
    from_examples = means[EXAMPLE] * min(examples, 4) * 0.6
    return unit(means[DESCRIPTION] + means[VOCABULARY] + from_body + from_examples).astype(np.float32)


def _stack(parts: list[Integers]) -> Integers:
    return np.concatenate(parts) if any(map(len, parts)) else np.zeros((1, WIDTH), np.int8)


class WayKeys:
    """The ways' embeddings, as far as they are made, laid out so that all can be scored in one step."""

    def __init__(self, profiles: Sequence[Profile], embedder: Embedder) -> None:
        known = enumerate(map(embedder.known.get, profiles))
        self.vectors = {at: vectors for at, vectors in known if vectors}
        self.ready = np.array(list(self.vectors), int)
        self.matrix = np.zeros((len(profiles), WIDTH), np.float32)
        for at, vectors in self.vectors.items():
            self.matrix[at] = vectors.key


_loading = threading.Lock()


def embedder_for(files: ModelFiles) -> Embedder:
    """Loads the model once for each process."""
    with _loading:
        return _load(files, places.cache() / "embeddings.sqlite")


@lru_cache(1)
def _load(files: ModelFiles, database: Path) -> Embedder:
    return Embedder(Encoder(files), Store(database))
