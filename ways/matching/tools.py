"""`tool_name:`, `urls:` and `output:` on any tool call."""

from ways.hosts.event import Event
from ways.matching.index import Index
from ways.matching.match import Match


def find(index: Index, event: Event) -> list[Match]:
    named = [match for match in index.hits("tool_name", event.tool) if event.kind in match.way.tool_event]
    return named + (
        index.hits("urls", event.url) if event.kind == "pre" else index.hits("output", event.output)
    )
