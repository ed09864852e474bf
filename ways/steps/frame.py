"""What a step can see while it runs."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.check import Program
from ways.steps.model import Macro


class Failure(WaysError):
    """A step failed. It may still have a result, such as a command's output."""

    def __init__(self, message: str, result: Any = None, located: bool = False) -> None:
        super().__init__(message)
        self.result, self.located = result, located


class Timeout(Failure):
    """A step ran out of time."""


class Run:
    """One call from outside, shared by every macro that it uses."""

    def __init__(self, program: Program, project: Path, caller: str, dry: bool) -> None:
        self.program, self.project, self.dry = program, project, dry
        self.caller = caller  # "shell", "prompt" or "way"
        self.log: list[dict[str, Any]] = []
        self.events: list[dict[str, Any]] = []
        self.messages: list[str] = []  # for the live session
        self.notes: list[str] = []  # for the person
        self.taken = 0
        # A dry run keeps its writes here. It is unsure of any file once it has passed over a process.
        self.unwritten: dict[str, bytes] = {}
        self.unsure = False


class Frame(NamedTuple):
    run: Run
    macro: Macro
    names: dict[str, Any]
    live: bool
    deadline: float = float("inf")
    cancelled: Callable[[], bool] = lambda: False

    def left(self, usual: float = 1e6) -> float:
        """The seconds that remain; `usual` where no timeout was set."""
        return usual if self.deadline == float("inf") else max(self.deadline - time.monotonic(), 0)

    def within(self, seconds: float | None) -> "Frame":
        return (
            self
            if seconds is None
            else self._replace(deadline=min(self.deadline, time.monotonic() + seconds))
        )

    def check_time(self) -> None:
        if self.cancelled():
            raise Failure("cancelled, because a step beside it failed")
        if not self.left():
            raise Timeout("timed out; raise its timeout")

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (remaining := end - time.monotonic()) > 0:
            self.check_time()
            time.sleep(min(remaining, 0.02))

    def naming(self, **standalone: Any) -> "Frame":
        return self._replace(names=self.names | {"": self.names[""] | standalone})


def path_of(value: Any) -> Path:
    if not (text := values.text(value)) or "\0" in text:
        raise WaysError(f"{values.shown(value)} is not a path")
    return Path(os.path.expanduser(text)).absolute()
