"""Frontmatter keys that the hook passes over."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from ways.authoring.lint import repair
from ways.base.problem import Problem, warning
from ways.catalog.parse import READERS, SPELLINGS
from ways.catalog.trigger import REGEX_KEYS
from ways.catalog.way import Way

LIKELY, CERTAIN = 0.72, 0.79  # likeness to a known key: enough to suggest it, and to suggest it alone
_LONG_KEY = 6  # letters; a slip in a shorter key is too often another word, as "flies" or "marco"

# Notes for people, and keys that agent-ways or its scripts read.
_HARMLESS = frozenset(
    """name title summary tags author authors owner version license date created updated status category
    source url context comment note notes imported_from embed_threshold repeat curve match provenance
    redisclose scan_exclude pattern_keep""".split()  # noqa: SIM905
)
_ELSEWHERE = {
    "applyto": "write globs:",
    "filematchpattern": "write globs:",
    "alwaysapply": "for a way that is always on, write trigger: session-start",
    "enabled": "turn a way off with `ways disable ID`",
    "disabled": "turn a way off with `ways disable ID`",
    "regex": "write pattern:",
    "vocab": "write vocabulary:",
    "timeout": "write macro_timeout:",
    "tools": "write tool_name:",
    "tool_phase": "write tool_event:",
    **dict.fromkeys(("project", "file_exists", "branch"), "indent it under when:"),
}


def check(way: Way) -> Iterator[Problem]:
    for spelt, field in way.fields.items():
        key = spelt.replace("-", "_")
        if key in READERS or key in SPELLINGS:
            if not field.value and key not in ("requires", "env"):
                yield warning(way.path, field.line, f"{spelt}: has no value; give it one or remove the line")
        elif key in _ELSEWHERE:
            yield warning(way.path, field.line, f"{spelt}: has no effect in a way; {_ELSEWHERE[key]}")
        elif key not in _HARMLESS and not key.startswith("x_"):
            yield _unknown(way, spelt)


def _unknown(way: Way, key: str) -> Problem:
    line, shown = way.fields[key].line, key[:40]
    ranked = sorted((_likeness(shown, known), known) for known in (*READERS, *SPELLINGS))
    (second, other), (best, likely) = ranked[-2:]
    if best < LIKELY:
        message = f'unknown key "{shown}" is ignored; if it is your own, call it x-{shown}'
        return warning(way.path, line, message)
    sure = best >= CERTAIN and (second < CERTAIN or best - second > 0.05)
    guess = f'"{likely}"' if sure or second < LIKELY else f'"{likely}" or "{other}"'
    # A repair is only for a key that can have meant nothing else.
    is_the_only_trigger = likely in (*REGEX_KEYS, "globs") and not way.written_triggers()
    is_plain = _is_slip(key, likely) or (is_the_only_trigger and f"{key}s" == likely)
    edit = repair.renaming(way, key, likely) if sure and is_plain else None
    return Problem(way.path, line, f'unknown key "{shown}"; did you mean {guess}?', repair=edit)


def _is_slip(key: str, known: str) -> bool:
    """Whether an inner letter of a long key was dropped, doubled, or swapped with the next."""
    if len(known) < _LONG_KEY:
        return False
    for at in range(1, len(known) - 1):
        head, letter, tail = known[:at], known[at], known[at + 1 :]
        if key in (head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:]):
            return True
    return False


def _likeness(key: str, known: str) -> float:
    swapped = sorted(key) == sorted(known) and sum(a != b for a, b in zip(key, known, strict=True)) == 2
    return 0.9 if swapped else SequenceMatcher(None, key, known).ratio()
