"""Sent is not received: a way stays shown only while the transcript has its text in the agent's context.

Each event reads just the rows that were added since the one before. A way is taken back only on evidence,
so with no transcript whatever was sent counts as shown.
"""

import os
from collections.abc import Iterable

from ways.catalog.way import CORE_ID, Way
from ways.hosts.event import Event
from ways.hosts.host import Change
from ways.matching.match import Match
from ways.session.record import Receipt, Record, debt_for

# A client that records our text in some other form must not make a way repeat, or a hold loop, for ever.
MOST_LOSSES = 3


def expect(record: Record, ways: Iterable[Way], event: Event) -> None:
    """Watch for ways that are about to be sent."""
    if not record.receipts:
        record.cursor = _size(event)
    for way in ways:
        if way.id != CORE_ID and record.losses.get(way.id, 0) < MOST_LOSSES:
            prompt = event.prompt_id if event.kind == "prompt" else ""
            record.receipts[way.id] = Receipt(
                title=way.title, kind=event.kind, call=event.call, prompt=prompt, state="sent", place=0
            )


def inherit(record: Record, source: Record) -> None:
    """Count another record's ways as shown, until this agent's own transcript says otherwise."""
    record.shown |= source.shown
    record.counts |= source.counts
    record.spent += source.spent
    record.cursor = 0
    for way_id, receipt in source.receipts.items():
        record.receipts[way_id] = Receipt(
            title=receipt["title"], kind="inherited", call="", prompt="", state="sent", place=0
        )


def update(record: Record, event: Event) -> None:
    """Take back every way that did not arrive or has been rewound."""
    size = _size(event)
    if not record.receipts or not event.transcript or not size:
        return
    changes: list[Change] = []
    if size != record.cursor:
        settled = all(receipt["state"] == "read" for receipt in record.receipts.values())
        try:
            changes, record.cursor = event.host.changes(event.transcript, min(record.cursor, size), settled)
        except OSError:
            return
        for receipt in record.receipts.values():
            for change in changes:
                _advance(receipt, change)
    for way_id, receipt in list(record.receipts.items()):
        if receipt["state"] == "read":
            record.losses.pop(way_id, None)
        elif receipt["state"] == "rewound" or _was_abandoned(receipt, event):
            _take_back(record, way_id)
        elif receipt["state"] == "missing":
            record.losses[way_id] = record.losses.get(way_id, 0) + 1
            _take_back(record, way_id)
    prompt_is_written = event.kind != "prompt" and Change("prompt", record.turn) in changes
    if prompt_is_written and all(receipt["state"] == "read" for receipt in record.receipts.values()):
        record.passed_over = {}  # it followed no rewind


def first_rows_arrived(record: Record, event: Event) -> bool:
    """A program can send its second prompt before the host has written what became of the first."""
    if event.kind != "prompt":
        return False
    for way_id, receipt in record.receipts.items():
        if receipt["state"] == "sent" and _was_abandoned(receipt, event):
            return event.host.wait_for_transcript(event, record.shown[way_id]["debt"]["at"])
    return False


def rewound(record: Record, matches: list[Match], event: Event) -> frozenset[str]:
    """The matched ways that a rewind has undone, where the host knows of it before the transcript does."""
    shown = [match.way.id for match in matches if match.way.id in record.receipts]
    since = event.host.rewound_to(event) if shown and event.kind == "prompt" else None
    if since is None:
        return frozenset()
    return frozenset(way_id for way_id in shown if record.shown[way_id]["debt"]["at"] >= since)


def note_prompt(record: Record, matches: list[Match], rewound: frozenset[str], event: Event) -> None:
    """Remember a prompt's ways that count as shown. If it turns out to follow a rewind, they are owed."""
    if event.kind != "prompt":
        return
    record.passed_over = {
        match.way.id: debt_for(match) for match in matches if match.way.id in record.receipts
    }
    for way_id in rewound & record.receipts.keys():
        _take_back(record, way_id)


def _size(event: Event) -> int:
    try:
        return os.stat(event.transcript).st_size if event.transcript else 0
    except OSError:
        return 0


def _advance(receipt: Receipt, change: Change) -> None:
    state = receipt["state"]
    if change.kind == "way" and change.name == receipt["title"]:
        if state != "read":
            receipt["state"], receipt["place"] = "written", change.place
    elif change.kind == "continuation":
        if state in ("written", "read") and receipt["place"] > change.place:
            receipt["state"] = "rewound"
    elif change.kind in ("response", "interruption"):
        if state == "written":
            receipt["state"] = "read"
        elif state == "due":
            receipt["state"] = "missing"
    elif change.kind == "end":
        if state == "written":
            receipt["state"] = "read"
        elif state == "sent":
            receipt["state"] = "missing"
    elif change.kind == "blocked":
        if state == "sent" and receipt["kind"] == "prompt" and not receipt["prompt"]:
            receipt["state"] = "missing"
    elif state == "sent" and _is_its_message(receipt, change):
        receipt["state"] = "due"


def _is_its_message(receipt: Receipt, change: Change) -> bool:
    """Whether this is the tool result or prompt that the way was to travel with."""
    if receipt["call"]:
        return change.kind == "result" and change.name == receipt["call"]
    return change.kind == "prompt" and receipt["prompt"] in ("", change.name)


def _was_abandoned(receipt: Receipt, event: Event) -> bool:
    """A new turn starts, and the model never answered the prompt that had this way: Esc, or a block.

    A prompt that is queued while the model works carries the id of the running turn.
    """
    starts_a_turn = event.kind == "prompt" and event.prompt_id not in ("", receipt["prompt"])
    return starts_a_turn and bool(receipt["prompt"]) and receipt["state"] != "missing"


def _take_back(record: Record, way_id: str) -> None:
    receipt, showing = record.receipts[way_id], record.shown.get(way_id)
    record.unshow(way_id)
    if receipt["call"]:
        record.refused.clear()  # the model may not know of the refusal, so the same call is no retry
    if debt := record.passed_over.pop(way_id, None):
        record.owed.setdefault(way_id, debt)
    elif showing and receipt["kind"] in ("start", "agent-start"):  # its moment does not come again
        record.owed.setdefault(way_id, showing["debt"] | {"owner": ""})
