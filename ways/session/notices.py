"""The person is told each thing once in a session."""

import zlib
from collections.abc import Sequence

from ways.base.errors import WaysError
from ways.hosts.event import Event
from ways.session.store import Store

_PERSON = "#person"  # stands for an agent in the record of what the person has been told
_REMEMBERED = 500


def untold(store: Store, session: str, notices: Sequence[str]) -> tuple[str, ...]:
    """The notices that the person has not had, which now count as told."""
    if not notices:
        return ()
    new = {}
    with store.edit(session, _PERSON) as record:
        for notice in notices:
            digest = f"{zlib.crc32(notice.encode(errors='replace')):x}"
            if digest not in record.told:
                new[digest] = notice
        record.told = (*record.told, *new)[-_REMEMBERED:]
    return tuple(new.values())


def untold_fault(store: Store, event: Event | None, notice: str) -> tuple[str, ...]:
    """When the fault is that nothing can be remembered, tool calls stay quiet and prompts repeat it."""
    if not event:
        return (notice,)
    try:
        return untold(store, event.agent.session, [notice])
    except WaysError:
        return () if event.call.tool else (notice,)
