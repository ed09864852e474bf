"""The commands that stand in a script, wherever it may be run."""

import re

from ways.shell.command import Line
from ways.shell.state import State
from ways.shell.walk import Walk
from ways.shell.word import UNKNOWN


def parse(source: str) -> list[Line]:
    """The script as one line, and one more for each function, substitution and text handed to a shell."""
    walk = Walk(repeats=False)
    walk.run(source, State(UNKNOWN, {}, {}, is_remote=True))
    return walk.lines


def words_in(source: str) -> frozenset[str]:
    """Every name in a script that could be a program it calls: not comments, not quoted text."""
    found = {
        word.value.rpartition("/")[2].rpartition("=")[2]
        for line in parse(source)
        for command in line.commands
        for word in command.words
        if not word.is_text
    }
    return frozenset(found.union(*(names.split() for names in re.findall(r"\bfor \w+ in ([\w -]+)", source))))
