"""One file to one Way."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ways.base import files, frontmatter
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.catalog import conditions, fields
from ways.catalog.fields import Field, Problem
from ways.catalog.regex import Regex, compile_globs, compile_regex
from ways.catalog.way import REGEX_KEYS, SCOPES, STATE_TRIGGERS, Way, When

MAX_FRONTMATTER = 64_000
MAX_MACRO_TIMEOUT = 50  # seconds; the host gives a hook 60 or more
SPELLINGS = {"keywords": "pattern", "paths": "globs"}
_TOOL_EVENTS = {"pretooluse": "pre", "posttooluse": "post", "posttoolusefailure": "failure"}
# Dropping one of these would make the way fire more widely than its author meant.
_NARROWING = ("when", "scope", "content", "tool_event")


@dataclass(frozen=True)
class Source:
    """A markdown file that may be a way, and the scripts beside it."""

    id: str
    layer: Layer
    path: Path
    script: Path | None = None
    postcheck: Path | None = None


def scopes(field: Field) -> tuple[str, ...]:
    return tuple(Field(word, 0).choice(*SCOPES) for item in field.words() for word in item.split())


def macro_timeout(field: Field) -> float:
    return field.number(0.05, MAX_MACRO_TIMEOUT, "s")


def _regexes(field: Field, on_paths: bool) -> tuple[Regex, ...]:
    return tuple(compile_regex(source, on_paths) for source in field.texts())


class _NestedError(WaysError):
    """A fault in a nested key, which has a line of its own."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def _when(field: Field) -> When:
    readers = {"project": _globs_or_paths, "file_exists": _sought_files, "branch": _branches}
    values = {}
    for key, test in field.mapping().items():
        if key not in readers:
            raise WaysError(f'"{key}" is not one of {", ".join(readers)}')
        try:
            values[key] = readers[key](test)
        except WaysError as error:
            raise _NestedError(f"{key}: {error}", test.line) from None
    return When(**values)


def _branches(field: Field) -> tuple[str, ...]:
    sources = _globs_or_paths(field)
    for source in sources:
        conditions.branch_pattern(source)
    return sources


def _sought_files(field: Field) -> tuple[str, ...]:
    sources = _globs_or_paths(field)
    for source in sources:
        conditions.file_searches(source)
    return sources


def _globs_or_paths(field: Field) -> tuple[str, ...]:
    return tuple(text.partition(" #")[0] for text in field.texts())


def _trigger(field: Field) -> str:
    # Nested keys describe a handler for another program, which never fires here.
    if isinstance(field.value, dict):
        return ""
    return Field(field.word().replace("_", "-"), 0).choice(*STATE_TRIGGERS)


def _refire(field: Field) -> float | str:
    return field.word().lower() if field.word()[:1].isalpha() else field.number(0, 10)


def _tool_events(field: Field) -> tuple[str, ...]:
    if unknown := [word for word in field.words() if word.lower() not in _TOOL_EVENTS]:
        raise WaysError(f'"{unknown[0]}" is not one of PreToolUse, PostToolUse, PostToolUseFailure')
    return tuple(_TOOL_EVENTS[word.lower()] for word in field.words())


READERS: dict[str, Callable[[Field], Any]] = {
    **{key: partial(_regexes, on_paths=key in ("files", "reads")) for key in REGEX_KEYS},
    "pattern_strict": Field.flag,
    "globs": lambda field: compile_globs(_globs_or_paths(field)),
    "tool_event": _tool_events,
    "trigger": _trigger,
    "threshold": lambda field: field.number(0, 100, "%"),
    "path": _sought_files,
    "description": Field.text,
    "vocabulary": Field.text,
    "examples": Field.texts,
    "not_examples": Field.texts,
    "when": _when,
    "scope": scopes,
    "hold": Field.flag,
    "refire": _refire,
    "macro": lambda field: field.choice("prepend", "append"),
    "macro_timeout": macro_timeout,
    "env": lambda field: tuple(name for item in field.words() for name in item.split()),
    "requires": Field.words,
}


def load(source: Source) -> Way | None:
    """The way in a file; None if the file has no frontmatter."""
    try:
        return parse(files.read_text(source.path), source)
    except (OSError, WaysError) as error:
        problem = Problem(source.path, 1, files.cause(error))
        return Way(source.id, source.layer, source.path, problems=(problem,), broken=True)


def parse(text: str, source: Source) -> Way | None:
    if not (parts := frontmatter.split(text)):
        return None
    block, first_line, body = parts
    if len(block) > MAX_FRONTMATTER:
        raise WaysError(f"the frontmatter is over {MAX_FRONTMATTER:,} characters; shorten it")
    written, problems = fields.read(block, source.path, first_line)
    if (unreadable := text.find("\ufffd")) >= 0:
        message = "some characters are not UTF-8 and were replaced; save the file as UTF-8"
        problems.append(Problem(source.path, text.count("\n", 0, unreadable) + 1, message))
    values: dict[str, Any] = {}
    failed = set()
    for spelt, field in written.items():
        key = SPELLINGS.get(spelt, spelt.replace("-", "_"))
        if key not in READERS or not field.value:
            continue
        try:
            value = READERS[key](field)
        except WaysError as error:
            line = error.line if isinstance(error, _NestedError) else field.line
            problems.append(Problem(source.path, line, f"{spelt}: {error}", key))
            failed.add(key)
            continue
        values[key] = values[key] + value if key in values and key in REGEX_KEYS else value
    regexes = {key: found for key in REGEX_KEYS if (found := values.pop(key, ()))}
    way = Way(
        source.id,
        source.layer,
        source.path,
        digest=hashlib.sha256(text.encode()).hexdigest()[:24],
        body=body.strip("\n").rstrip(),
        fields=written,
        broken=bool(failed & {*_NARROWING, *(("files", "globs") if "content" in regexes else ())}),
        regexes=regexes,
        trigger_paths=values.pop("path", ()),
        script=source.script,
        postcheck=source.postcheck,
        **values,
    )
    problems += _incomplete(way, failed)
    return replace(way, problems=tuple(problems)) if problems else way


def _incomplete(way: Way, failed: set[str]) -> list[Problem]:
    if way.trigger == "context-threshold" and not way.threshold and "threshold" not in failed:
        message = "trigger: context-threshold needs `threshold:`, the percentage of the window in use"
    elif way.trigger == "file-exists" and not way.trigger_paths and "path" not in failed:
        message = "trigger: file-exists needs `path:`, a file or glob under the project"
    else:
        return []
    return [Problem(way.path, way.fields["trigger"].line, message)]
