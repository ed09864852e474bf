"""The person is told each thing once in a session."""

import zlib
from dataclasses import replace

from ways.base.errors import WaysError
from ways.catalog.layers import Catalog
from ways.engine.request import Request
from ways.hosts.event import Event, Reply

_LISTED_PROBLEMS = 5
_PERSON = "#person"  # stands for an agent in the record of what the person has been told
_REMEMBERED_NOTICES = 500


def added_to(reply: Reply, request: Request, event: Event, catalog: Catalog) -> Reply:
    found = [str(problem) for problem in catalog.problems[:_LISTED_PROBLEMS]]
    if unlisted := len(catalog.problems) - len(found):
        found.append(f"and {unlisted:,} more; `ways doctor` lists them")
    found += [*event.notices, *reply.notices]
    if problem := request.store.take_problem():
        found.append(problem)
    new = _untold(request, event, found) if found else ()
    return replace(reply, notices=new + reply.always_told)


def of_fault(request: Request, event: Event | None, notice: str) -> tuple[str, ...]:
    """When the fault is that nothing can be remembered, tool calls stay quiet and prompts repeat it."""
    if not event:
        return (notice,)
    try:
        return _untold(request, event, [notice])
    except WaysError:
        return () if event.call.tool else (notice,)


def _untold(request: Request, event: Event, notices: list[str]) -> tuple[str, ...]:
    """The notices that are new to this session, which now count as told."""
    digests = {f"{zlib.crc32(notice.encode(errors='replace')):x}": notice for notice in notices}
    with request.store.edit(event.agent.session, _PERSON) as record:
        new = {digest: notice for digest, notice in digests.items() if digest not in record.told}
        record.told = (*record.told, *new)[-_REMEMBERED_NOTICES:]
    return tuple(new.values())
