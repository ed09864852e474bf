"""A word of a shell command, and how to step over options."""

import os
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

from ways.base.paths import MAX_PATH, true_name

# Stands inside a value for a part that the text does not settle. Unicode never assigns it.
UNKNOWN = "\ufdd0"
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
    """By its usual name: `/bin/rm`, `rm.exe` and Homebrew's `grm` are all `rm`."""
    name = words[0].value.rpartition("/")[2].removesuffix(".exe")
    return name[1:] if _GNU.fullmatch(name) else name


def resolve(folder: str, path: str) -> str:
    """`path` as an absolute one, seen from `folder`. Either may be unknown."""
    joined = os.path.join(folder, path)
    if UNKNOWN in joined or len(joined) > MAX_PATH:
        return UNKNOWN
    return true_name(os.path.normpath(joined))


def past_assignments(words: Words) -> Words:
    first = 0
    while first < len(words) and ASSIGNMENT.match(words[first].value):
        first += 1
    return words[first:]


def past_options(words: Words, valued: Collection[str]) -> Words:
    """`valued` are the options whose value is the next word."""
    at = 0
    while at < len(words) and words[at].value.startswith(("-", "+")):
        option = words[at].value
        if option == "--":
            return words[at + 1 :]
        at += 2 if takes_next(option, valued) else 1
    return words[at:]


def takes_next(option: str, valued: Collection[str]) -> bool:
    if option in valued or option.startswith("--"):
        return option in valued
    # In a cluster such as -Eu, the first letter that wants a value takes the rest.
    for at, letter in enumerate(option[1:], 2):
        if f"-{letter}" in valued:
            return at == len(option)
    return False


def option_values(words: Sequence[Word], names: Collection[str]) -> list[str]:
    """The values of `-C x`, `-Cx`, `--dir x` and `--dir=x`. One with a glob in it is unknown."""
    values = []
    for at, word in enumerate(words):
        name, equals, attached = word.value.partition("=")
        if word.value == "--":
            break
        if word.value in names and at + 1 < len(words):
            values.append(UNKNOWN if words[at + 1].is_glob else words[at + 1].value)
        elif equals and name in names:
            values.append(attached)
        elif word.value[:2] in names:
            values.append(word.value[2:])
    return values
