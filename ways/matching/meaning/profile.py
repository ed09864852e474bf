"""What ways say about themselves, in the forms that are compared with a prompt's words."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary
from zlib import crc32

from ways.catalog.way import Way
from ways.matching.meaning import words
from ways.matching.meaning.arrays import Floats, Integers, np

MAX_BODY = 8000  # characters
MAX_SECTIONS = 6
MAX_EXAMPLES = 40

_UNSPOKEN = re.compile(r"```.*?```|<!--.*?-->|^#+ See Also.*", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_HEADING = re.compile(r"\n#+ ")
_MARKUP = re.compile(r"[|*`#]|-{2,}")


@dataclass(frozen=True, eq=False)
class Profile:
    description: str
    vocabulary: str
    examples: tuple[str, ...]
    not_examples: tuple[str, ...]
    body: str

    def sections(self) -> list[str]:
        parts = _HEADING.split(_UNSPOKEN.sub("", self.body[:MAX_BODY]))
        texts = (" ".join(_MARKUP.sub(" ", part).split()) for part in parts)
        return [text for text in texts if len(text) > 40][:MAX_SECTIONS]

    @cached_property
    def subject(self) -> tuple[str, ...]:
        """The terms of the description and the vocabulary."""
        return tuple(map(sys.intern, words.terms(f"{self.description} {self.vocabulary}"[:MAX_BODY])))

    @cached_property
    def example_terms(self) -> tuple[frozenset[str], ...]:
        return tuple(frozenset(words.terms(text)) for text in self.examples)

    @cached_property
    def not_example_terms(self) -> tuple[frozenset[str], ...]:
        return tuple(frozenset(words.terms(text)) for text in self.not_examples)

    @cached_property
    def terms(self) -> tuple[Integers, Floats]:
        """Each term's hash, and BM25's saturated count of it in the frontmatter and in the body."""
        head: dict[str, float] = dict(Counter(self.subject))
        for example in self.example_terms:
            for term in example:
                head[term] = head.get(term, 0) + 0.5
        body = Counter(words.terms(self.body[:MAX_BODY]))
        every = list(head.keys() | body.keys())
        counts = np.array([(head.get(term, 0), body[term]) for term in every], np.float32).reshape(-1, 2)
        lengths = np.array([len(self.subject) / 25, body.total() / 250])
        weights = counts / (counts + 1.2 * (0.5 + 0.5 * lengths))
        return _hashes(every), weights.astype(np.float16)


def _hashes(terms: list[str]) -> Integers:
    return np.array([crc32(term.encode(errors="replace")) for term in terms], dtype=np.uint32)


_shared: WeakValueDictionary[tuple[object, ...], Profile] = WeakValueDictionary()


def profile_of(way: Way) -> Profile:
    """The same object for the same content, so that catalogs share what is worked out from it."""
    examples, not_examples = way.triggers.examples[:MAX_EXAMPLES], way.triggers.not_examples[:MAX_EXAMPLES]
    content = (way.triggers.description, way.triggers.vocabulary, examples, not_examples, way.body)
    return _shared.setdefault(content, Profile(*content))


class Postings:
    """Which ways use each term. Ways are known by their position."""

    def __init__(self, ways: Sequence[Way]) -> None:
        self.ways = ways
        self.profiles = [profile_of(way) for way in ways]
        self.positions = {way: at for at, way in enumerate(ways)}
        self.subjects = frozenset(term for profile in self.profiles for term in profile.subject)
        hashed, weights = zip(*(profile.terms for profile in self.profiles), strict=True)
        every = np.concatenate(hashed)
        order = every.argsort(kind="stable")
        self._hashes = every[order]
        self._owners = np.repeat(np.arange(len(ways), dtype=np.uint16), list(map(len, hashed)))[order]
        self._weights = np.concatenate(weights)[order]

    def scores(self, terms: frozenset[str], lexicon: words.Lexicon) -> Floats:
        """For each way: BM25 on the frontmatter and on the body, and the rarity summed over its own terms."""
        listed = sorted(terms)
        wanted = _hashes(listed)
        starts = self._hashes.searchsorted(wanted)
        ends = self._hashes.searchsorted(wanted, "right")
        users = ends - starts  # how many ways use each term
        entries = np.arange(users.sum()) + np.repeat(ends - users.cumsum(), users)  # each range, end to end
        # A term that most ways use cannot choose between them. The margin keeps small catalogs out of this.
        commonness = users / (len(self.ways) + 150)
        rarities = np.array([lexicon.rarity(term) for term in listed])
        worth = np.repeat(rarities * 1.3 / (1 + 6 * commonness), users)
        owners = self._owners[entries]
        head, body = self._weights[entries].T.astype(np.float32)
        totals = [np.bincount(owners, worth * weight, len(self.ways)) for weight in (head, body, head > 0)]
        return np.array(totals, np.float32)
