"""A past session, as the events that the hook would have had."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

from ways.base.project import Project
from ways.hosts.event import Event
from ways.hosts.host import Usage

SESSION = "replay"  # every replayed event's, so that nothing of the real session is touched
OnRead: TypeAlias = Callable[[int], object]  # is told how many more bytes have been read


@dataclass(frozen=True)
class Moment:
    event: Event
    time: str  # as the host recorded it
    usage: Usage | None  # of this agent's context, just then
    launched_by: str = ""  # the call that gave this agent its task


@dataclass(frozen=True)
class Turn:
    """A turn of the main agent begins. It follows the one before it, unless the person has rewound."""

    number: int  # from 1
    follows: int


@dataclass(frozen=True)
class Damage:
    """A line that could not be read."""


Entry: TypeAlias = Moment | Turn | Damage


class History(Protocol):
    def recordings(self, project: Project, name: str) -> dict[Path, int]:
        """The past sessions that a file, folder or id names, or else the project's; each with its bytes."""

    def play_back(self, recording: Path, project: Project, on_read: OnRead) -> Iterator[Entry]:
        """A past session's events, as if it had been in this project."""
