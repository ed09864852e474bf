"""Sent is not received: what the transcript says has become of each text that we sent.

Each event reads just the rows that were added since the one before. A text counts as lost only on evidence,
so with no transcript whatever was sent counts as shown.
"""

from typing import Literal, TypeAlias

from ways.base.watch import stamp
from ways.hosts.event import Event
from ways.hosts.host import Change
from ways.matching.match import Match
from ways.session.ledger import Ledger, Receipt, State

Fate: TypeAlias = Literal["unknown", "read", "missing", "rewound"]


def expected(title: str, event: Event) -> Receipt:
    return Receipt(title, event.kind, event.call.id, event.prompt_id if event.kind == "prompt" else "")


def start_watching(ledger: Ledger, event: Event) -> None:
    """The rows that are there before the first text is sent cannot bear on it."""
    if not ledger.receipts():
        ledger.cursor = _size(event)


def update(ledger: Ledger, event: Event, turn: str) -> None:
    """Tell the ledger what has arrived, gone missing or been rewound."""
    receipts, size = ledger.receipts(), _size(event)
    if not receipts or not event.agent.transcript or not size:
        return
    changes: list[Change] = []
    if size != ledger.cursor:
        start, all_read = min(ledger.cursor, size), not ledger.in_state(State.SENT)
        try:
            changes, ledger.cursor = event.host.transcript.changes(event.agent.transcript, start, all_read)
        except OSError:
            return
    for key, before in receipts.items():
        was: Fate = "read" if ledger.entries[key].state == State.SHOWN else "unknown"
        receipt, fate = before, was
        for change in changes:
            receipt, fate = _after(change, receipt, fate)
        if fate in ("missing", "rewound") or (fate == "unknown" and _was_abandoned(receipt, event)):
            ledger.lose(key, never_arrived=fate == "missing")
        elif (receipt, fate) != (before, was):
            ledger.note_receipt(key, receipt, is_read=fate == "read")
    prompt_is_written = event.kind != "prompt" and Change("prompt", turn) in changes
    if prompt_is_written and not ledger.in_state(State.SENT):
        ledger.want_again(())  # it followed no rewind


def first_rows_arrived(ledger: Ledger, event: Event) -> bool:
    """A program can send its second prompt before the host has written what became of the first."""
    if event.kind != "prompt":
        return False
    for entry in ledger.in_state(State.SENT).values():
        if entry.receipt and _was_abandoned(entry.receipt, event):
            return event.host.transcript.wait(event, entry.at)
    return False


def rewound(ledger: Ledger, matches: list[Match], event: Event) -> frozenset[str]:
    """The matched ways that a rewind has undone, where the host knows of it before the transcript does."""
    watched = ledger.receipts().keys() & {match.way.id for match in matches} if event.kind == "prompt" else ()
    since = event.host.transcript.rewound_to(event) if watched else None
    if since is None:
        return frozenset()
    return frozenset(way_id for way_id in watched if ledger.entries[way_id].at >= since)


def _size(event: Event) -> int:
    found = stamp(event.agent.transcript) if event.agent.transcript else None
    return found[1] if found else 0


def _after(change: Change, receipt: Receipt, fate: Fate) -> tuple[Receipt, Fate]:
    if change.kind == "way" and change.name == receipt.title and fate != "read":
        return receipt._replace(place=change.place), "unknown"
    if fate in ("missing", "rewound"):
        return receipt, fate
    if receipt.place is not None:
        if change.kind == "continuation" and receipt.place > change.place:
            return receipt, "rewound"
        return receipt, "read" if change.kind in ("response", "interruption", "end") else fate
    if _is_its_message(receipt, change):
        return receipt._replace(has_message=True), fate
    return receipt, "missing" if _is_too_late(receipt, change) else fate


def _is_its_message(receipt: Receipt, change: Change) -> bool:
    """Whether this is the tool result or prompt that the text was to travel with."""
    if receipt.call:
        return change.kind == "result" and change.name == receipt.call
    return change.kind == "prompt" and receipt.prompt in ("", change.name)


def _is_too_late(receipt: Receipt, change: Change) -> bool:
    """For a text that is not in the transcript yet."""
    if receipt.has_message:
        return change.kind in ("response", "interruption")
    if change.kind == "blocked":
        return receipt.event == "prompt" and not receipt.prompt
    return change.kind == "end"


def _was_abandoned(receipt: Receipt, event: Event) -> bool:
    """A new turn starts, and the model never answered the prompt that had this text: Esc, or a block.

    A prompt that is queued while the model works carries the id of the running turn.
    """
    return event.kind == "prompt" and bool(receipt.prompt) and event.prompt_id not in ("", receipt.prompt)
