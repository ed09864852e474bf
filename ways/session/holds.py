"""Refusing a call once, so that guidance is read before the action and not after it.

The later calls of that response counted on the held one, so those that could change something wait with it.
The same call, from the same folder, in the next response, is its retry.
"""

import hashlib
import time
from collections.abc import Collection

from ways.hosts.event import Event
from ways.matching.match import Match
from ways.session.ledger import HoldState, Ledger, State

PREAMBLE = (
    "Your call was held once so that you read this first. It is not an error, and nothing was run. "
    "If the call is still right, run it again."
)
_LEAD = "Held by ways:"  # by this the mod knows a hold on the screen, whichever hook made it
_REASON_LENGTH = 300
# With no transcript to tell responses apart: no model answers a refusal as quickly as this.
BATCH_SECONDS = 1.5


def reason(names: list[str], finding: str) -> str:
    """One plain line, since the person reads it. The guidance itself goes to the model as context."""
    more = f" (and {len(names) - 1} more)" if names[1:] else ""
    if not finding:
        return f"{_LEAD} {names[0]}{more} is to be read first."
    first_line = finding.strip().partition("\n")[0].lstrip("# ").replace("**", "")
    return f"{_LEAD} {names[0]}{more}: {' '.join(first_line.split())[:_REASON_LENGTH]}"


def waiting_reason(names: Collection[str]) -> str:
    """For a call that waits behind these holding ways; empty if there are none."""
    if not names:
        return ""
    return (
        f"{_LEAD} not run, since an earlier call of the same batch brought guidance "
        f"({', '.join(sorted(names)[:5])}). Read it, then send the calls that you still want again, in order."
    )


def could_hold(event: Event, match: Match) -> bool:
    """A read changes nothing, and guidance that comes with it is still in time for the edit."""
    reads = match.only_reads or event.only_reads_files
    return event.kind == "pre" and not reads and match.trigger.is_of_call


def holdable(event: Event, matches: list[Match]) -> set[str]:
    return {match.way.id for match in matches if match.way.delivery.hold and could_hold(event, match)}


def begins_response(event: Event, ledger: Ledger) -> bool:
    """Whether this call is the first since the response that had a held one. May wait briefly."""
    held = ledger.open_holds()
    if event.kind != "pre" or not held:
        return False
    hooks = {hold.hook for hold in held}
    if any(entry.hook in hooks and entry.is_being_sent for entry in ledger.entries.values()):
        return False
    last = held[-1]
    is_sent_again = any(hold.digest == call_digest(event) for hold in held)
    likely_same = time.time() - last.at < BATCH_SECONDS and not is_sent_again
    same = None if event.call.id == last.call else _same_response(event, last.call)
    return not (likely_same if same is None else same)


def times_held(event: Event, ledger: Ledger) -> int:
    """How often in a row this call has been held, if it is a retry; otherwise 0. May wait briefly."""
    for hold in ledger.holds:
        if hold.state == HoldState.READ and hold.digest == call_digest(event):
            is_later = event.call.id != hold.call and _same_response(event, hold.call) is False
            return 0 if is_later else hold.times
    return 0


def waits_for(event: Event, ledger: Ledger, is_risky: bool) -> frozenset[str]:
    """The ways that held an earlier call of this response, if this call must wait with it."""
    held = ledger.open_holds()
    if event.kind == "pre" and held and (is_risky or not _only_looks(event)):
        return frozenset(way for hold in held for way in hold.ways)
    return frozenset()


def unread(event: Event, ledger: Ledger, matches: list[Match]) -> frozenset[str]:
    """The holding ways that were only sent with an earlier call of this response. May wait briefly."""
    holding = holdable(event, matches)
    ways = [match.way for match in matches if match.way.id in holding]
    return frozenset(way.way_id for way in ways if _came_with_this_response(way.id, event, ledger))


def _same_response(event: Event, earlier_call: str) -> bool | None:
    return event.host.transcript.same_response(event, earlier_call)


def _only_looks(event: Event) -> bool:
    return event.action.only_looks if event.call.command else event.call.only_looks


def _came_with_this_response(way_id: str, event: Event, ledger: Ledger) -> bool:
    entry = ledger.entries.get(way_id)
    if not entry or entry.state != State.SENT or not entry.receipt or entry.receipt.call == event.call.id:
        return False
    return _same_response(event, entry.receipt.call) is True


def call_digest(event: Event) -> str:
    call = event.call
    same = (call.tool, str(event.cwd), call.command, event.files, call.url, call.task, call.arguments)
    return hashlib.sha256(repr(same).encode(errors="replace")).hexdigest()[:12]
