"""What is remembered about one agent of one session. It is stored as JSON."""

import os
import time
from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

from ways.catalog.way import Way
from ways.matching.match import Match

CLAIM_SECONDS = 130  # no hook lives longer, whatever process has its pid by then


class Debt(TypedDict):
    """A way that matched and has not been sent."""

    trigger: str
    fragment: str  # the trigger as its author wrote it; never the text that it matched
    score: float
    owner: str  # the token of the hook that is preparing it; empty while it waits
    at: float
    kept: str  # names what ways.scripts.kept holds for it
    waited: NotRequired[int]  # events that have had no room for it


class Showing(TypedDict):
    digest: str
    tokens: int  # context in use at the time
    epoch: int
    spent: NotRequired[int]  # of the budget
    debt: Debt  # what it settled, and which hook sent it


class Receipt(TypedDict):
    """What the transcript has said so far of a way that was sent."""

    title: str
    kind: str  # of the event that it answered, or "inherited"
    call: str  # the tool call that it went with
    prompt: str  # or the prompt
    # sent: nothing yet; due: its prompt or result is there; written: so is the way; read: the model replied
    state: Literal["sent", "due", "written", "read", "missing", "rewound"]
    place: int  # of its row, once written


class Hold(TypedDict):
    """A refusal that the model may not have read yet."""

    call: str
    at: float
    inputs: list[str]  # digests of the calls refused so far


@dataclass
class Record:
    shown: dict[str, Showing] = field(default_factory=dict)
    owed: dict[str, Debt] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)  # of showings; a way's outlasts compaction
    holds: dict[str, Hold] = field(default_factory=dict)
    refused: list[str] = field(default_factory=list)  # digests of held calls that have not been retried
    deferred: dict[str, Debt] = field(default_factory=dict)  # until the end of the turn
    spent: int = 0  # characters of triggered guidance in the context
    named: list[str] = field(default_factory=list)  # ways that the agent has been told were left out
    naming_lines: int = 0
    receipts: dict[str, Receipt] = field(default_factory=dict)
    cursor: int = 0  # how far the transcript has been read for them
    losses: dict[str, int] = field(default_factory=dict)  # times in a row that a way did not arrive
    passed_over: dict[str, Debt] = field(
        default_factory=dict
    )  # the last prompt's ways that were shown already
    told: list[str] = field(default_factory=list)  # digests of notices
    turn: str = ""  # the id of the newest prompt
    epoch: int = 0  # prompts, commands and edits so far
    last_counted: str = ""  # the token of the last event that was
    is_relayed: bool | None = None  # whether the mod carried the last prompt; None before the first
    window: int = 0  # in force, in tokens; 0 if unknown
    model: str = ""
    model_window: int = 0
    options: dict[str, str] = field(default_factory=dict)  # of the client's command line
    stale_turn: str = ""  # the last before a compaction, which the transcript is slow to record
    transcript: str = ""
    project: str = ""
    has_moved: bool = False  # to that project, at the last event
    scope: str = ""  # of a subagent, once it is linked to the call that launched it
    day: int = 0  # of the last event; a new day changes the record, so it is saved and not pruned

    def showing_of(self, way: Way) -> Showing | None:
        """None if the way has not been shown, or has been edited since."""
        showing = self.shown.get(way.id)
        return showing if showing and showing["digest"] == way.digest else None

    def reset(self, keep_counts: bool = False) -> None:
        self.shown, self.owed, self.holds = {}, {}, {}
        self.receipts, self.passed_over, self.refused = {}, {}, []
        self.spent, self.named, self.naming_lines = 0, [], 0
        kept = self.counts.items() if keep_counts else ()
        self.counts = {key: count for key, count in kept if "#" not in key}  # not checks or findings

    def unshow(self, way_id: str) -> None:
        """Its text is not in the context after all."""
        if showing := self.shown.pop(way_id, None):
            self.spent -= showing.get("spent", 0)
        self.counts[way_id] = max(0, self.counts.get(way_id, 0) - 1)
        self.receipts.pop(way_id, None)

    def take_back(self, token: str) -> None:
        """A hook's answer never got out: what it claimed or counted as shown waits for the next one."""
        for way_id, showing in list(self.shown.items()):
            if showing["debt"]["owner"] == token:
                self.owed[way_id] = showing["debt"]
                self.unshow(way_id)
        for way_id, debt in self.owed.items():
            if debt["owner"] == token:
                debt["owner"] = ""
                if self.holds.pop(way_id, None):
                    self.refused.clear()


def debt_for(match: Match, owner: str = "", kept: str = "") -> Debt:
    return Debt(
        trigger=match.trigger, fragment=match.rule, score=match.score, owner=owner, at=time.time(), kept=kept
    )


def in_flight(debt: Debt | None) -> bool:
    """Whether a living hook is preparing this way. A token starts with its hook's pid."""
    if not debt or not debt["owner"] or time.time() - debt["at"] > CLAIM_SECONDS:
        return False
    try:
        os.kill(int(debt["owner"].partition("-")[0]), 0)
    except (OSError, ValueError):
        return False
    return True
