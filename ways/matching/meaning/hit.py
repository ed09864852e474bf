"""What a `pattern` hit is worth, going by the text that it matched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ways.catalog.regex import Regex, Text
from ways.catalog.way import Way
from ways.matching.meaning import words
from ways.matching.meaning.profile import Profile
from ways.matching.meaning.words import Lexicon

SEARCHED = 16_000  # characters at each end of a prompt
EXAMINED = 3  # matches of each pattern
_LETTERS = re.compile(r"[^\W_]+")
_ESCAPE = re.compile(r"\\[a-zA-Z]")
_WORD_END = re.compile(rb"[a-zA-Z]+")


@dataclass(frozen=True)
class Hit:
    whole: bool = False  # "commit" in "commits", but not in "committee" or "recommit"
    share: float = 0.0  # of the prompt's terms
    rarity: float = 0.0
    beyond_doubt: bool = False  # a code word or another language, which cannot be judged: never vetoed


def searched(prompt: str) -> Text:
    return Text.of(prompt if len(prompt) < 2 * SEARCHED else f"{prompt[:SEARCHED]}\n{prompt[-SEARCHED:]}")


def examine(way: Way, profile: Profile, text: Text, size: int, lexicon: Lexicon) -> Hit:
    """The most convincing of the first few matches. `size` is the number of terms in the request."""
    best = Hit()
    for regex in way.triggers.regexes.get("pattern", ()):
        source = _ESCAPE.sub(" ", regex.source).lower()
        for start, end in _first_spans(regex, text):
            matched = text.data[start : min(end, start + 200)].decode(errors="replace").lower()
            # Words that a wildcard passed over say nothing about the pattern.
            spelt = [word for word in _LETTERS.findall(matched) if word in source]
            terms = words.terms(" ".join(spelt))
            rarity = max(map(lexicon.rarity, terms), default=0.0)
            share = min(1.0, len(terms) / max(size, 1))
            whole = _starts_word(text.data, start) and _ends_word(text.data, end, matched)
            code_word = whole and (rarity >= 1 or _is_foreign(source, profile.subject))
            best = max(best, Hit(whole, share, rarity, code_word), key=_conviction)
    return best


def _first_spans(regex: Regex, text: Text) -> Iterator[tuple[int, int]]:
    position = 0
    for _ in range(EXAMINED):
        span = regex.span(text, position)
        if not span or span[0] == span[1]:
            return
        yield span
        position = span[1]


def _conviction(hit: Hit) -> tuple[bool, bool, float]:
    return hit.beyond_doubt, hit.whole, hit.rarity


def _is_foreign(source: str, subject: tuple[str, ...]) -> bool:
    """Whether a pattern shares no word with the description and vocabulary."""
    return {term[:4] for term in words.terms(source)}.isdisjoint(term[:4] for term in subject)


def _starts_word(text: bytes, start: int) -> bool:
    return not (start and text[start - 1 : start + 1].isalpha())


def _ends_word(text: bytes, end: int, matched: str) -> bool:
    """Whether the match stops at a word's end, or short of it by no more than an inflection."""
    following = _WORD_END.match(text, end, end + 20)
    if not following or not matched[-1:].isalpha():
        return True
    rest = following[0].decode().lower()
    last = _LETTERS.findall(matched)[-1]
    return all(len(stem) <= len(last) + 1 for stem in words.terms(last + rest))
