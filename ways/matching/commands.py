"""`commands:` on each simple command of a Bash call, from the start of an unquoted word."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain

from ways import shell
from ways.catalog.regex import Regex, Text, utf8
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.matching.index import Index
from ways.matching.match import Match, hit
from ways.shell import Command, Line, Word

_SPANS_COMMANDS = re.compile(r"\\\||\[[^\]]*\|[^\]]*\]|&&|;")
_MAX_TRIES = 200  # false starts in one command, which keeps the search linear

Spelling = tuple[bytes, tuple[int, ...]]  # the text, and the offsets at which a match may begin
_Found = tuple[Way, Regex, str, list[int]]  # with the matched text, and places in the action's commands
_Owned = tuple[Word, Command | None]  # a word of a line, and its command unless it is an operator


def find(index: Index, action: shell.Action) -> list[Match]:
    places: dict[int, list[int]] = {}  # by the identity of the written command
    for place, command in enumerate(action.commands):
        places.setdefault(id(command.written), []).append(place)
    hits: dict[tuple[Way, Regex], tuple[str, set[int]]] = {}
    for way, regex, fragment, found in chain(_within(index, action, places), _across(index, action, places)):
        _, where = hits.setdefault((way, regex), (fragment, set()))
        where.update(found)
    matches = []
    for (way, regex), (fragment, where) in hits.items():
        commands = tuple(action.commands[place] for place in sorted(where))
        matches.append(replace(hit(way, Trigger.COMMANDS, regex.source, fragment), commands=commands))
    return matches


def _within(index: Index, action: shell.Action, places: dict[int, list[int]]) -> Iterator[_Found]:
    """The hits in single commands, as written and as expanded."""
    alike: dict[Command, list[int]] = {}
    for line in action.lines:
        for command in line.commands:
            alike.setdefault(command, []).extend(places.get(id(command), ()))
    for place, simple in enumerate(action.commands):
        if simple.expanded and simple.expanded is not simple.written:
            alike.setdefault(simple.expanded, []).append(place)
    spellings: dict[Spelling, list[int]] = {}
    for command, where in alike.items():
        for words in _forms(command):
            spellings.setdefault(_spell(words), []).extend(where)
    for (data, starts), where in sorted(spellings.items()):
        text = Text(data)
        for way, regex in index.candidates("commands", text):
            if span := _from_a_word(regex, text, starts):
                yield way, regex, data[span[0] : span[1]].decode(errors="replace"), where


def _across(index: Index, action: shell.Action, places: dict[int, list[int]]) -> Iterator[_Found]:
    """The hits of regexes that spell out an operator. Each command that the match touches has hit."""
    tried: dict[Spelling, list[tuple[Way, Regex, tuple[int, int]]]] = {}
    for line in action.lines:
        for owned in _joined_forms(line):
            spelling = _spell(word for word, _ in owned)
            if spelling not in tried:
                tried[spelling] = list(_spanning(index, spelling))
            for way, regex, (start, end) in tried[spelling]:
                where = [place for owner in _owners(owned, start, end) for place in places.get(owner, ())]
                yield way, regex, spelling[0][start:end].decode(errors="replace"), where


def _spanning(index: Index, spelling: Spelling) -> Iterator[tuple[Way, Regex, tuple[int, int]]]:
    text = Text(spelling[0])
    for way, regex in index.candidates("commands", text):
        if _SPANS_COMMANDS.search(regex.source) and (span := _from_a_word(regex, text, spelling[1])):
            yield way, regex, span


def _owners(owned: list[_Owned], start: int, end: int) -> set[int]:
    owners, at = set(), 0
    for word, command in owned:
        after = at + len(utf8(word.written))
        if command and at < end and after > start:
            owners.add(id(command))
        at = after + 1
    return owners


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


def _joined_forms(line: Line) -> Iterator[list[_Owned]]:
    """The whole line as written and with each command in normal form, and each pipeline of it."""
    if len(line.commands) < 2:
        return
    for normal in (False, True):
        whole: list[_Owned] = []
        start = 0
        for part in (*line.parts, ";"):
            if isinstance(part, Command):
                words = _normal(part.stages[-1]) if normal and part.stages else part.words
                whole += ((word, part) for word in (*words, *part.redirects))
                continue
            if part != "|":
                if whole[start:] and whole[start][1] is not whole[-1][1]:
                    yield whole[start:]
                start = len(whole) + 1
            whole.append((Word(part, part), None))
        yield whole[:-1]


def _spell(words: Iterable[Word]) -> Spelling:
    listed = list(words)
    encoded = [utf8(word.written) for word in listed]
    offsets = accumulate((len(part) + 1 for part in encoded), initial=0)
    starts = tuple(at for at, word in zip(offsets, listed, strict=False) if not word.is_text)
    return b" ".join(encoded), starts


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
