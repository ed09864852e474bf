"""A command as its program's table reads it, and what kind of verb it has."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import pairwise

from ways.checks import table
from ways.checks.table import Rules, Table
from ways.checks.wording import HIDDEN, code, is_secret, masked
from ways.shell import SimpleCommand, options
from ways.shell.word import UNKNOWN

_RUNNERS = "pnpm|yarn|bun|microk8s|minikube|k3s|k0s|php*|sail|python*"  # as in `pnpm cdk`
_RUNNER_OPTIONS = ("-C", "--dir", "-F", "--filter", "--cwd", "-d", "-W", "-X")
_BEFORE_PROGRAM = {"run": 1, "workspace": 2}  # how many words, as in `yarn workspace api prisma`
_OFF = ("false", "none", "0")
_MOST_OPERANDS = 24  # no verb stands further in


class Kind(IntEnum):
    LOOKS = 0
    UNLISTED = 1
    CHANGES = 2
    FINAL = 3
    DESTROYS = 4


@dataclass(frozen=True)
class Use:
    """In its words, UNKNOWN stands for each part that the call's text does not settle."""

    table: Table
    words: tuple[str, ...]  # from the program on
    parsed: options.Parsed
    operands: tuple[str, ...]
    doubtful: frozenset[int]  # operands that may be the value of an option that the table lacks

    def quoted(self) -> str:
        return code(" ".join(shlex.quote(word) if " " in word else word for word in self.without_secrets()))

    def without_secrets(self) -> list[str]:
        shown = []
        for before, word in pairwise(("", *self.words)):
            name = word.partition("=")[0]
            if self._takes_secret(before) and not word.startswith("--"):
                shown.append(HIDDEN)
            elif "=" in word and self._takes_secret(name):
                shown.append(f"{name}={HIDDEN}")
            elif word[:2] in self.table.secret and word[2:]:
                shown.append(word[:2] + HIDDEN)
            else:
                shown.append(masked(word))
        return shown

    def _takes_secret(self, word: str) -> bool:
        is_named_so = word.startswith("-") and "=" not in word and is_secret(word)
        return word in self.table.secret or (is_named_so and word not in self.table.flags)


@lru_cache(64)  # each check of a table asks
def use_of(command: SimpleCommand) -> Use | None:
    """None if the command's program has no table."""
    words = command.partial_words
    if is_like(command.program, _RUNNERS):
        rest = options.parse(words[1:], _RUNNER_OPTIONS, leading=True).operands
        inner = [word or "" for word in rest if word != "--"]
        inner = inner[_BEFORE_PROGRAM.get(inner[0], 0) :] if inner else []
        if inner and (name := inner[0].rpartition("/")[2]) in table.programs():
            return read(table.load(name), inner)
    return read(table.load(command.program), words) if command.program in table.programs() else None


def read(known: Table, words: Sequence[str]) -> Use:
    arguments = [word for word in words[1:] if word != "--" or not known.reads_past_dashes]
    for at, (word, following) in enumerate(pairwise(arguments)):
        if word in known.secret and following.startswith("-"):
            arguments[at] += "="  # as in `mysql -p -e`, it asks for its value
    parsed = options.parse(arguments, known.valued, clusters=known.clusters)
    last_before = {option.operands_before: option for option in parsed.options}
    doubtful = frozenset(
        at
        for at, option in last_before.items()
        if not option.value and option.name not in known.flags and option.name not in known.valued
    )
    return Use(known, tuple(words), parsed, tuple(word or "" for word in parsed.operands), doubtful)


def kind_of(use: Use, rules: Rules) -> Kind:
    """Of the patterns that fit, the one that begins first counts, then the most exact, then the gravest."""
    if use.parsed.has("--help") or any(_surely_fits(pattern, use) for pattern in use.table.dry_run):
        return Kind.LOOKS
    listed = {
        Kind.LOOKS: [pattern for pattern in rules.looks if _surely_fits(pattern, use)],
        Kind.CHANGES: rules.changes,
        Kind.FINAL: rules.final,
        Kind.DESTROYS: rules.destroys,
    }
    ranked = [
        (-start, sum("*" not in word for word in pattern.split()), len(pattern.split()), kind)
        for kind, patterns in listed.items()
        for pattern in patterns
        if (start := _start(pattern, use)) is not None
    ]
    if ranked:
        return max(ranked)[-1]
    return Kind.LOOKS if rules.only_listed or not use.operands else Kind.UNLISTED


def fits(pattern: str, use: Use) -> bool:
    """In any reading of the options that the table lacks, so that none of them hides a verb."""
    return _start(pattern, use) is not None


def parts(pattern: str) -> tuple[list[str], list[str]]:
    """Its operands and its options."""
    words = pattern.split()
    return [word for word in words if word[0] != "-"], [word for word in words if word[0] == "-"]


def is_like(word: str, pattern: str) -> bool:
    return any(fnmatchcase(word, one) if "*" in one else word == one for one in pattern.split("|"))


def _start(pattern: str, use: Use) -> int | None:
    """How many operands a leading `**` passes over; None if the pattern does not fit."""
    verbs, wanted = parts(pattern)
    if not all(_is_given(option, use) for option in wanted):
        return None
    optional = use.doubtful | {at for at, word in enumerate(use.operands) if word == UNKNOWN}
    if verbs[:1] != ["**"]:
        return 0 if _leads(verbs, use.operands, optional) else None
    starts = range(min(len(use.operands), _MOST_OPERANDS))
    return next((at for at in starts if _leads(verbs[1:], use.operands, optional, at)), None)


def _surely_fits(pattern: str, use: Use) -> bool:
    """Whether or not the options that the table lacks take a value."""
    verbs, wanted = parts(pattern)
    sure = [word for at, word in enumerate(use.operands) if at not in use.doubtful]
    return all(_is_given(option, use, surely=True) for option in wanted) and all(
        _leads(verbs, reading, frozenset()) for reading in (use.operands, sure)
    )


def _leads(verbs: list[str], operands: Sequence[str], optional: frozenset[int], start: int = 0) -> bool:
    places = {start}
    for verb in verbs:
        for at in range(min(len(operands), _MOST_OPERANDS)):
            if at in places and (verb == "**" or at in optional):
                places.add(at + 1)
        if verb != "**":
            places = {at + 1 for at in places if at < len(operands) and is_like(operands[at], verb)}
        if not places:
            return False
    return True


def _is_given(pattern: str, use: Use, surely: bool = False) -> bool:
    names, _, wanted = pattern.partition("=")
    values = [(value or "").lower() for value in use.parsed.values(*names.split("|"))]
    if wanted:
        return any(is_like(value, wanted.lower()) for value in values)
    return bool(values) and values[-1] not in _OFF and not (surely and UNKNOWN in values[-1])
