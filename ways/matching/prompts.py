"""`pattern:` and meaning, on a person's prompt or a subagent's task."""

import re
from collections.abc import Callable

from ways.base.errors import log_unexpected
from ways.catalog.way import Way
from ways.matching.index import Index
from ways.matching.match import Found, Match, Miss

_FENCE = re.compile(r"```+|^ {0,3}~~~+", re.MULTILINE)
_URL = re.compile(r"://\S+")
_SCHEME = re.compile(r"[A-Za-z]+$")
_LONGEST_SCHEME = 12


def find(
    index: Index, text: str, sensitivity: str, eligible: Callable[[], frozenset[str]], patient: bool
) -> Found:
    hits = pattern_hits(index, text)
    if not index.by_meaning or not text.strip():
        return Found(hits)

    hit_ids = frozenset(match.way.id for match in hits)
    try:
        judged = index.meaning.judge(text, hit_ids, sensitivity, eligible(), patient)
    except Exception as error:  # a native library that will not load must not cost the regex hits too
        return Found(hits, notices=[f"matching by meaning failed: {log_unexpected(error)}"])
    found = Found(notices=[judged.problem] if judged.problem else [])
    for match in hits:
        way = match.way
        if way.id in judged.vetoed and way.vocabulary and not way.pattern_strict:
            detail = f'pattern hit "{match.fragment}", but the prompt is about something else'
            found.misses.append(Miss(way, "vetoed", detail, judged.vetoed[way.id]))
        else:
            found.matches.append(match)
    for way_id, score in (judged.scores | judged.fired).items():
        way = index.by_id[way_id]
        if way_id in judged.fired:
            found.matches.append(Match(way, "meaning", "", score))
        elif way_id not in hit_ids:
            found.misses.append(_near_miss(way, score, judged.bar))
    return found


def _near_miss(way: Way, score: float, bar: float) -> Miss:
    if score < bar:
        return Miss(way, "below the bar", f"the bar is {bar:.2f}", score, bar)
    return Miss(way, "outranked", "other ways fit the prompt better", score)


def pattern_hits(index: Index, text: str) -> list[Match]:
    prose = without_code_and_urls(text)
    hits = index.hits("pattern", prose)
    if prose != text and any(way.pattern_strict for way in index.ways):
        hits = [match for match in hits if not match.way.pattern_strict]
        hits += [match for match in index.hits("pattern", text) if match.way.pattern_strict]
    return hits


def without_code_and_urls(text: str) -> str:
    """Blank closed code fences and URLs: what is pasted is not what is asked."""
    *before_urls, rest = _URL.split(_without_fences(text))
    return " ".join([*map(_without_scheme, before_urls), rest])


def _without_fences(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    kept = []
    start = 0
    opening = None
    for fence in _FENCE.finditer(text):
        if not opening:
            opening = fence
        elif fence[0].lstrip().startswith(opening[0].lstrip()):
            kept.append(text[start : opening.start()])
            start = fence.end()
            opening = None
    return " ".join([*kept, text[start:]])


def _without_scheme(before_url: str) -> str:
    """Only the end is searched, so that a long text costs no more than a short one."""
    return before_url[:-_LONGEST_SCHEME] + _SCHEME.sub("", before_url[-_LONGEST_SCHEME:])
