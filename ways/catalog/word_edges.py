"""Where words begin and end in any script, put so that RE2, which knows only ASCII words, can see it.

Each character of a text is set between two ASCII marks. The mark before it says whether it is part of a
word, and is itself an ASCII word character just where a word begins or ends. So RE2's own `\\b`, tried
between two marked characters, gives our answer. `regex_rewrite.for_marked` makes a pattern step over marks.
"""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache
from itertools import chain, pairwise, product

# The mark before a character: the first of each pair inside a word or a gap, the second at a word's edge.
BEFORE_WORD = "!1"
BEFORE_GAP = "#2"
BEFORE_EITHER = "%3"  # CJK beside a Latin word is a word itself, and also what sets that word apart
# The mark after it. A newline is its own marks, for `(?m)`, so the edge of a line's last word is put here.
AFTER = ";"
AFTER_LAST_WORD = "_"


class Kind(StrEnum):
    GAP = " "
    JOINER = "0"  # a digit, an underscore or a combining accent
    LATIN = "a"
    SPACED = "s"  # a letter of any other script that puts spaces between words
    HANGUL = "h"
    UNSPACED = "u"  # a word may end after any of these


_KINDS_BY_NAME = {
    Kind.GAP: ("VARIATION SELECTOR",),
    Kind.JOINER: ("COMBINING", "MODIFIER LETTER"),
    Kind.LATIN: ("LATIN", "FULLWIDTH LATIN"),
    Kind.HANGUL: ("HANGUL",),
    Kind.UNSPACED: (
        *("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "BOPOMOFO"),
        *("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"),
    ),
}
_BESIDE_LATIN = re.compile("(?<=[a0])[hu]|[hu](?=[a0])")  # on a string of kinds

# Korean writes particles, and the verbs "do", "become" and "be", onto the noun before them.
_PARTICLES = (
    "이|가|은|는|을|를|의|에|에서|에게|한테|께|께서|로|으로|와|과|랑|도|만|부터|까지|보다|처럼|마다|밖에|"
    "조차|마저|대로|나|든|란|라|라고|라는|라면|야|요|다|고|며|면|지|들|인|인데|인지|일|중|시|후|전|용|좀"
)
_VERBS = "[하해했할한함합되돼됐될된됨됩]|시[키켜켰킬킨]|입니|이에요|예요|이었|였"
_KOREAN_ENDING = re.compile(f"(?<=[가-힣])(?={_VERBS}|(?:{_PARTICLES}){{1,3}}(?![가-힣]))")


@lru_cache(8192)
def _kind(char: str) -> Kind:
    category = unicodedata.category(char)
    if category == "Nd" or char == "_":
        return Kind.JOINER
    if category[0] != "L" and category not in ("Mn", "Mc", "Nl"):
        return Kind.GAP
    name = unicodedata.name(char, "")
    for kind, prefixes in _KINDS_BY_NAME.items():
        if name.startswith(prefixes):
            return kind
    return Kind.SPACED


def _is_edge(left: Kind, right: Kind) -> bool:
    if left == right:
        return left == Kind.UNSPACED
    return {left, right} not in ({Kind.JOINER, Kind.LATIN}, {Kind.JOINER, Kind.SPACED})


def _mark_between(left: Kind, right: Kind) -> str:
    marks = BEFORE_GAP if right == Kind.GAP else BEFORE_WORD
    return marks[_is_edge(left, right)]


_MARK_BETWEEN = {(left.value, right.value): _mark_between(left, right) for left, right in product(Kind, Kind)}


def has_words_beyond_ascii(text: str) -> bool:
    return any(_kind(char) != Kind.GAP for char in set(text) if not char.isascii())


def marked(text: str) -> str:
    """Three characters for each one of the text."""
    kinds = text.translate({ord(char): _kind(char).value for char in set(text)})
    before = list(map(_MARK_BETWEEN.__getitem__, pairwise(Kind.GAP + kinds)))
    after = [AFTER] * len(text)
    if Kind.HANGUL in kinds:
        for ending in _KOREAN_ENDING.finditer(text):
            before[ending.start()] = BEFORE_WORD[True]
    if Kind.HANGUL in kinds or Kind.UNSPACED in kinds:
        for neighbour in _BESIDE_LATIN.finditer(kinds):
            at_edge = before[neighbour.start()] == BEFORE_WORD[True]
            before[neighbour.start()] = BEFORE_EITHER[at_edge]
    for line_end in re.finditer(r"\n|\Z", text):
        at = line_end.start()
        if at and kinds[at - 1] != Kind.GAP:
            after[at - 1] = AFTER_LAST_WORD
        if line_end[0]:
            before[at] = after[at] = "\n"
    return "".join(chain.from_iterable(zip(before, text, after, strict=True)))
