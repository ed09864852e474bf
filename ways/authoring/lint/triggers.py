"""Triggers that never fire, always fire, or are written in the wrong language."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ways.authoring.lint import repair
from ways.authoring.lint.problem import Edit, LintProblem, error, warning
from ways.catalog.parse import SPELLINGS
from ways.catalog.regex import Regex, Text, advice_for_glob, is_glob_only, meant_by
from ways.catalog.trigger import REGEX_KEYS, Trigger
from ways.catalog.way import Check, Way, When

_UNRELATED = (b"ok", b"hi", b"try this", b"why", b"jump", b"bad")
_REGEX_ONLY = re.compile(r"[\\^$()|+]|[^/*]\.\*|^\.\*|/\.\*.")
_GLOB_ONLY = re.compile(r"^\*|\*\*|/\*|\*\.\w|\{(?![\d, ]*+\})[^{},]*+,[^{}]*+\}")
_NOT_A_GLOB = re.compile(r"^\^|\$$|\\[.dwsb]|\([^()|]*+\|[^()]*+\)")
_MEANING = ("description", "vocabulary", "examples")
_NOT_OF_A_CALL = {"pattern", "meaning", "trigger", "output", "reply", "postcheck", "precheck"}
_INSTEAD = {"pattern": "use trigger: session-start", "commands": "use tool_name: ^Bash$"}


def check(way: Way) -> Iterator[LintProblem]:
    for key, regexes in way.triggers.regexes.items():
        for regex in regexes:
            yield from _regex(way, key, regex)
    for glob in filter(is_regex, way.triggers.globs.sources):
        message = (
            f'globs: "{glob[:80]}" is a regex, not a glob; put it under files:, or write a glob such as *.py'
        )
        yield error(way.path, line(way, "globs"), message)
    if way.triggers.globs.rules and all(glob.startswith("!") for _, glob in way.triggers.globs.rules):
        message = 'globs: every glob starts with "!", so none can match; put "**" before them'
        yield error(way.path, line(way, "globs"), message)
    yield from _conditions(way)
    if way.triggers.paths and way.triggers.named != Trigger.FILE_EXISTS:
        message = "path: is read only with trigger: file-exists; to fire on files, write globs:"
        yield warning(way.path, line(way, "path"), message)
    holds = way.delivery.hold or way.delivery.hold_each
    if holds and not _fires_before_a_call(way):
        message = "hold: there is no call to hold; add commands:, files: or globs:, or remove it"
        yield warning(way.path, line(way, "hold"), message)
    yield from _unless(way)


def _fires_before_a_call(way: Way) -> bool:
    keys = way.written_triggers().keys() - _NOT_OF_A_CALL
    if "pre" not in way.triggers.tool_event:
        keys.discard("tool_name")
    return bool(keys)


def nested(way: Way) -> Way | None:
    """The way's `unless:` as a way of its own, with the lines of its keys."""
    if not way.gates.unless:
        return None
    return replace(way.gates.unless, fields=way.fields["unless"].mapping())


def _unless(way: Way) -> Iterator[LintProblem]:
    inner = nested(way)
    if not inner:
        return
    for problem in check(inner):
        yield replace(problem, message=f"unless: {problem.message}")
    needed = {"file-exists": "path", "context-threshold": "threshold"}.get(inner.triggers.named or "")
    if needed and needed not in inner.fields:
        yield error(
            way.path, line(inner, "trigger"), f"unless: trigger: {inner.triggers.named} needs `{needed}:`"
        )


def _conditions(way: Way) -> Iterator[LintProblem]:
    when = way.gates.when or When()
    for key, globs in (("path", way.triggers.paths), ("when", when.file_exists)):
        for glob in filter(is_regex, globs):
            message = f'{key}: "{glob[:80]}" is a regex; write a path, or a glob such as **/*.py'
            yield error(way.path, line(way, key), message)
    for path in when.project:
        if not path.startswith(("/", "~")):
            message = f'when: project: "{path[:80]}" can match no project; start the path with / or ~'
            yield error(way.path, line(way, "when"), message)


