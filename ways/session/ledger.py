"""What one agent has been given, is still to get, and has been refused.

Entries and holds are frozen, so only this file moves them. docs/architecture.md draws the states and moves.
"""

import os
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from ways.catalog.trigger import Trigger

CLAIM_SECONDS = 130  # after which a claim lapses, whatever process has its pid by then
DEFERRED_MARK = "#turn"  # ends the key of a deferred way, which may be in the context as well
# A client that records our text in some other form must not make a way repeat, or a hold loop, for ever.
MOST_LOSSES = 3
_MOST_HOLDS = 50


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


@dataclass
class Ledger:
    entries: dict[str, Entry] = field(default_factory=dict)
    holds: tuple[Hold, ...] = ()
    followed: tuple[tuple[str, str], ...] = ()  # way and digest of each hold that has no outcome yet
    asked: tuple[str, ...] = ()  # keys of the questions that the model is to put to the person
    answered: tuple[str, ...] = ()  # those that came before the person's last prompt
    excuses: dict[str, bool] = field(default_factory=dict)  # of `at: stop` ways; true if it lasts the turn
    counts: dict[str, int] = field(default_factory=dict)  # of showings; a way's outlasts compaction
    losses: dict[str, int] = field(default_factory=dict)  # times in a row that a text did not arrive
    spent: int = 0  # characters of triggered guidance in the context
    left_out: tuple[tuple[str, ...], ...] = ()  # each line that told the agent which ways were over budget
    epoch: int = 0  # prompts, commands and edits so far
    cursor: int = 0  # how far the transcript has been read for receipts
    typed_result: str = ""  # of a step macro, for the next prompt; like `Kept`, it is never stored

    def copy(self) -> "Ledger":
        return replace(self, entries=dict(self.entries), counts=dict(self.counts), losses=dict(self.losses))

    # Looking.

    def given(self, key: str) -> Entry | None:
        entry = self.entries.get(key)
        return entry if entry and entry.is_given else None

    def in_state(self, *states: State) -> dict[str, Entry]:
        return {key: entry for key, entry in self.entries.items() if entry.state in states}

    def pending(self) -> dict[str, Entry]:
        return self.in_state(State.WAITING, State.CLAIMED)

    def receipts(self) -> dict[str, Receipt]:
        return {key: entry.receipt for key, entry in self.entries.items() if entry.receipt}

    def stakes(self) -> set[str]:
        """All that the findings in the context have said to be at stake."""
        return {stake for entry in self.entries.values() if entry.is_given for stake in entry.stakes}

    def open_holds(self) -> list[Hold]:
        return [hold for hold in self.holds if hold.state == HoldState.OPEN]

    # Before a text is sent.

    def enter(self, key: str, entry: Entry) -> None:
        """Something is deferred, waiting or claimed. That replaces any earlier showing of it."""
        self.entries[key] = replace(entry, at=time.time())

    def drop(self, keys: Collection[str]) -> None:
        """These will not be sent after all, unless they are triggered again."""
        for key in keys:
            if key in self.entries and not self.entries[key].is_given:
                del self.entries[key]

    def send(self, key: str, hook: str, showing: Showing, receipt: Receipt | None) -> bool:
        """False if the claim has been voided meanwhile, as by a compaction."""
        entry = self.entries.get(key)
        if not entry or entry.state != State.CLAIMED or entry.hook != hook:
            return False
        if self.losses.get(key, 0) >= MOST_LOSSES:
            receipt = None
        state = State.SENT if receipt else State.SHOWN
        self.entries[key] = replace(entry, state=state, showing=showing, receipt=receipt)
        self.counts[key] = self.counts.get(key, 0) + 1
        self.spent += showing.spent
        return True

    def release(self, hook: str, kept: Mapping[str, Kept]) -> None:
        """What this hook claimed and had no room for waits for the next answer.

        Its hold counts from now: the batch's other calls follow the refusal, however long its macro took.
        """
        for key, entry in self.in_state(State.CLAIMED).items():
            if entry.hook == hook:
                self.entries[key] = replace(entry, state=State.WAITING, kept=kept.get(key, entry.kept))
        self.holds = tuple(replace(one, at=time.time()) if one.hook == hook else one for one in self.holds)

    # The rules of a turn. `excuses` is replaced and never changed, so copies can share it.

    def defer(self, way_id: str, entry: Entry) -> None:
        """A command that excused the way has to be run again."""
        self.enter(way_id + DEFERRED_MARK, entry)
        self.excuse({way_id: None})

    def excuse(self, ways: Mapping[str, bool | None]) -> None:
        """None takes an excuse back. One that lasts the turn stays, whatever follows."""
        merged = {key: self.excuses.get(key) or lasts for key, lasts in {**self.excuses, **ways}.items()}
        self.excuses = {key: lasts for key, lasts in merged.items() if lasts is not None}

    def end_turn(self, keep: Trigger | None = None) -> None:
        self.drop([key for key, entry in self.in_state(State.DEFERRED).items() if entry.trigger != keep])
        self.excuses = {}

    # After it is sent.

    def take_back(self, hook: str) -> None:
        """A hook's answer never got out: its texts wait for the next one, and it held nothing."""
        for key, entry in list(self.entries.items()):
            if entry.hook == hook and entry.is_given:
                self._withdraw(key, comes_again=True)
        self.release(hook, {})
        self.holds = tuple(hold for hold in self.holds if hold.hook != hook)

    def note_receipt(self, key: str, receipt: Receipt, is_read: bool) -> None:
        entry = replace(self.entries[key], receipt=receipt)
        if is_read:
            entry = replace(entry, state=State.SHOWN, kept=None)
            self.losses.pop(key, None)
        self.entries[key] = entry

    def lose(self, key: str, never_arrived: bool = False) -> None:
        """Its text is not in the context. It comes with its next trigger, or at once if that has passed."""
        entry = self.entries[key]
        if never_arrived:
            self.losses[key] = self.losses.get(key, 0) + 1
        came_at_start = entry.receipt is not None and entry.receipt.event in ("start", "agent-start")
        self._withdraw(key, comes_again=came_at_start or entry.is_wanted_again)

    def _withdraw(self, key: str, comes_again: bool) -> None:
        entry = self.entries.pop(key)
        self.spent -= entry.showing.spent
        self.counts[key] = max(0, self.counts.get(key, 0) - 1)
        if comes_again:
            self.enter(key, Entry(State.WAITING, entry.trigger, entry.rule, entry.score, kept=entry.kept))

    def want_again(self, keys: Collection[str]) -> None:
        """Of the ways in the context, just these were matched by the last prompt."""
        for key, entry in self.entries.items():
            if entry.receipt and entry.is_wanted_again != (key in keys):
                self.entries[key] = replace(entry, is_wanted_again=key in keys)

    def follow_shrinking(self, key: str, tokens: int) -> None:
        """The context can shrink without a compaction. A way's wait to repeat then counts from there."""
        entry = self.entries[key]
        if tokens < entry.showing.tokens:
            self.entries[key] = replace(entry, showing=entry.showing._replace(tokens=tokens))

    # Holds.

    def hold(self, digest: str, call: str, ways: Collection[str], times: int, hook: str) -> None:
        hold = Hold(HoldState.OPEN, digest, call, tuple(ways), times, time.time(), hook)
        self.holds = (*self.holds, hold)[-_MOST_HOLDS:]

    def begin_response(self, first_call: str) -> None:
        """The calls that the last response had held can now be retried, and older ones no longer."""
        held = [hold for hold in self.open_holds() if hold.times]
        self.holds = tuple(replace(hold, state=HoldState.READ, call=first_call) for hold in held)

    def let_through(self, digest: str) -> None:
        self.holds = tuple(hold for hold in self.holds if hold.digest != digest)

    def end_holds(self) -> None:
        self.holds = ()

    def follow(self, way_id: str, call: str) -> None:
        self.followed = (*self.followed, (way_id, call))[-_MOST_HOLDS:]

    def stop_following(self, way_id: str, call: str) -> None:
        self.followed = tuple(other for other in self.followed if other != (way_id, call))

    # Questions, under a host that has no dialog for them.

    def ask(self, key: str) -> None:
        self.asked = (*self.asked, key)[-_MOST_HOLDS:]

    def hear_person(self) -> None:
        """A prompt answers the questions of the turn before it, and no older ones."""
        self.asked, self.answered = (), self.asked
        self.followed = ()

    def use_answer(self, key: str) -> None:
        self.answered = tuple(other for other in self.answered if other != key)

    # The whole context.

    def count_epoch(self) -> None:
        self.epoch += 1

    def keep_result(self, text: str) -> None:
        self.typed_result = text

    def empty(self, keep_counts: bool = False) -> None:
        """The context has been emptied. What waits for the end of the turn goes on waiting."""
        self.entries = self.in_state(State.DEFERRED)
        self.holds, self.spent, self.left_out = (), 0, ()
        counts = self.counts.items() if keep_counts else ()
        self.counts = {key: count for key, count in counts if "#" not in key}  # not checks or findings

    def inherit(self, other: "Ledger", look_again: bool) -> None:
        """This context starts with another's text. `look_again` if its own transcript repeats that."""
        for key, entry in other.entries.items():
            if entry.is_given and entry.receipt and look_again:
                self.entries[key] = replace(entry, state=State.SENT, receipt=Receipt(entry.receipt.title))
            elif entry.is_given:
                self.entries[key] = entry
        self.counts |= other.counts
        self.spent += other.spent
        self.cursor = 0

    def stop_watching(self) -> None:
        """No transcript of this agent's will say what became of its texts."""
        for key in self.receipts():
            self.entries[key] = replace(self.entries[key], state=State.SHOWN, receipt=None)
