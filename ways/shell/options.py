"""A program's arguments, sorted into options and operands. None stands for a word that is unknown."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ways.shell.word import UNKNOWN, Words


class Option(NamedTuple):
    name: str  # with its dashes
    value: str | None = ""  # empty if it was given none
    operands_before: int = 0


class Parsed(NamedTuple):
    options: tuple[Option, ...]
    operands: tuple[str | None, ...]  # an unknown word counts as one, though it may be an option
    dashes: int | None = None  # how many operands stand before `--`, if that is there

    def has(self, *spellings: str) -> bool:
        return any(option.name in spellings for option in self.options)

    def values(self, *spellings: str) -> list[str | None]:
        return [option.value for option in self.options if option.name in spellings]


def parse(
    words: Sequence[str | None], valued: Collection[str] = (), *, clusters: bool = True, leading: bool = False
) -> Parsed:
    """`words` come after the program, and `valued` are the options that take a value.

    Without `clusters`, `-force` is one option and not five. Options may stand anywhere before `--`, but
    `leading` ones end at the first operand, and take in the likes of `cargo +nightly` and `env -`.
    """
    options: list[Option] = []
    operands: list[str | None] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            return Parsed(tuple(options), (*operands, *rest), len(operands))
        if word and (word[0] in "-+" if leading else word[0] == "-" and word != "-"):
            options += (Option(*one, len(operands)) for one in _options_in(word, valued, clusters, rest))
        else:
            operands += (word, *rest) if leading else (word,)
    return Parsed(tuple(options), tuple(operands))


def _options_in(
    word: str, valued: Collection[str], clusters: bool, rest: Iterator[str | None]
) -> Iterator[tuple[str, str | None]]:
    """In `-am text` or `-amtext`, the first letter that takes a value takes what follows it."""
    name, equals, attached = word.partition("=")
    if name in valued or word.startswith("--") or not (clusters or word[:2] in valued):
        yield name, next(rest, "") if name in valued and not equals else attached
        return
    for end, letter in enumerate(word[1:], 2):
        if f"-{letter}" in valued or word.startswith("=", end):
            yield f"-{letter}", word[end:].removeprefix("=") if word[end:] else next(rest, "")
            return
        yield f"-{letter}", ""


def past_options(words: Words, valued: str = "") -> Words:
    """The words from the first operand on."""
    rest = parse([word.value for word in words], valued.split(), leading=True).operands
    return words[len(words) - len(rest) :]


def option_values(words: Words, names: str) -> list[str]:
    """For a program whose other options we do not know. A value with a glob in it is unknown."""
    globs = {word.value for word in words if word.is_glob}
    parsed = parse([word.value for word in words], names.split(), clusters=False)
    return [UNKNOWN if value is None or value in globs else value for value in parsed.values(*names.split())]
