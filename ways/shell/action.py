"""What a call of a shell would do, as far as its text settles that."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ways.base.errors import WaysError
from ways.shell.command import Line, SimpleCommand
from ways.shell.state import State
from ways.shell.walk import Walk
from ways.shell.word import UNKNOWN

__all__ = ["Action", "Dialect", "SimpleCommand", "action_of"]

Dialect: TypeAlias = Literal["bash", "powershell"]


@dataclass(frozen=True)
class Action:
    lines: list[Line]
    commands: tuple[SimpleCommand, ...]  # in the order in which they would start
    is_plain: bool = True  # it parsed cleanly, and each redirect that writes is a simple command's
    cut_short: str = ""  # why the rest of the text was not read


def action_of(source: str, cwd: str, preamble: str = "", dialect: Dialect = "bash") -> Action:
    """`preamble` is shell text that the host runs before each call; only its variables count."""
    state = State(cwd if os.path.isabs(cwd) else UNKNOWN, {}, {}, home=os.environ.get("HOME") or UNKNOWN)
    if preamble:
        state = _after_preamble(preamble, state)
    if dialect == "powershell":
        from ways.shell import powershell  # its patterns are slow to compile

        reading = powershell.Reading(state)
        cut_short = _limit_met(lambda: reading.run(source))
        return Action(reading.lines, tuple(reading.commands), False, cut_short)
    walk = Walk()
    cut_short = _limit_met(lambda: walk.run(source, state))
    return Action(walk.lines, tuple(walk.commands), walk.is_plain and not cut_short, cut_short)


def _limit_met(read: Callable[[], object]) -> str:
    try:
        read()
    except WaysError as limit:
        return str(limit)
    return ""


def _after_preamble(preamble: str, state: State) -> State:
    try:
        prepared = Walk().run(preamble, state)
    except WaysError:
        return state.without_variables()  # too long or too deep to read
    return prepared._replace(folder=state.folder, previous=UNKNOWN, pushed=(), has_ended=False)
