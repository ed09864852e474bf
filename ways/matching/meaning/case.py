"""One prompt against one catalog: its gist, what its `pattern` hits are worth, and whom to score."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ways.catalog.regex import Regex, Text
from ways.catalog.way import Way
from ways.matching.match import Match
from ways.matching.meaning import gist, words
from ways.matching.meaning.arrays import Floats, Integers, np
from ways.matching.meaning.profile import Postings
from ways.matching.meaning.words import Lexicon
from ways.matching.request import ends

SHORTLIST = 10
MAX_HITS = 16
SEARCHED = 16_000  # characters at each end of a prompt
EXAMINED = 3  # matches of each pattern
_LETTERS = re.compile(r"[^\W_]+")
_ESCAPE = re.compile(r"\\[a-zA-Z]")
_WORD_END = re.compile(rb"[a-zA-Z]+")


class Hit(NamedTuple):
    """What a `pattern` matched. All but the last field say how convincing that is, the weightiest first."""

    beyond_doubt: bool = False  # a code word or another language, which cannot be judged: never vetoed
    whole: bool = False  # "commit" in "commits", but not in "committee" or "recommit"
    rarity: float = 0.0
    share: float = 0.0  # of the prompt's terms


class Case:
    """Ways are known by their position. `MeaningIndex.judge` explains the arguments."""

    def __init__(
        self,
        prose: str,
        matches: Sequence[Match],
        postings: Postings,
        lexicon: Lexicon,
        may_fire: Callable[[Way], bool] = lambda _: True,
        asked: Way | None = None,
    ) -> None:
        self.ways = postings.ways
        self.profiles = postings.profiles
        self.lexicon = lexicon
        self.sentences = gist.read(prose, lexicon, postings.subjects)
        telling = self.sentences[: gist.TELLING_SENTENCES]
        self.terms = frozenset(term for sentence in telling for term in sentence.terms)
        self.word_scores = postings.scores(self.terms, lexicon)
        self.positions = postings.positions
        self.matches = matches
        text = Text.of(ends(prose, SEARCHED))
        hit = {self.positions[match.way] for match in matches if match.way in self.positions}
        self.hits = {at: self._examined(at, text) for at in sorted(hit)}
        self.may_fire = may_fire
        self.asked = [self.positions[asked]] if asked in self.positions else []

    def shortlist(self, strength: Floats, likely: Integers, among: Integers) -> tuple[list[int], int]:
        """The strongest of the `likely` ways, then those `among` the scorable that were hit or asked for.

        Also how many are there for their strength, since only those are anyone's rivals.
        """
        ranked = likely[np.argsort(-strength[likely], kind="stable")].tolist()
        strongest = list(islice((at for at in ranked if self.may_fire(self.ways[at])), SHORTLIST))
        hit = sorted(self.hits, key=lambda at: -strength[at])[:MAX_HITS]
        extras = [at for at in dict.fromkeys(hit + self.asked) if at not in strongest and at in among]
        return strongest + extras, len(strongest)

    def _examined(self, at: int, text: Text) -> Hit:
        """The most convincing of the first few matches."""
        best = Hit()
        for regex in self.ways[at].triggers.regexes.get("pattern", ()):
            source = _ESCAPE.sub(" ", regex.source).lower()
            for start, end in _first_spans(regex, text):
                matched = text.data[start : min(end, start + 200)].decode(errors="replace").lower()
                # Words that a wildcard passed over say nothing about the pattern.
                spelt = [word for word in _LETTERS.findall(matched) if word in source]
                terms = words.terms(" ".join(spelt))
                rarity = max(map(self.lexicon.rarity, terms), default=0.0)
                share = min(1.0, len(terms) / max(len(self.terms), 1))
                whole = _is_whole(text.data, start, end, matched)
                code_word = whole and (rarity >= 1 or _is_foreign(source, self.profiles[at].subject))
                best = max(best, Hit(code_word, whole, rarity, share), key=lambda hit: hit[:-1])
        if self.lexicon.looks_english(self.terms):
            return best
        return best._replace(beyond_doubt=best.whole)


def _first_spans(regex: Regex, text: Text) -> Iterator[tuple[int, int]]:
    position = 0
    for _ in range(EXAMINED):
        span = regex.span(text, position)
        if not span or span[0] == span[1]:
            return
        yield span
        position = span[1]


def _is_foreign(source: str, subject: tuple[str, ...]) -> bool:
    """Whether a pattern shares no word with the description and vocabulary."""
    return {term[:4] for term in words.terms(source)}.isdisjoint(term[:4] for term in subject)


def _is_whole(text: bytes, start: int, end: int, matched: str) -> bool:
    """Whether a match starts a word, and stops at a word's end or short of it by only an inflection."""
    if start and text[start - 1 : start + 1].isalpha():
        return False
    following = _WORD_END.match(text, end, end + 20)
    if not following or not matched[-1:].isalpha():
        return True
    rest = following[0].decode().lower()
    last = _LETTERS.findall(matched)[-1]
    return all(len(stem) <= len(last) + 1 for stem in words.terms(last + rest))
