"""Refusing a call once, so that guidance is read before the action and not after it.

A way holds only while its agent has not read it. The later calls of that response counted on the held one,
so those that could change something wait with it. The next response ends the hold, so it cannot loop.
"""

import time
import zlib
from collections.abc import Iterable

from ways.hosts.claude import transcript
from ways.hosts.event import Event
from ways.matching.match import Match
from ways.session.record import Hold, Record, in_flight

PREAMBLE = (
    "This is not an error, and nothing was run. The call was held once so that you read the guidance "
    "below first. Run it again with this in mind."
)
# With no transcript to tell responses apart: no model answers a refusal as quickly as this.
BATCH_SECONDS = 1.5


def sibling_reason(way_ids: Iterable[str]) -> str:
    names = ", ".join(sorted(way_id.partition("#")[0] for way_id in way_ids)[:5])
    return (
        f"Not run, and not an error: an earlier call of the same batch brought guidance ({names}). "
        "Read it, then send the calls that you still want again, in order."
    )


def holdable(event: Event, matches: list[Match]) -> set[str]:
    """A read changes nothing, and guidance that comes with it is still in time for the edit."""
    if event.kind != "pre" or event.reading:
        return set()
    return {match.way.id for match in matches if match.way.hold and match.trigger != "context-threshold"}


def opened_by(event: Event) -> Hold:
    return Hold(call=event.call, at=time.time(), inputs=[_input(event)])


def concerns(event: Event, record: Record, matches: list[Match]) -> bool:
    """Whether this call has to wait if it is in the same response as a held one."""
    if event.kind != "pre" or not record.holds:
        return False
    if holdable(event, matches) & record.holds.keys():
        return True
    if event.command:
        from ways.base import harmless

        return not harmless.only_looks(event.command)
    return not event.looking


def is_in_held_response(event: Event, record: Record) -> bool:
    """Whether this call came in the same response as one that was held. May wait briefly."""
    if any(in_flight(record.owed.get(way_id)) for way_id in record.holds):
        return True
    hold = max(record.holds.values(), key=lambda hold: hold["at"])
    likely = time.time() - hold["at"] < BATCH_SECONDS and _input(event) not in hold["inputs"]
    if event.call and event.call == hold["call"]:
        return likely
    known = transcript.same_turn(event.transcript, hold["call"], event.call)
    return likely if known is None else known


def sent_in_this_response(event: Event, record: Record, matches: list[Match]) -> set[str]:
    """The holding ways that came with an earlier call of this response, so that they are still unread."""
    unread = set()
    for way_id in holdable(event, matches):
        receipt = record.receipts.get(way_id)
        if not receipt or receipt["state"] == "read" or receipt["call"] == event.call:
            continue
        if transcript.same_turn(event.transcript, receipt["call"], event.call):
            unread.add(way_id)
    return unread


def extend(record: Record, event: Event) -> None:
    """Another call waits with the held one."""
    for hold in record.holds.values():
        hold["at"] = time.time()
        hold["inputs"].append(_input(event))


def restart_clock(record: Record, way_ids: Iterable[str]) -> None:
    """The batch's other calls follow the refusal, however long its macro took."""
    for way_id in record.holds.keys() & way_ids:
        record.holds[way_id]["at"] = time.time()


def _input(event: Event) -> str:
    text = "\0".join((event.tool, event.command, event.file, event.content, event.url, event.task))
    return f"{zlib.crc32(text.encode(errors='replace')):x}"
