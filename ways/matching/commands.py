"""`commands:` on each simple command of a Bash call, from the start of an unquoted word."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ways import shell
from ways.catalog.regex import Regex, Text, utf8
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.matching.index import Index
from ways.matching.match import Match, hit
from ways.shell import Command, Line, Word

_SPANS_COMMANDS = re.compile(r"\\\||\[[^\]]*\|[^\]]*\]|&&|;")
_MAX_TRIES = 200  # false starts in one command, which keeps the search linear

_Part = tuple[tuple[Word, ...], Command | None]  # the words of a command, or an operator
_Extent = tuple[int, int, int]  # the identity of a command, and the offsets that it lies between


class _Spelling(NamedTuple):
    is_joined: bool  # it has several commands, so it is only for the regexes that spell out an operator
    data: bytes
    starts: tuple[int, ...]  # the offsets at which a match may begin


def find(index: Index, action: shell.Action) -> list[Match]:
    """Each command that a match touches has hit."""
    hits: dict[tuple[Way, Regex], tuple[str, set[int]]] = {}
    for spelling, extents in sorted(_spellings(action).items()):
        text = Text(spelling.data)
        for way, regex in index.candidates("commands", text):
            may_hit = not spelling.is_joined or _SPANS_COMMANDS.search(regex.source)
            if may_hit and (span := _from_a_word(regex, text, spelling.starts)):
                start, end = span
                fragment = text.data[start:end].decode(errors="replace")
                _, owners = hits.setdefault((way, regex), (fragment, set()))
                end = max(end, 1)  # so that an empty match touches a command too
                owners.update(owner for owner, at, after in extents if at < end and after > start)
    matches = []
    for (way, regex), (fragment, owners) in hits.items():
        commands = (one for one in action.commands if id(one.written) in owners or id(one.expanded) in owners)
        matches.append(replace(hit(way, Trigger.COMMANDS, regex.source, fragment), commands=tuple(commands)))
    return matches


def _spellings(action: shell.Action) -> dict[_Spelling, list[_Extent]]:
    """Each text to search, with the commands in it wherever it occurs."""
    extents: dict[_Spelling, list[_Extent]] = defaultdict(list)
    for parts in _readings(action):
        encoded, starts, own, at = [], [], [], 0
        for words, command in parts:
            first = at
            for word in words:
                if not word.is_text:
                    starts.append(at)
                encoded.append(utf8(word.written))
                at += len(encoded[-1]) + 1
            own.append((id(command), first, at - 1))
        extents[_Spelling(len(parts) > 1, b" ".join(encoded), tuple(starts))] += own
    return extents


def _readings(action: shell.Action) -> Iterator[list[_Part]]:
    """Each command alone, as written and as expanded, and then with its neighbours."""
    commands = [command for line in action.lines for command in line.commands]
    commands += [one.expanded for one in action.commands if one.expanded is not one.written]
    forms_of = cache(_forms)
    for command in commands:
        for words in forms_of(command):
            yield [(words, command)]
    for line in action.lines:
        if len(line.commands) > 1:
            yield from _joined_forms(line, normal=False)
            yield from _joined_forms(line, normal=True)


def _normal(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """`/usr/bin/git -C x "commit"` as `git commit`."""
    name, rest = shell.program(words), shell.without_global_options(words)[1:]
    plain = (Word(shell.plainly(word), word.value, word.is_text) for word in rest)
    return Word(name, name, words[0].is_text), *plain


def _forms(command: Command) -> set[tuple[Word, ...]]:
    forms = {command.words}
    for words in command.stages:
        local = Word(words[0].written.removeprefix("./"), words[0].value, words[0].is_text)
        forms |= {words, (local, *words[1:]), _normal(words)}
    return forms | {words + command.redirects for words in forms}


def _joined_forms(line: Line, normal: bool) -> Iterator[list[_Part]]:
    """Each pipeline of a line, and the whole of it."""
    whole: list[_Part] = []
    start = 0
    for part in (*line.parts, ";"):
        if isinstance(part, Command):
            words = _normal(part.stages[-1]) if normal and part.stages else part.words
            whole.append((words + part.redirects, part))
            continue
        if part != "|":
            if len(whole) > start + 1:
                yield whole[start:]
            start = len(whole) + 1
        whole.append(((Word(part, part),), None))
    yield whole[:-1]


def _from_a_word(regex: Regex, text: Text, starts: tuple[int, ...]) -> tuple[int, int] | None:
    position = 0
    for _ in range(_MAX_TRIES):
        if not (span := regex.span(text, position)):
            break
        following = bisect_left(starts, span[0])
        if following == len(starts):
            break
        if starts[following] - span[0] <= 1 and text.data[span[0] : starts[following]] in (b"", b" "):
            return span
        position = max(starts[following] - 1, span[0] + 1)
    return None
