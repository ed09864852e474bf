"""`pattern:`, meaning and `trigger: failure`, on a person's prompt or a subagent's task."""

import re
from collections.abc import Callable

from ways.base.errors import log_unexpected
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching import request
from ways.matching.index import Index
from ways.matching.match import Found, Match

_URL = re.compile(r"[A-Za-z]{0,12}+://\S+")  # the bound keeps a long word from costing its length squared


def asked(event: Event) -> str:
    """The prompt, or after a plain yes, what the agent offered."""
    if event.kind != "prompt" or not request.is_assent(event.prompt):
        return event.prompt
    reply = event.previous_reply
    if reply is None and event.agent.transcript:
        reply = event.host.transcript.last_reply(event.agent.transcript)
    return request.accepted(event.prompt, reply or "") or event.prompt


def find(index: Index, text: str, sensitivity: str, may_fire: Callable[[Way], bool]) -> Found:
    """`may_fire` says which ways may take one of the three places that meaning has to give."""
    hits = pattern_hits(index, text)
    if not (index.by_meaning or index.on_failure) or not text.strip():
        return Found(hits)
    try:
        return index.meaning.judge(text, hits, sensitivity, may_fire)
    except Exception as error:  # a native library that will not load must not cost the regex hits too
        return Found(hits, notices=[f"matching by meaning failed: {log_unexpected(error)}"])


def pattern_hits(index: Index, text: str) -> list[Match]:
    """What is pasted is not what is asked, and nor is a URL."""
    prose = request.read(text).prose
    if "://" in prose:
        prose = _URL.sub(" ", prose)
    hits = index.hits(Trigger.PATTERN, prose)
    if prose != text and index.has_strict_patterns:
        hits = [match for match in hits if not match.way.triggers.pattern_strict]
        hits += [match for match in index.hits(Trigger.PATTERN, text) if match.way.triggers.pattern_strict]
    return hits
