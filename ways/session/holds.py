"""Refusing a call once, so that guidance is read before the action and not after it.

A way holds only while its agent has not read it. The later calls of that response counted on the held one,
so those that could change something wait with it. The next response ends the hold, so it cannot loop.
"""

import re
import time
import zlib
from collections.abc import Collection, Sequence

from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching.match import Match
from ways.session.record import Hold, Record, in_flight

PREAMBLE = (
    "Your call was held once so that you read this first. It is not an error, and nothing was run. "
    "If the call is still right, run it again."
)
_LEAD = "Held by ways:"  # by this the mod knows a hold on the screen, whichever hook made it
_SUFFIX = re.compile(r"#(hold|[0-9a-f]{16})$")
_REASON_LENGTH = 300
_REMEMBERED_CALLS = 50
NOT_ABOUT_THE_CALL = ("context-threshold", "folder", "pattern", "meaning")  # the last two fire on a plan
# With no transcript to tell responses apart: no model answers a refusal as quickly as this.
BATCH_SECONDS = 1.5


def reason(ways: Sequence[Way]) -> str:
    """One plain line, since the person reads it. The guidance itself goes to the model as context."""
    first = ways[0]
    said = " ".join(first.summary.replace("**", "").split())[:_REASON_LENGTH]
    more = f" (and {len(ways) - 1} more)" if ways[1:] else ""
    if first.finding_of:
        return f"{_LEAD} {first.base_id}{more}: {said}"
    return f"{_LEAD} {first.base_id}{more} is to be read first."


def waiting_reason(way_ids: Collection[str]) -> str:
    """For a call that waits behind these holding ways; empty if there are none."""
    if not way_ids:
        return ""
    names = ", ".join(sorted({_SUFFIX.sub("", way_id) for way_id in way_ids})[:5])
    return (
        f"{_LEAD} not run, since an earlier call of the same batch brought guidance ({names}). "
        "Read it, then send the calls that you still want again, in order."
    )


def could_hold(event: Event, match: Match) -> bool:
    """A read changes nothing, and guidance that comes with it is still in time for the edit."""
    if match.way.finding_of:
        return True
    reads = match.only_reads or event.only_reads_files
    return event.kind == "pre" and not reads and match.trigger not in NOT_ABOUT_THE_CALL


def holdable(event: Event, matches: list[Match]) -> set[str]:
    return {match.way.id for match in matches if match.way.hold and could_hold(event, match)}


def is_retry(event: Event, record: Record) -> bool:
    return bool(record.refused) and call_digest(event) in record.refused


def note_outcome(record: Record, event: Event, held: bool) -> None:
    """A held call's next try is its retry. After that it is a new call again."""
    if held:
        record.refused = [*record.refused, call_digest(event)][-_REMEMBERED_CALLS:]
    elif is_retry(event, record):
        record.refused.remove(call_digest(event))


def is_over(event: Event, record: Record) -> bool:
    """Whether the response that had a held call has ended. May wait briefly for the transcript."""
    if not record.holds:
        return False
    if event.kind == "prompt":
        return not event.prompt_id  # with an id it may be queued in the middle of that response
    if event.kind != "pre":
        return event.kind == "turn-end"
    if any(in_flight(record.owed.get(way_id)) for way_id in record.holds):
        return False
    hold = max(record.holds.values(), key=lambda hold: hold["at"])
    likely_same = time.time() - hold["at"] < BATCH_SECONDS and call_digest(event) not in hold["inputs"]
    if event.call and event.call == hold["call"]:
        return not likely_same
    same = event.host.same_response(event, hold["call"])
    return not (likely_same if same is None else same)


def waits_for(event: Event, record: Record, risky: set[str]) -> frozenset[str]:
    """The ways that held an earlier call of this response, if this call must wait with it."""
    if event.kind == "pre" and record.holds and (risky or not _only_looks(event)):
        return frozenset(record.holds)
    return frozenset()


def unread(event: Event, record: Record, matches: list[Match]) -> frozenset[str]:
    """The holding ways that were only sent with an earlier call of this response. May wait briefly."""
    way_ids = holdable(event, matches)
    return frozenset(way_id for way_id in way_ids if _came_with_this_response(way_id, event, record))


def _only_looks(event: Event) -> bool:
    if not event.command:
        return event.only_looks
    from ways.base.shell import harmless  # the shell parser is slow to import

    return harmless.only_looks(event.action)


def _came_with_this_response(way_id: str, event: Event, record: Record) -> bool:
    receipt = record.receipts.get(way_id)
    if not receipt or receipt["state"] == "read" or receipt["call"] == event.call:
        return False
    return event.host.same_response(event, receipt["call"]) is True


def note(record: Record, event: Event, way_ids: Collection[str]) -> None:
    """Remember that these ways refuse this call."""
    for way_id in way_ids:
        hold = record.holds.setdefault(way_id, Hold(call=event.call, at=0, inputs=[]))
        hold["at"] = time.time()
        hold["inputs"].append(call_digest(event))


def restart_clock(record: Record, event: Event) -> None:
    """The batch's other calls follow the refusal, however long its macro took."""
    for hold in record.holds.values():
        if hold["call"] == event.call:
            hold["at"] = time.time()


def call_digest(event: Event) -> str:
    text = repr((event.tool, event.command, event.files, event.url, event.task, event.arguments))
    return f"{zlib.crc32(text.encode(errors='replace')):x}"
