"""Words: which ones carry meaning, their stems, and how telling each is in a prompt."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

if sys.version_info < (3, 15):
    from Stemmer import Stemmer
else:  # the same algorithm in Python, since PyStemmer has no wheel
    from snowballstemmer import stemmer as Stemmer

FILLER = frozenset("a an the please just really very so ok okay um well also".split())  # noqa: SIM905
GRAMMAR = FILLER | frozenset(
    """i me my we our us you your it its is are was were be been am do does did can could would will to of
    and that this these those there i'm i'd i'll i've we're we've it's that's there's let's have has had for
    some in on at as or but with if then than they them their he she his her by""".split()  # noqa: SIM905
)
_WRITTEN = re.compile(r"[\w'./+#-]*[\w+#]|\?")
_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")


def without(text: str, dropped: frozenset[str]) -> str:
    """The text less some words and most punctuation: the model's time goes by the word piece."""
    return " ".join(word for word in _WRITTEN.findall(plain(text)) if word not in dropped) or text


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in _WORD.findall(plain(text)) if word not in GRAMMAR]


@lru_cache(16_384)
def stem(word: str) -> str:
    """Each word gets a new stemmer, which is cheap, since threads may not share one."""
    return str(Stemmer("english").stemWord(word))


def plain(text: str) -> str:
    return text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


@dataclass(frozen=True)
class Lexicon:
    """What is known of terms from sample prompts. It owes nothing to the catalog, whatever its size."""

    rarities: dict[str, float]  # from 0 to 1, which is that of an unknown term
    saliences: dict[str, float]  # log odds of a request for guidance against small talk

    def rarity(self, term: str) -> float:
        return self.rarities.get(term, 1.0)

    def salience(self, term: str) -> float:
        return self.saliences.get(term, 0.0)

    def looks_english(self, found: frozenset[str]) -> bool:
        spelt = [term for term in found if term.isalpha()]
        unknown = [term for term in spelt if term not in self.rarities]
        mostly_ascii = len("".join(spelt).encode()) <= 1.3 * sum(map(len, spelt))
        return mostly_ascii and (len(unknown) < 4 or len(unknown) < 0.7 * len(spelt))

    def overlap(self, these: frozenset[str], others: Iterable[frozenset[str]]) -> float:
        """The cosine, by rarity, to the nearest of some sets of terms."""
        own = self._mass(these)
        nearest = 0.0
        for other in others:
            shared = self._mass(these & other)
            if shared:
                nearest = max(nearest, shared / (own * self._mass(other)) ** 0.5)
        return nearest

    def _mass(self, found: frozenset[str]) -> float:
        return sum(self.rarity(term) ** 2 for term in found)