def line(way: Way, key: str) -> int:
    """The line of a key, however it is spelt."""
    spellings = (name for name in way.fields if SPELLINGS.get(name, name.replace("-", "_")) == key)
    return next((way.fields[name].line for name in spellings), 1)


def matches_everything(regex: Regex) -> bool:
    return all(regex.span(Text(text)) for text in _UNRELATED)


def is_regex(glob: str) -> bool:
    return bool(_NOT_A_GLOB.search(glob))


def as_regex(way: Way, key: str) -> Edit | None:
    """The edit that gives one glob the regex that it meant. A key that fires as it is stays as it is."""
    field = way.fields.get(key)
    if (
        key not in ("files", "reads")
        or key in way.triggers.regexes
        or not field
        or isinstance(field.value, dict)
    ):
        return None
    globs = list(filter(_is_glob, field.texts()))
    if not globs or not all(map(meant_by, globs)):
        return None
    glob = min(globs, key=is_glob_only)  # the last invalid one keeps the key off until all are mended
    wanted = sorted(field.texts())
    wanted[wanted.index(glob)] = meant_by(glob)
    for edit in repair.replacing(way, field, glob, meant_by(glob)):
        repaired = repair.preview(way, edit)
        if repaired and key in repaired.fields and sorted(repaired.fields[key].texts()) == sorted(wanted):
            return edit
    return None


def files_are_globs(way: Way) -> bool:
    field = way.fields.get("files")
    if not field or isinstance(field.value, dict):
        return False
    return all(map(_is_glob, field.texts()))


def _is_glob(text: str) -> bool:
    return bool(_GLOB_ONLY.search(text)) and not _REGEX_ONLY.search(text)


def _regex(way: Way, key: str, regex: Regex) -> Iterator[LintProblem]:
    at, shown = line(way, key), f'"{regex.source[:80]}"'
    if key in ("files", "reads") and _is_glob(regex.source):
        yield error(way.path, at, f"{key}: {shown} is a glob, not a regex; {advice_for_glob(regex.source)}")
    elif matches_everything(regex):
        if not re.fullmatch(r"\^?\.[*+]?\$?", regex.source):
            message = f"{key}: {shown} matches everything; look for a stray | or a part that may be empty"
            yield error(way.path, at, message)
        elif key in _INSTEAD:
            yield error(way.path, at, f"{key}: {shown} matches everything; narrow it, or {_INSTEAD[key]}")
        else:
            yield warning(way.path, at, f"{key}: {shown} matches everything; narrow it unless you mean that")
    elif re.fullmatch(r"[\w -]++(?:,[\w -]++)++", regex.source) and key in (
        "pattern",
        "commands",
        "tool_name",
    ):
        either = re.sub(r" ?, ?", "|", regex.source)[:80]
        yield warning(
            way.path, at, f"{key}: {shown} needs the commas too; for any one of them write {either}"
        )


def dead(way: Way) -> Iterator[LintProblem]:
    """A way that nothing can fire. `way` is as the catalog holds it, so a check has its way's triggers."""
    if way.scripts.precheck and not way.problems and not _fires_before_a_call(way):
        message = (
            f"{way.scripts.precheck.name} never runs: no tool call fires this way; add commands: or globs:"
        )
        yield error(way.path, 1, message)
    handler = "trigger" in way.fields and isinstance(way.fields["trigger"].value, dict)
    if way.written_triggers() or way.scripts.check or way.problems or handler:
        return
    ways_to_fire = "pattern:, commands:, globs: or trigger:"
    if isinstance(way, Check):
        message = "no live trigger: neither this check nor its way has commands:, files: or globs:; add one"
        yield warning(way.path, 1, message)
    elif tried := [key for key in (*_MEANING, *REGEX_KEYS, "globs", "trigger") if line(way, key) > 1]:
        message = f"no live trigger; add {ways_to_fire}, or description: and vocabulary: to match by meaning"
        yield error(way.path, line(way, tried[0]), message)
    else:
        message = f"no live trigger, so only `ways show way {way.id}` shows it; add {ways_to_fire}"
        yield warning(way.path, 1, message)
