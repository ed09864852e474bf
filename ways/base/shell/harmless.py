"""Shell text that plainly changes nothing. Whatever is not known to be harmless is not."""

import re

from ways.base.errors import WaysError
from ways.base.shell import reader

_LOOKING = frozenset(
    "cat cd cut diff du echo file grep head jq ls nl printf pwd stat tail tr true wc which".split()  # noqa: SIM905
)
_LOOKING_IN_GIT = ("blame", "diff", "log", "ls-files", "rev-parse", "show", "status")
_DISCARDED = re.compile(r"\d?>&\d|[\d&]?> ?/dev/null")


def only_looks(source: str) -> bool:
    if ">" in _DISCARDED.sub("", source):
        return False
    try:
        lines = reader.parse(source)
    except WaysError:
        return False
    commands = [command for line in lines for command in line.commands]
    # A line that gave no command has been misread.
    return len(commands) > source.strip().count("\n") and all(map(_only_looks, commands))


def _only_looks(command: reader.Command) -> bool:
    words = [word.value for word in command.words]
    if words[:1] == ["git"]:
        writes = any(word.startswith("--output") for word in words)
        return len(words) > 1 and words[1] in _LOOKING_IN_GIT and not writes
    return bool(words) and words[0] in _LOOKING
