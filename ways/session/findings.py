"""A finding is what a way says of one call. It travels as a small way of its own, named by its text.

So it is told once in a context, holds the call only while it is new, and comes again after a rewind.
"""

import hashlib
from dataclasses import replace

from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching.match import Match
from ways.session import holds
from ways.session.record import Record

_FIRST = 10.0  # a score above that of any trigger


def of_precheck(match: Match, text: str, event: Event, record: Record) -> Match:
    return _finding(match, "precheck", text, text, may_hold=not holds.is_retry(event, record))


def of_each_call(matches: list[Match], event: Event) -> list[Match]:
    """For `hold: each`, the finding is that this call has not been held before."""
    found = []
    for match in matches:
        if match.way.hold_each and holds.could_hold(event, match):
            text = f"{match.way.summary}\nThis way holds each such call once."
            found.append(_finding(match, match.trigger, text, holds.call_digest(event), may_hold=True))
    return found


def _finding(match: Match, trigger: str, text: str, identity: str, may_hold: bool) -> Match:
    source = match.way
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]
    finding = Way(
        f"{source.base_id}#{digest}",
        source.layer,
        source.path,
        digest=digest,
        body=text,
        hold=may_hold and source.may_hold,
        qualifier=source.qualifier,
        finding_of=source.id,
    )
    return replace(match, way=finding, trigger=trigger, score=_FIRST, only_reads=False)
