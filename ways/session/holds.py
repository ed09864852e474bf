"""Refusing a call once, so that guidance is read before the action and not after it.

A way holds only while its agent has not been given it, or while the model cannot yet have read the
refusal: that is, for the other calls of the same response. Neither can repeat, so it cannot loop.
"""

import time
import zlib
from collections.abc import Iterable

from ways.event import Event
from ways.host import transcript
from ways.matching.match import Match
from ways.session.record import Hold, Record, in_flight

PREAMBLE = (
    "This is not an error, and nothing was run. The call was held once so that you read the guidance "
    "below first. Run it again with this in mind."
)
# With no transcript to tell responses apart: no model answers a refusal as quickly as this.
BATCH_SECONDS = 1.5


def sibling_reason(way_ids: list[str]) -> str:
    return (
        "This is not an error, and nothing was run. The call was held with another in the same batch, whose "
        f"result has the guidance ({', '.join(way_ids[:5])}). Run it again with this in mind."
    )


def holdable(event: Event, matches: list[Match]) -> set[str]:
    """A read changes nothing, and guidance that comes with it is still in time for the edit."""
    if event.kind != "pre" or event.reading:
        return set()
    return {match.way.id for match in matches if match.way.hold and match.trigger != "context-threshold"}


def _input(event: Event) -> str:
    text = "\0".join((event.tool, event.command, event.file, event.content, event.url))
    return f"{zlib.crc32(text.encode(errors='replace')):x}"


def opened_by(event: Event) -> Hold:
    return Hold(call=event.call, at=time.time(), inputs=[_input(event)])


def still_unread(event: Event, record: Record, way_id: str) -> bool:
    """Whether this call came in the same response as the one that the way held. May wait briefly."""
    hold = record.holds[way_id]
    if in_flight(record.owed.get(way_id)):
        return True
    likely = time.time() - hold["at"] < BATCH_SECONDS and _input(event) not in hold["inputs"]
    if event.call and event.call == hold["call"]:
        return likely
    known = transcript.same_turn(event.transcript, hold["call"], event.call)
    return likely if known is None else known


def note(record: Record, event: Event, way_id: str, unread: bool) -> None:
    if unread and way_id in record.holds:
        record.holds[way_id]["inputs"].append(_input(event))
    else:
        record.holds.pop(way_id, None)


def restart_clock(record: Record, way_ids: Iterable[str]) -> None:
    """The batch's other calls follow the refusal, however long its macro took."""
    for way_id in record.holds.keys() & way_ids:
        record.holds[way_id]["at"] = time.time()
