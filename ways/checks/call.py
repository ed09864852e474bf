"""What a check is given."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ways.base.errors import WaysError
from ways.base.paths import real_path
from ways.hosts.event import Event
from ways.journal.whose import Work
from ways.shell import Command, SimpleCommand
from ways.shell.state import State
from ways.shell.word import UNKNOWN, UNKNOWN_WORD


class CutShort(WaysError):
    """A limit has stopped a check. The call is held once, and this says why."""


@dataclass(frozen=True)
class Call:
    """One command of a shell call, or the whole of any other tool's call."""

    event: Event
    part: SimpleCommand | None
    work: Work  # what the journal knows
    deadline: float  # on the monotonic clock, for all the checks of the event

    @cached_property
    def command(self) -> SimpleCommand:
        """Another tool's call is a command of which only the files are known."""
        empty, state = Command(()), State(UNKNOWN, {}, {})
        return self.part or SimpleCommand(empty, empty, (UNKNOWN_WORD,), state, self.event.files)

    @cached_property
    def earlier(self) -> tuple[SimpleCommand, ...]:
        commands = self.event.action.commands if self.part else (self.command,)
        return commands[: commands.index(self.command)]

    @property
    def succeeded(self) -> list[SimpleCommand]:
        """The earlier commands that have surely done their work."""
        return [self.earlier[place] for place in self.command.after_success_of]

    @property
    def environment(self) -> Mapping[str, str] | None:
        """The session's variables; None where the hook may have another terminal's."""
        return self.event.environment if self.event.host.has_own_environment else None

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise CutShort("ran out of time")

    def shown(self, paths: Iterable[str]) -> list[str]:
        """From the top of the project, where they are in it."""
        top = real_path(self.event.project.checkout)
        return [path.removeprefix(f"{top}/") for path in paths]
