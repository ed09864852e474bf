"""The rows of a ledger. They are frozen, so only `ledger.py` can move one to another state."""

import os
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ways.catalog.trigger import Trigger

CLAIM_SECONDS = 130  # after which a claim lapses, whatever process has its pid by then
DEFERRED_MARK = "#turn"  # ends the key of a deferred way, which may be in the context as well


class State(StrEnum):
    DEFERRED = "deferred"  # `at: stop`; it waits for the end of the turn
    WAITING = "waiting"  # it is due, and goes with one of the next few answers if that has room
    CLAIMED = "claimed"  # one hook is preparing it, so others leave it alone
    SENT = "sent"  # it is in an answer, and the transcript has not shown the model reading it
    SHOWN = "shown"  # it is in the context


class Receipt(NamedTuple):
    """What to look for in the transcript."""

    title: str
    event: str = ""  # the kind of event that it answered; empty if another agent was sent it
    call: str = ""  # the tool call that it went with
    prompt: str = ""  # or the prompt
    has_message: bool = False  # that call's result, or that prompt, is in the transcript
    place: int | None = None  # and so is our text, at this place


class Showing(NamedTuple):
    digest: str = ""  # of the way's text
    tokens: int = 0  # context in use at the time
    epoch: int = 0
    spent: int = 0  # of the budget


class Kept(NamedTuple):
    """For a macro whose way has to wait. It is the user's text, so it stays in a daemon's memory."""

    call: dict[str, str]  # what the macro is told of the call that triggered it
    output: str | None = None  # if it has run already
    digest: str = ""  # of the way for which it ran


@dataclass(frozen=True)
class Entry:
    """Where one way, check or finding stands with one agent."""

    state: State
    trigger: Trigger
    rule: str = ""  # the trigger as its author wrote it; never the text that it matched
    score: float = 1.0
    at: float = 0.0
    hook: str = ""  # the token of the hook that claimed or sent it, which starts with its pid
    tries: int = 0  # answers that have tried to fit it
    showing: Showing = Showing()  # noqa: RUF009
    receipt: Receipt | None = None  # None if the transcript is not asked
    is_wanted_again: bool = False  # the last prompt matched it, and may turn out to follow a rewind
    stakes: tuple[str, ...] = ()  # of a finding
    kept: Kept | None = None

    @property
    def is_given(self) -> bool:
        return self.state in (State.SENT, State.SHOWN)

    @property
    def is_being_sent(self) -> bool:
        if self.state != State.CLAIMED or time.time() - self.at > CLAIM_SECONDS:
            return False
        try:
            os.kill(int(self.hook.partition("-")[0]), 0)
        except (OSError, ValueError):
            return False
        return True

    @property
    def is_waiting(self) -> bool:
        """A claim lapses with its hook."""
        return self.state in (State.WAITING, State.CLAIMED) and not self.is_being_sent


class HoldState(StrEnum):
    OPEN = "open"  # the response that made the call goes on, and its later calls wait
    READ = "read"  # the model has responded again, and may retry the call in that response


@dataclass(frozen=True)
class Hold:
    """A call that was refused."""

    state: HoldState
    digest: str  # of the tool, its input and its folder
    call: str  # an id that tells its response: its own while open, then that of the next response's first
    ways: tuple[str, ...]  # that it was held for, or that it waits behind
    times: int  # that it has been held in a row; 0 if it only waits
    at: float
    hook: str
