"""`tool_name:`, `urls:` and `output:` on any tool call."""

from ways.hosts.event import Event
from ways.matching.index import Index
from ways.matching.match import Match


def find(index: Index, event: Event) -> list[Match]:
    found = [match for match in by_name(index, event) if event.kind in match.way.triggers.tool_event]
    if event.kind == "pre":
        return found + index.hits("urls", event.url)
    return found + index.hits("output", event.output)


def by_name(index: Index, event: Event) -> list[Match]:
    return [match for name in event.tool_names for match in index.hits("tool_name", name)]
