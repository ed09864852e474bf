"""Triggers that never fire, always fire, or are written in the wrong language."""

import re
from collections.abc import Iterator

from ways.base.problem import Problem, warning
from ways.catalog.parse import SPELLINGS
from ways.catalog.regex import Regex, Text, advice_for_glob
from ways.catalog.trigger import REGEX_KEYS, Trigger
from ways.catalog.way import Check, Way, When

_UNRELATED = (b"ok", b"hi", b"try this", b"why", b"jump", b"bad")
_REGEX_ONLY = re.compile(r"[\\^$()|+]|[^/*]\.\*|^\.\*|/\.\*.")
_GLOB_ONLY = re.compile(r"^\*|\*\*|/\*|\*\.\w|\{(?![\d, ]*+\})[^{},]*+,[^{}]*+\}")
_NOT_A_GLOB = re.compile(r"^\^|\$$|\\[.dwsb]|\([^()|]*+\|[^()]*+\)")
_WORDS_WITH_COMMAS = re.compile(r"[\w -]++(?:,[\w -]++)++")
_MEANING = ("description", "vocabulary", "examples")
_NOT_OF_A_CALL = {"pattern", "meaning", "trigger", "output", "reply", "postcheck", "precheck"}
_BEFORE_A_CALL = "it needs a way with commands:, files: or globs:, and without at: or reply:"
_INSTEAD = {"pattern": "use trigger: session-start", "commands": "use tool_name: ^Bash$"}


def check(way: Way) -> Iterator[Problem]:
    triggers = way.triggers
    for key, regexes in triggers.regexes.items():
        for regex in regexes:
            yield from _regex(way, key, regex)
    for glob in filter(is_regex, triggers.globs.sources):
        fix = "put it under files:, or write a glob such as *.py"
        yield error_in(way, "globs", f'"{glob[:80]}" is a regex, not a glob; {fix}')
    if triggers.globs.rules and all(glob.startswith("!") for _, glob in triggers.globs.rules):
        yield error_in(way, "globs", 'every glob starts with "!", so none can match; put "**" before them')
    when = way.gates.when or When()
    for key, globs in (("path", triggers.paths), ("when", when.file_exists)):
        for glob in filter(is_regex, globs):
            yield error_in(way, key, f'"{glob[:80]}" is a regex; write a path, or a glob such as **/*.py')
    for path in when.project:
        if not path.startswith(("/", "~")):
            message = f'project: "{path[:80]}" can match no project; start the path with / or ~'
            yield error_in(way, "when", message)
    if triggers.paths and triggers.named != Trigger.FILE_EXISTS:
        message = "is read only with trigger: file-exists; to fire on files, write globs:"
        yield warning_in(way, "path", message)
    if (way.delivery.hold or way.delivery.hold_each) and not _fires_before_a_call(way):
        yield warning_in(way, "hold", f"there is no call to hold; {_BEFORE_A_CALL}")


def _regex(way: Way, key: str, regex: Regex) -> Iterator[Problem]:
    shown = f'"{regex.source[:80]}"'
    if key in ("files", "reads") and is_glob(regex.source):
        yield error_in(way, key, f"{shown} is a glob, not a regex; {advice_for_glob(regex.source)}")
    elif matches_everything(regex):
        fault = f"{shown} matches everything"
        if not re.fullmatch(r"\^?\.[*+]?\$?", regex.source):
            yield error_in(way, key, f"{fault}; look for a stray | or a part that may be empty")
        elif key in _INSTEAD:
            yield error_in(way, key, f"{fault}; narrow it, or {_INSTEAD[key]}")
        else:
            yield warning_in(way, key, f"{fault}; narrow it unless you mean that")
    elif key in ("pattern", "commands", "tool_name") and _WORDS_WITH_COMMAS.fullmatch(regex.source):
        either = re.sub(r" ?, ?", "|", regex.source)[:80]
        yield warning_in(way, key, f"{shown} needs the commas too; for any one of them write {either}")


def dead(way: Way) -> Iterator[Problem]:
    """A way that nothing can fire. `way` is as the catalog holds it, so a check has its way's triggers."""
    if way.problems:
        return
    if way.scripts.precheck and not _fires_before_a_call(way):
        yield Problem(way.path, 1, f"{way.scripts.precheck.name} never runs; {_BEFORE_A_CALL}")
    handler = "trigger" in way.fields and isinstance(way.fields["trigger"].value, dict)
    if way.written_triggers() or way.scripts.check or handler:
        return
    ways_to_fire = "pattern:, commands:, globs: or trigger:"
    if isinstance(way, Check):
        message = "no live trigger: neither this check nor its way has commands:, files: or globs:; add one"
        yield warning(way.path, 1, message)
    elif tried := [key for key in (*_MEANING, *REGEX_KEYS, "globs", "trigger") if line(way, key) > 1]:
        message = f"no live trigger; add {ways_to_fire}, or description: and vocabulary: to match by meaning"
        yield Problem(way.path, line(way, tried[0]), message)
    else:
        message = f"no live trigger, so only `ways show way {way.id}` shows it; add {ways_to_fire}"
        yield warning(way.path, 1, message)


def _fires_before_a_call(way: Way) -> bool:
    keys = way.written_triggers().keys() - _NOT_OF_A_CALL
    if "pre" not in way.triggers.tool_event:
        keys.discard("tool_name")
    return bool(keys) and not way.delivery.at


def matches_everything(regex: Regex) -> bool:
    return all(regex.span(Text(text)) for text in _UNRELATED)


def is_regex(glob: str) -> bool:
    return bool(_NOT_A_GLOB.search(glob))


def is_glob(regex: str) -> bool:
    return bool(_GLOB_ONLY.search(regex)) and not _REGEX_ONLY.search(regex)


def line(way: Way, key: str) -> int:
    """The line of a key, however it is spelt."""
    spellings = (name for name in way.fields if SPELLINGS.get(name, name.replace("-", "_")) == key)
    return next((way.fields[name].line for name in spellings), 1)


def error_in(way: Way, key: str, message: str) -> Problem:
    return Problem(way.path, line(way, key), f"{key}: {message}")


def warning_in(way: Way, key: str, message: str) -> Problem:
    return warning(way.path, line(way, key), f"{key}: {message}")
