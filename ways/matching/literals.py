"""Words of which a text must hold one if a regex is to match it. They can only rule a match out."""

import re
import warnings
from functools import lru_cache
from importlib import import_module
from typing import Any

_SHORTEST = 3  # a shorter word is in nearly every output
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT")

Words = frozenset[str] | None  # in lower case; None if nothing can be ruled out


@lru_cache(1024)
def required(pattern: str) -> Words:
    """RE2 does not show its parse, so Python's is used wherever the two dialects agree."""
    if "[:" in pattern or r"\Q" in pattern:
        return None
    try:
        with warnings.catch_warnings(action="error"):
            return _of_sequence(import_module("re._parser").parse(pattern))
    except (re.error, Warning, RecursionError, OverflowError):
        return None


def _of_sequence(items: Any) -> Words:
    """Every item has to match, so the most telling one will do."""
    options: list[Words] = []
    run = ""
    for kind, value in items:
        if kind.name == "LITERAL" and _lowers_plainly(chr(value)):
            run += chr(value).lower()
            continue
        options += [frozenset([run]), _of_item(kind.name, value)]
        run = ""
    usable = [words for words in (*options, frozenset([run])) if words and _weakest(words) >= _SHORTEST]
    return max(usable, key=_weakest, default=None)


def _of_item(kind: str, value: Any) -> Words:
    if kind == "SUBPATTERN":
        return _of_sequence(value[-1])
    if kind in _REPEATS and value[0] > 0:
        return _of_sequence(value[-1])
    if kind != "BRANCH":
        return None
    words: set[str] = set()
    for branch in value[-1]:
        own = _of_sequence(branch)
        if own is None:
            return None
        words |= own
    return frozenset(words)


def _weakest(words: frozenset[str]) -> int:
    return min(map(len, words))


def _lowers_plainly(character: str) -> bool:
    """Beyond ASCII, languages disagree about case. A line break may be ours, between two streams."""
    return character != "\n" and (character.isascii() or character.lower() == character.upper())
