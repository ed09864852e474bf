"""`commands:` on each simple command of a Bash call, from the start of an unquoted word."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ways.base import shell
from ways.base.shell import Command, Line, Word
from ways.catalog.regex import Regex, Text, utf8
from ways.catalog.way import Way
from ways.matching.index import Index
from ways.matching.match import Match, hit

_SPANS_COMMANDS = re.compile(r"\\\||\[[^\]]*\|[^\]]*\]|&&|;")
_MAX_TRIES = 200  # false starts in one command, which keeps the search linear

Spelling = tuple[bytes, tuple[int, ...]]  # the text, and the offsets at which a match may begin


def find(index: Index, action: shell.Action) -> list[Match]:
    if not index.uses("commands"):
        return []
    lines = action.lines
    commands = {command for line in lines for command in line.commands}
    simple = {_spell(words) for command in commands for words in _forms(command)}
    joined = {_spell(words) for line in lines if len(line.commands) > 1 for words in _joined_forms(line)}
    found: dict[tuple[Way, Regex], Match] = {}
    for spelling in (*sorted(simple), *sorted(joined)):
        text, starts = Text(spelling[0]), spelling[1]
        for way, regex in index.candidates("commands", text):
            if (way, regex) in found or (spelling not in simple and not _SPANS_COMMANDS.search(regex.source)):
                continue
            if (matched := _from_a_word(regex, text, starts)) is not None:
                found[way, regex] = hit(way, "commands", regex.source, matched)
    return list(found.values())


def _normal(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """`/usr/bin/git -C x "commit"` as `git commit`."""
    name, rest = shell.program(words), shell.without_global_options(words)[1:]
    plain = (Word(shell.plainly(word), word.value, word.is_text) for word in rest)
    return Word(name, name, words[0].is_text), *plain


def _forms(command: Command) -> Iterator[tuple[Word, ...]]:
    forms = [command.words]
    for words in command.stages:
        local = Word(words[0].written.removeprefix("./"), words[0].value, words[0].is_text)
        forms += [words, (local, *words[1:]), _normal(words)]
    for words in set(forms):
        yield words
        if command.redirects:
            yield words + command.redirects


def _joined_forms(line: Line) -> Iterator[list[Word]]:
    """The whole line as written and with each command in normal form, and each pipeline of it."""
    for normal in (False, True):
        whole: list[Word] = []
        start = 0
        for part in (*line.parts, ";"):
            if isinstance(part, Command):
                stages = part.stages if normal else []
                whole += (*(_normal(stages[-1]) if stages else part.words), *part.redirects)
                continue
            if part not in ("|", "|&"):
                yield whole[start:]
                start = len(whole) + 1
            whole.append(Word(part, part))
        yield whole[:-1]


def _spell(words: Iterable[Word]) -> Spelling:
    listed = list(words)
    encoded = [utf8(word.written) for word in listed]
    offsets = accumulate((len(part) + 1 for part in encoded), initial=0)
    return b" ".join(encoded), tuple(
        at for at, word in zip(offsets, listed, strict=False) if not word.is_text
    )


def _from_a_word(regex: Regex, text: Text, starts: tuple[int, ...]) -> str | None:
    position = 0
    for _ in range(_MAX_TRIES):
        if not (span := regex.span(text, position)):
            break
        following = bisect_left(starts, span[0])
        if following == len(starts):
            break
        if starts[following] - span[0] <= 1 and text.data[span[0] : starts[following]] in (b"", b" "):
            return text.data[span[0] : span[1]].decode(errors="replace")
        position = max(starts[following] - 1, span[0] + 1)
    return None
