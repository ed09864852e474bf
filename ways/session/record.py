"""What is remembered about one agent of one session, and the JSON in which it is stored."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from ways.base.stored import DAMAGED, restored
from ways.catalog.trigger import Trigger
from ways.session.ledger import Entry, Ledger, Receipt, Showing, State


@dataclass
class Record:
    ledger: Ledger = field(default_factory=Ledger)
    told: tuple[str, ...] = ()  # digests of notices
    turn: str = ""  # the id of the newest prompt
    last_counted: str = ""  # the token of the last event that counted as an epoch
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

    def copy(self) -> "Record":
        return replace(self, ledger=self.ledger.copy())


def encoded(record: Record) -> str:
    """Without the user's text, which only memory may hold."""
    ledger = record.ledger
    entries = {key: vars(entry) | {"kept": None} for key, entry in ledger.entries.items()}
    holds = list(map(vars, ledger.holds))
    stored = vars(ledger) | {"entries": entries, "holds": holds, "typed_result": ""}
    return json.dumps(vars(record) | {"ledger": stored})


def decoded(text: str) -> Record:
    """A damaged record is a new one."""
    try:
        stored = json.loads(text)
        record: Record = restored(Record, stored)
        return record if "ledger" in stored else replace(record, ledger=_ledger_before_0_3(stored))
    except DAMAGED:
        return Record()


def _ledger_before_0_3(stored: dict[str, Any]) -> Ledger:
    """Those releases kept a table for each state. Their holds are dropped, so such a call is held anew."""

    def entry(state: State, debt: dict[str, Any], **more: Any) -> Entry:
        return Entry(state, Trigger(debt["trigger"]), debt["fragment"], debt["score"], debt["at"], **more)

    entries = {}
    for key, shown in stored.get("shown", {}).items():
        showing = Showing(shown["digest"], shown["tokens"], shown["epoch"], shown.get("spent", 0))
        state, receipt = State.SHOWN, None
        if old := stored.get("receipts", {}).get(key):
            place = old["place"] if old["state"] in ("written", "read") else None
            receipt = Receipt(
                old["title"], old["kind"], old["call"], old["prompt"], old["state"] == "due", place
            )
            state = State.SHOWN if old["state"] == "read" else State.SENT
        entries[key] = entry(state, shown["debt"], showing=showing, receipt=receipt)
    for table, state in (("deferred", State.DEFERRED), ("owed", State.WAITING)):
        for key, debt in stored.get(table, {}).items():
            entries[key] = entry(state, debt, tries=debt.get("waited", 0))
    plain = {key: stored[key] for key in stored.keys() & {"counts", "losses", "spent", "epoch", "cursor"}}
    named = tuple(stored.get("named", ()))
    return Ledger(entries, left_out=(named,) if named else (), **plain)
