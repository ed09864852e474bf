"""Where words begin and end in any script, put so that RE2, which knows only ASCII words, can see it.

Each character of a text is set between two ASCII marks. The mark before it says whether it is part of a
word, and is itself an ASCII word character just where a word begins or ends. So RE2's own `\\b`, tried
between two marked characters, gives our answer. `for_marked` makes a pattern step over the marks.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from itertools import chain

# The mark before a character: the first of each pair inside a word or a gap, the second at a word's edge.
BEFORE_WORD = "!1"
BEFORE_GAP = "#2"
BEFORE_EITHER = "%3"  # CJK beside a Latin word is a word itself, and also what sets that word apart
# The mark after it. A newline is its own marks, for `(?m)`, so the edge of a line's last word is put here.
AFTER = ";"
AFTER_LAST_WORD = "_"
_BEFORE_ANY = BEFORE_WORD + BEFORE_GAP + BEFORE_EITHER
_AFTER_ANY = f"[{AFTER}{AFTER_LAST_WORD}]"
_ANY_WORD = f"[{BEFORE_WORD}{BEFORE_EITHER}].{_AFTER_ANY}"
_ANY_GAP = rf"[{BEFORE_GAP}{BEFORE_EITHER}].{_AFTER_ANY}|\n\n\n"

_STRUCTURE = re.compile(r"\(\?P?<\w+>|\(\?[a-zA-Z-]*+[:)]|[()|*+?^$]|\{\d++(?:,\d*+)?\}|\\[AzbB]")
_TOKEN = re.compile(
    rf"""\\Q.*?(?:\\E|\Z)
    | \\b\{{(?:start|end)(?:-half)?\}}
    | {_STRUCTURE.pattern}
    | \[\^?+\]?+(?:\[:\^?[a-z]++:\]|\\.|[^\]])*+\]?
    | \\[pPx]\{{[^}}]*+\}}? | \\[pP]. | \\x.. | \\[0-7]{{1,3}} | \\.
    | .""",
    re.VERBOSE | re.DOTALL,
)
_RUST_EDGE = re.compile(r"\\[<>]|\\b\{")
_ABOUT_WORDS = re.compile(r"\\[bBwW]")
_PUNCTUATION = re.compile(r"\\\W|[^\w\\.()\[|*+?^$]")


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


@cache
def _mark_between(left: str, right: str) -> str:
    """For a character of the kind `right` that follows one of the kind `left`."""
    marks = BEFORE_GAP if right == Kind.GAP else BEFORE_WORD
    if left == right:
        return marks[left == Kind.UNSPACED]
    return marks[{left, right} not in ({Kind.JOINER, Kind.LATIN}, {Kind.JOINER, Kind.SPACED})]


def has_words_beyond_ascii(text: str) -> bool:
    return any(_kind(char) != Kind.GAP for char in set(text) if not char.isascii())


def marked(text: str) -> str:
    """Three characters for each one of the text."""
    kinds = text.translate({ord(char): _kind(char).value for char in set(text)})
    before = list(map(_mark_between, Kind.GAP + kinds, kinds))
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


def _tokens(pattern: str) -> Iterator[str]:
    """Each piece of structure, and each atom: what matches one character."""
    for token in _TOKEN.findall(pattern):
        if token.startswith(r"\Q"):
            yield from (rf"\x{{{ord(char):x}}}" for char in token[2:].removesuffix(r"\E"))
        else:
            yield token


def _escapes(atom: str) -> list[str]:
    return re.findall(r"\\.", atom)


def without_rust_edges(source: str) -> str:
    """`\\<`, `\\>` and `\\b{start}` with its kin, which RE2 would read as literal text."""
    if not _RUST_EDGE.search(source):
        return source
    tokens = ["", *_tokens(source), ""]
    return "".join(map(_rust_edge, tokens, tokens[1:], tokens[2:]))


def _rust_edge(previous: str, token: str, following: str) -> str:
    opens = token == r"\<" or token.startswith(r"\b{start")
    beside_punctuation = _PUNCTUATION.fullmatch(following if opens else previous)
    if token in (r"\<", r"\>"):
        # People also escape these brackets needlessly, as in `List\<T\>` and `=\>`.
        return token if beside_punctuation else rf"(?:{token}|\b)"
    if token.startswith(r"\b{"):
        return r"\B" if beside_punctuation and token.endswith("-half}") else r"\b"
    return token


def is_about_words(pattern: str) -> bool:
    return bool(_ABOUT_WORDS.search(pattern))


def loosened(pattern: str) -> str:
    """A pattern for unmarked text that matches wherever `for_marked` would, and in more places."""
    pieces = []
    for token in _tokens(pattern):
        if token in (r"\b", r"\B"):
            pieces.append("(?:)")
        elif {r"\w", r"\W"} & set(_escapes(token)):
            pieces.append(rf"(?:{token}|[\x{{80}}-\x{{10ffff}}])")
        else:
            pieces.append(token)
    return "".join(pieces)


def for_marked(pattern: str) -> str:
    """The same pattern for a text from `marked`."""
    pieces = []
    for token in _tokens(pattern):
        if _STRUCTURE.fullmatch(token):
            pieces.append(token)
        else:
            pieces.append(f"(?:{'|'.join(_marked_forms(token))})")
    return "".join(pieces)


def _marked_forms(atom: str) -> list[str]:
    if atom.isalnum():
        return [f"[{_BEFORE_ANY}]{atom}{_AFTER_ANY}"]
    escapes = _escapes(atom)
    # RE2's \W takes in every letter beyond ASCII. The marks decide that, so a part of \W stands in for it.
    narrowed = re.sub(r"\\.", lambda escape: escape[0].replace(r"\W", r"\s"), atom)
    before = _BEFORE_ANY
    forms = [rf"\n{narrowed}\n"]
    if atom.startswith("[^"):
        if r"\w" in escapes:
            before = before.replace(BEFORE_WORD, "")
        if r"\W" in escapes:
            before = before.replace(BEFORE_GAP, "")
    else:
        if r"\w" in escapes:
            forms.append(_ANY_WORD)
        if r"\W" in escapes:
            forms.append(_ANY_GAP)
    return [f"[{before}]{narrowed}{_AFTER_ANY}", *forms]
