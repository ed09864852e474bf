"""`tool_name:`, `urls:` and `output:` on any tool call."""

from ways.catalog.trigger import Trigger
from ways.hosts.event import Event
from ways.matching.index import Index
from ways.matching.match import Match


def find(index: Index, event: Event) -> list[Match]:
    found = [match for match in by_name(index, event) if event.kind in match.way.triggers.tool_event]
    if event.kind == "pre":
        return found + index.hits(Trigger.URLS, event.call.url)
    return found + index.hits(Trigger.OUTPUT, event.call.output)


def by_name(index: Index, event: Event) -> list[Match]:
    return [match for name in event.call.tool_names for match in index.hits(Trigger.TOOL_NAME, name)]
