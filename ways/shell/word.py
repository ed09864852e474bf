"""A word of a shell command."""

import os
import re
from itertools import dropwhile
from typing import NamedTuple, TypeAlias

from ways.base.paths import MAX_PATH, true_name

# Stands inside a value for a part that the text does not settle. Unicode never assigns it.
UNKNOWN = "\ufdd0"
QUALIFIERS = "\ufdd4"  # stands for each bracket of zsh's `*(.)`
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=(.*)", re.DOTALL)
_GNU = re.compile(r"g(rm|cp|mv|ln|dd|tee|cat|sed|awk|make|env|find|xargs|shred|install|truncate|timeout)")
BARE = re.compile(r"[\w@%+=:,./-]+")


class Word(NamedTuple):
    written: str
    value: str  # without its quotes
    is_text: bool = False  # quoted, or only printed or searched for: no match may begin here
    is_glob: bool = False


Words: TypeAlias = tuple[Word, ...]
UNKNOWN_WORD = Word("{}", UNKNOWN, is_text=True)


def known(value: str) -> str | None:
    return None if UNKNOWN in value else value


def plainly(word: Word) -> str:
    """A word without needless quotes."""
    return word.value if BARE.fullmatch(word.value) else word.written


def program(words: Words) -> str:
    """By its usual name: `/bin/rm`, `rm.exe` and Homebrew's `grm` are all `rm`. npx adds `@version`."""
    name = words[0].value.rpartition("/")[2].partition("@")[0].removesuffix(".exe")
    return name[1:] if _GNU.fullmatch(name) else name


def resolve(folder: str, path: str) -> str:
    """`path` as an absolute one, seen from `folder`. Either may be unknown."""
    joined = os.path.join(folder, path)
    if UNKNOWN in joined or len(joined) > MAX_PATH:
        return UNKNOWN
    return true_name(os.path.normpath(joined))


def past_assignments(words: Words) -> Words:
    return tuple(dropwhile(lambda word: ASSIGNMENT.match(word.value), words))
