"""Rewriting a regex so that RE2 takes Rust's word edges, and knows the words of every script."""

import re
from collections.abc import Iterator

from ways.catalog.word_edges import AFTER, AFTER_LAST_WORD, BEFORE_EITHER, BEFORE_GAP, BEFORE_WORD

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

_BEFORE_ANY = BEFORE_WORD + BEFORE_GAP + BEFORE_EITHER
_AFTER_ANY = f"[{AFTER}{AFTER_LAST_WORD}]"
_ANY_WORD = f"[{BEFORE_WORD}{BEFORE_EITHER}].{_AFTER_ANY}"
_ANY_GAP = rf"[{BEFORE_GAP}{BEFORE_EITHER}].{_AFTER_ANY}|\n\n\n"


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
    """The same pattern for a text from `word_edges.marked`."""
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
