"""Which files a `find` command picks."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple


class Entry(NamedTuple):
    spelled: str  # as find prints it
    path: str


# A test answers True, False or _MAYBE, so that `and` is the least answer and `or` the greatest.
Test = Callable[[Entry], float]
_MAYBE = 0.5

_VALUED: dict[str, Callable[[str, Entry], bool]] = {
    "-name": lambda value, entry: fnmatchcase(os.path.basename(entry.spelled), value),
    "-iname": lambda value, entry: fnmatchcase(os.path.basename(entry.spelled).lower(), value.lower()),
    "-path": lambda value, entry: fnmatchcase(entry.spelled, value),
    "-wholename": lambda value, entry: fnmatchcase(entry.spelled, value),
    "-type": lambda value, entry: _kind(entry.path) in value,
}
_ALWAYS = ("-a", "-and", "-delete", "-print", "-print0", "-depth", "-xdev", "-mount", "-true", "-prune")
_RUNNING = ("-exec", "-execdir", "-ok", "-okdir")


@dataclass
class Search:
    starts: list[str | None] = field(default_factory=list)
    test: Test = lambda entry: True
    depths: dict[str, int] = field(default_factory=lambda: {"-mindepth": 0, "-maxdepth": 1000})
    skipped: list[list[Test]] = field(default_factory=list)  # each comes before `-prune -o`
    is_exact: bool = True  # otherwise it has a test that we do not make

    def matcher(self, start: str, spelled: str, with_contents: bool) -> Callable[[str], bool]:
        def picks(path: str) -> bool:
            entry = Entry(spelled, start)
            for depth, name in enumerate(path.removeprefix(start).split("/")):
                if depth:
                    entry = Entry(os.path.join(entry.spelled, name), os.path.join(entry.path, name))
                is_deep_enough = self.depths["-mindepth"] <= depth <= self.depths["-maxdepth"]
                if any(_all(tests, entry) > _MAYBE for tests in self.skipped):
                    return False
                if is_deep_enough and (with_contents or entry.path == path) and self.test(entry):
                    return True
            return False

        return picks


def read(words: Sequence[str | None]) -> Search:
    rest = [word for word in words if word not in ("-H", "-L", "-P")]
    count = next((at for at, word in enumerate(rest) if word and word[0] in "-(!"), len(rest))
    search = Search(rest[:count] or ["."])
    search.test = _alternatives(iter(rest[count:]), search)
    return search


def _alternatives(words: Iterator[str | None], search: Search) -> Test:
    """Up to a closing bracket."""
    branches: list[list[Test]] = [[]]
    prunes = False
    for word in words:
        if word == ")":
            break
        if word in ("-o", "-or"):
            if prunes:
                search.skipped.append(branches.pop())
            branches.append([])
        else:
            branches[-1].append(_test(word, words, search))
        prunes = word == "-prune"
    return lambda entry: max(_all(branch, entry) for branch in branches)


def _test(word: str | None, words: Iterator[str | None], search: Search) -> Test:
    if word == "(":
        return _alternatives(words, search)
    if word in ("!", "-not"):
        inner = _test(next(words, None), words, search)
        return lambda entry: 1 - inner(entry)
    if word == "-empty":
        return lambda entry: os.path.isfile(entry.path) and not os.path.getsize(entry.path)
    if word in _RUNNING:
        next((inner for inner in words if inner in (";", "+")), None)
    if word in _ALWAYS or word in _RUNNING:
        return lambda entry: True
    value = next(words, None) if word in _VALUED or word in search.depths else None
    if word in search.depths and value and value.isdecimal():
        search.depths[word] = int(value)
        return lambda entry: True
    if word in _VALUED and value:
        return lambda entry: _VALUED[word](value, entry)
    search.is_exact = False
    return lambda entry: _MAYBE


def _all(tests: list[Test], entry: Entry) -> float:
    return min((test(entry) for test in tests), default=True)


def _kind(path: str) -> str:
    if os.path.islink(path):
        return "l"
    return "d" if os.path.isdir(path) else "f"
