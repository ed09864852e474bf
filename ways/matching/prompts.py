"""`pattern:`, meaning and `trigger: failure`, on a person's prompt or a subagent's task."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ways.base.errors import log_unexpected
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching import request
from ways.matching.index import Index
from ways.matching.match import Found, Match, Miss

if TYPE_CHECKING:
    from ways.matching.meaning.verdict import Score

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

    hit_ids = frozenset(match.way.id for match in hits)
    try:
        judged = index.meaning.judge(text, hit_ids, sensitivity, may_fire)
    except Exception as error:  # a native library that will not load must not cost the regex hits too
        return Found(hits, notices=[f"matching by meaning failed: {log_unexpected(error)}"])
    found = Found(notices=[judged.problem] if judged.problem else [])
    for match in hits:
        way = match.way
        if way.id in judged.vetoed and way.triggers.vocabulary and not way.triggers.pattern_strict:
            detail = f'pattern hit "{match.fragment}", but the prompt is about something else'
            found.misses.append(Miss(way, "vetoed", detail, judged.vetoed[way.id]))
        else:
            found.matches.append(match)
    for way_id, score in (judged.scores | judged.fired).items():
        way = index.by_id[way_id]
        if way_id in judged.fired:
            found.matches.append(Match(way, Trigger.MEANING, "", score))
        elif way_id not in hit_ids:
            found.misses.append(_near_miss(way, score, judged.bar))
    if judged.failure:
        _add_failure(found, index, judged.failure, judged.disowned)
    return found


def _add_failure(found: Found, index: Index, failure: "Score", disowned: frozenset[str]) -> None:
    missed = {miss.way.id for miss in found.misses}
    for way in index.on_failure:
        if way.id in disowned:
            continue
        if failure.probability >= failure.bar:
            found.matches.append(Match(way, Trigger.FAILURE, "something is broken", failure.probability))
            found.misses = [miss for miss in found.misses if miss.way is not way]
        elif way.id not in missed and not way.by_meaning and failure.probability >= failure.bar / 2:
            detail = f"as a report of failure; the bar is {failure.bar:.2f}"
            found.misses.append(Miss(way, "below the bar", detail, failure.probability, failure.bar))


def _near_miss(way: Way, score: float, bar: float) -> Miss:
    if score < bar:
        return Miss(way, "below the bar", f"the bar is {bar:.2f}", score, bar)
    return Miss(way, "outranked", "other ways fit the prompt better", score)


def pattern_hits(index: Index, text: str) -> list[Match]:
    prose = without_code_and_urls(text)
    hits = index.hits(Trigger.PATTERN, prose)
    if prose != text and index.has_strict_patterns:
        hits = [match for match in hits if not match.way.triggers.pattern_strict]
        hits += [match for match in index.hits(Trigger.PATTERN, text) if match.way.triggers.pattern_strict]
    return hits


def without_code_and_urls(text: str) -> str:
    """What is pasted is not what is asked."""
    prose = request.read(text).prose
    return _URL.sub(" ", prose) if "://" in prose else prose
