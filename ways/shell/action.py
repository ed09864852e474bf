"""What a shell call or a script would do, as far as its text settles that."""

import os
import pwd
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

from ways.base.errors import WaysError
from ways.shell import programs
from ways.shell.command import Command, Line, SimpleCommand
from ways.shell.state import State
from ways.shell.walk import Walk
from ways.shell.word import UNKNOWN

Dialect: TypeAlias = Literal["bash", "powershell"]

_LOOKING = "cat cd cut diff du echo file grep head jq ls nl printf pwd stat tail tr true wc which"
_LOOKING_IN_GIT = ("blame", "diff", "log", "ls-files", "rev-parse", "show", "status")
_DISCARDED = re.compile(r"\d?>&\d|[\d&]?>>? ?/dev/null")


@dataclass(frozen=True)
class Action:
    lines: list[Line]
    commands: tuple[SimpleCommand, ...]  # in the order in which they would start
    is_plain: bool = True  # it parsed cleanly, and each redirect that writes is a simple command's
    cut_short: str = ""  # why the rest of the text was not read
    has_unlisted_writes: bool = False  # a glob or a loop was past a limit

    @property
    def only_looks(self) -> bool:
        """It plainly changes nothing. Whatever is not known to be harmless is not."""
        written = (command for line in self.lines for command in line.commands)
        return bool(self.commands) and self.is_plain and all(map(_only_looks, written))


def _only_looks(command: Command) -> bool:
    redirects = " ".join(word.written for word in command.redirects)
    if not command.words or ">" in _DISCARDED.sub("", redirects):
        return False
    name = command.words[0].value
    if name != "git":
        return name in _LOOKING.split()
    values = [word.value for word in command.words]
    if "-c" in values or any(value.startswith(("--output", "--config-env")) for value in values):
        return False
    words = programs.without_global_options(command.words)
    return len(words) > 1 and words[1].value in _LOOKING_IN_GIT


def action_of(
    source: str,
    cwd: str,
    preamble: str = "",
    dialect: Dialect = "bash",
    session: Mapping[str, str] = os.environ,
) -> Action:
    """`preamble` is shell text that the host runs before each call; only its variables count.

    `session` is the agent's environment, which says whether its shell is zsh.
    """
    state = State(cwd if os.path.isabs(cwd) else UNKNOWN, {}, {}, home=os.environ.get("HOME") or UNKNOWN)
    shell = session.get("CLAUDE_CODE_SHELL") or session.get("SHELL") or _login_shell()
    state = state._replace(is_zsh="zsh" in os.path.basename(shell))
    if preamble:
        state = _after_preamble(preamble, state)
    if dialect == "powershell":
        from ways.shell import powershell  # its patterns are slow to compile

        reader: Walk | powershell.Reading = powershell.Reading()
    else:
        reader = Walk()
    try:
        reader.run(source, state)
    except WaysError as limit:
        return Action(reader.lines, tuple(reader.commands), is_plain=False, cut_short=str(limit))
    if not isinstance(reader, Walk):
        return Action(reader.lines, tuple(reader.commands), is_plain=False)
    is_plain = reader.is_plain and not reader.texts.has_error
    return Action(reader.lines, tuple(reader.commands), is_plain, "", reader.finder.has_unlisted_writes)


@cache
def _login_shell() -> str:
    try:
        return pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:  # a container's user may have no entry
        return ""


def parse(source: str) -> list[Command]:
    """Each command as written, with those of functions, substitutions and text handed to a shell."""
    walk = Walk(repeats=False)
    walk.run(source, State(UNKNOWN, {}, {}, is_remote=True))
    return [command for line in walk.lines for command in line.commands]


def words_in(source: str) -> frozenset[str]:
    """Every name in a script that could be a program it calls: not comments, not quoted text."""
    words = (word for command in parse(source) for word in command.words if not word.is_text)
    found = {word.value.rpartition("/")[2].rpartition("=")[2] for word in words}
    return frozenset(found.union(*(names.split() for names in re.findall(r"\bfor \w+ in ([\w -]+)", source))))


def _after_preamble(preamble: str, state: State) -> State:
    try:
        prepared = Walk().run(preamble, state).state
    except WaysError:
        return state.without_variables()  # too long or too deep to read
    return prepared._replace(folder=state.folder, previous=UNKNOWN, pushed=(), has_ended=False)
