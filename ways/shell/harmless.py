"""A call that plainly changes nothing. Whatever is not known to be harmless is not."""

import re

from ways.shell import programs
from ways.shell.action import Action
from ways.shell.command import Command

_LOOKING = frozenset(
    "cat cd cut diff du echo file grep head jq ls nl printf pwd stat tail tr true wc which".split()  # noqa: SIM905
)
_LOOKING_IN_GIT = ("blame", "diff", "log", "ls-files", "rev-parse", "show", "status")
_DISCARDED = re.compile(r"\d?>&\d|[\d&]?>>? ?/dev/null")


def only_looks(action: Action) -> bool:
    if not action.commands or not action.is_plain:
        return False
    return all(_only_looks(command) for line in action.lines for command in line.commands)


def _only_looks(command: Command) -> bool:
    redirects = " ".join(word.written for word in command.redirects)
    if not command.words or ">" in _DISCARDED.sub("", redirects):
        return False
    name = command.words[0].value
    if name != "git":
        return name in _LOOKING
    if any(
        word.value == "-c" or word.value.startswith(("--output", "--config-env")) for word in command.words
    ):
        return False
    words = programs.without_global_options(command.words)
    return len(words) > 1 and words[1].value in _LOOKING_IN_GIT
