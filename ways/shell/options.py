"""A program's arguments, sorted into options and operands. None stands for a word that is unknown."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Option(NamedTuple):
    name: str  # with its dashes
    value: str | None = ""  # empty if it was given none
    operands_before: int = 0


@dataclass(frozen=True)
class Parsed:
    options: tuple[Option, ...]
    operands: tuple[str | None, ...]  # an unknown word counts as one, though it may be an option
    dashes: int | None = None  # how many operands stand before `--`, if that is there

    def has(self, *spellings: str) -> bool:
        return any(option.name in spellings for option in self.options)

    def values(self, *spellings: str) -> list[str | None]:
        return [option.value for option in self.options if option.name in spellings]


def parse(words: Sequence[str | None], valued: Collection[str] = (), *, clusters: bool = True) -> Parsed:
    """`words` come after the program, and `valued` are the options that take a value.

    Options may stand anywhere before `--`. Without `clusters`, `-force` is one option and not five.
    """
    options: list[Option] = []
    operands: list[str | None] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            return Parsed(tuple(options), (*operands, *rest), len(operands))
        if word is None or word == "-" or not word.startswith("-"):
            operands.append(word)
            continue
        is_cluster = clusters and not word.startswith("--") and word.partition("=")[0] not in valued
        read = _cluster if is_cluster else _single
        options += (Option(name, value, len(operands)) for name, value in read(word, valued, rest))
    return Parsed(tuple(options), tuple(operands))


def _single(word: str, valued: Collection[str], rest: Iterator[str | None]) -> list[tuple[str, str | None]]:
    name, equals, attached = word.partition("=")
    return [(name, next(rest, "") if name in valued and not equals else attached)]


def _cluster(word: str, valued: Collection[str], rest: Iterator[str | None]) -> list[tuple[str, str | None]]:
    """In `-am text` or `-amtext`, the first letter that takes a value takes what follows it."""
    found: list[tuple[str, str | None]] = []
    for end, letter in enumerate(word[1:], 2):
        name, attached = f"-{letter}", word[end:]
        if name in valued or attached.startswith("="):
            return [*found, (name, attached.removeprefix("=") if attached else next(rest, ""))]
        found.append((name, ""))
    return found
