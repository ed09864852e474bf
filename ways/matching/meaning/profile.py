"""What a way says about itself, in the forms that are compared with a prompt."""

import re
import sys
import threading
from collections import Counter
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
        return hashes(every), weights.astype(np.float16)


def hashes(terms: list[str]) -> Integers:
    return np.array([crc32(term.encode(errors="replace")) for term in terms], dtype=np.uint32)


_shared: WeakValueDictionary[tuple[object, ...], Profile] = WeakValueDictionary()
_lock = threading.Lock()


def profile_of(way: Way) -> Profile:
    """The same object for the same content, so that catalogs share what is worked out from it."""
    examples, not_examples = way.triggers.examples[:MAX_EXAMPLES], way.triggers.not_examples[:MAX_EXAMPLES]
    content = (way.triggers.description, way.triggers.vocabulary, examples, not_examples, way.body)
    with _lock:
        return _shared.setdefault(content, Profile(*content))
