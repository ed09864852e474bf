"""Which files a `find` command picks."""

import os
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from itertools import takewhile

from ways.shell import globbing

# A test of find's is given a file as find prints it, and its path. It answers True, False or _MAYBE, so that
# `and` is the least answer and `or` the greatest.
_Test = Callable[[str, str], float]
_MAYBE = 0.5
_COMPARING: dict[str, Callable[[str, str, str], bool]] = {
    "-name": lambda value, spelled, _: fnmatchcase(os.path.basename(spelled), value),
    "-iname": lambda value, spelled, _: fnmatchcase(os.path.basename(spelled).lower(), value.lower()),
    "-path": lambda value, spelled, _: fnmatchcase(spelled, value),
    "-wholename": lambda value, spelled, _: fnmatchcase(spelled, value),
    "-type": lambda value, _, path: globbing.kind_of(path) in value,
}
_ALWAYS = ("-a", "-and", "-delete", "-print", "-print0", "-depth", "-xdev", "-mount", "-true", "-prune")
_RUNNING = ("-exec", "-execdir", "-ok", "-okdir")


class Search:
    def __init__(self, words: Sequence[str | None]) -> None:
        rest = [word for word in words if word not in ("-H", "-L", "-P")]
        count = next((at for at, word in enumerate(rest) if word and word[0] in "-(!"), len(rest))
        self.starts = rest[:count] or ["."]
        self.is_exact = True  # otherwise it has a test that we do not make
        self._depths = {"-mindepth": 0, "-maxdepth": 1000}
        self._skipped: list[list[_Test]] = []  # each comes before `-prune -o`
        self._holds = self._alternatives(iter(rest[count:]))

    def picks(self, start: str, spelled: str, with_contents: bool, path: str) -> bool:
        reached = start
        for depth, name in enumerate(path.removeprefix(start).split("/")):
            if depth:
                spelled, reached = os.path.join(spelled, name), os.path.join(reached, name)
            is_deep_enough = self._depths["-mindepth"] <= depth <= self._depths["-maxdepth"]
            if any(_all(tests, spelled, reached) > _MAYBE for tests in self._skipped):
                return False
            if is_deep_enough and (with_contents or reached == path) and self._holds(spelled, reached):
                return True
        return False

    def _alternatives(self, words: Iterator[str | None]) -> _Test:
        """Up to a closing bracket."""
        branches: list[list[_Test]] = [[]]
        prunes = False
        for word in takewhile(lambda word: word != ")", words):
            if word in ("-o", "-or"):
                if prunes:
                    self._skipped.append(branches.pop())
                branches.append([])
            else:
                branches[-1].append(self._test(word, words))
            prunes = word == "-prune"
        return lambda *file: max(_all(branch, *file) for branch in branches)

    def _test(self, word: str | None, words: Iterator[str | None]) -> _Test:
        if word == "(":
            return self._alternatives(words)
        if word in ("!", "-not"):
            inner = self._test(next(words, None), words)
            return lambda *file: 1 - inner(*file)
        if word == "-empty":
            return lambda _, path: os.path.isfile(path) and not os.path.getsize(path)
        value = next(words, None) if word in _COMPARING or word in self._depths else None
        if word in _COMPARING and value:
            return partial(_COMPARING[word], value)
        if word in self._depths and value and value.isdecimal():
            self._depths[word] = int(value)
        elif word in _RUNNING:
            next((inner for inner in words if inner in (";", "+")), None)
        elif word not in _ALWAYS:
            self.is_exact = False
            return lambda *file: _MAYBE
        return lambda *file: True


def _all(tests: list[_Test], spelled: str, path: str) -> float:
    return min((test(spelled, path) for test in tests), default=True)
