"""What a step can see while it runs."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ways.base.errors import WaysError
from ways.steps import template, values
from ways.steps.expression import PENDING, Pending
from ways.steps.model import Macro, Origin, Program


@dataclass(eq=False)
class Failure(WaysError):
    """A step failed. It may still have a result, such as a command's output."""

    cause: str
    result: Any = None
    is_timeout: bool = False
    located: str = ""  # the cause with its file and line, once those are known

    def __str__(self) -> str:
        return self.located or self.cause


@dataclass
class Run:
    """One call from outside, shared by every macro that it uses."""

    program: Program
    project: Path
    origin: Origin
    dry: bool
    log: list[dict[str, Any]] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)  # for the live session
    notes: list[str] = field(default_factory=list)  # for the person
    taken: int = 0
    # A dry run keeps its writes here. It is unsure of any file once it has passed over a process.
    unwritten: dict[str, bytes] = field(default_factory=dict)
    unsure: bool = False


class Frame(NamedTuple):
    run: Run
    macro: Macro
    names: dict[str, Any]
    deadline: float = float("inf")
    cancelled: Callable[[], bool] = lambda: False
    only_if: tuple[str, ...] = ()  # in a dry run, the cases of undecided branches that it is in

    def left(self, usual: float = 1e6) -> float:
        """The seconds that remain; `usual` where no timeout was set."""
        return usual if self.deadline == float("inf") else max(self.deadline - time.monotonic(), 0)

    def within(self, seconds: float | None) -> "Frame":
        if seconds is None:
            return self
        return self._replace(deadline=min(self.deadline, time.monotonic() + seconds))

    def check_time(self) -> None:
        if self.cancelled():
            raise Failure("cancelled, because a step beside it failed")
        if not self.left():
            raise Failure("timed out; raise its timeout", is_timeout=True)

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (remaining := end - time.monotonic()) > 0:
            self.check_time()
            time.sleep(min(remaining, 0.02))

    def naming(self, **standalone: Any) -> "Frame":
        return self._replace(names=self.names | {"": self.names[""] | standalone})

    def value_or_pending(self, written: Any) -> Any:
        try:
            return template.render(written, self.names)
        except Pending:
            return PENDING


def path_of(value: Any) -> Path:
    text = values.text(value)
    if not text or "\0" in text:
        raise WaysError(f"{values.shown(value)} is not a path")
    return Path(os.path.expanduser(text)).absolute()
