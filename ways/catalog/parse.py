"""One file to one Way."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from ways.base import files, frontmatter
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.problem import Problem
from ways.base.scope import SCOPES
from ways.catalog import conditions, fields, prechecks
from ways.catalog.fields import Field
from ways.catalog.regex import Regex, compile_globs, compile_regex
from ways.catalog.trigger import NAMED, REGEX_KEYS, Trigger
from ways.catalog.way import Delivery, Gates, Scripts, Triggers, Way, When

MAX_FRONTMATTER = 64_000
MAX_INCLUDES = 20
MAX_MACRO_TIMEOUT = 50  # seconds; the host gives a hook 60 or more
SPELLINGS = {"keywords": "pattern", "paths": "globs"}
_TOOL_EVENTS = {"pretooluse": "pre", "posttooluse": "post", "posttoolusefailure": "failure"}
# Dropping one of these would make the way fire more widely than its author meant.
_NARROWING = ("when", "scope", "content", "tool_event", "unless")
UNLESS_KEYS = (*REGEX_KEYS, "globs", "pattern_strict", "trigger", "threshold", "path")

Readers: TypeAlias = dict[str, Callable[[Field], Any]]


@dataclass(frozen=True)
class Source:
    """A markdown file that may be a way, and the scripts beside it."""

    name: str
    layer: Layer
    path: Path
    script: Path | None = None
    postcheck: Path | None = None
    precheck: Path | None = None
    kind: type[Way] = Way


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


def _nested(field: Field, readers: Readers) -> dict[str, Any]:
    """All the keys below this one, or the first fault among them."""
    for spelt, inner in field.mapping().items():
        if _key(spelt) not in readers:
            raise _NestedError(f'"{spelt}" is not one of {", ".join(readers)}', inner.line)
    values, dropped = _values(field.mapping(), readers, Path())
    if dropped:
        raise _NestedError(dropped[0].message, dropped[0].line)
    return values


def _patterns(compile_one: Callable[[str], object], field: Field) -> tuple[str, ...]:
    sources = _globs_or_paths(field)
    for source in sources:
        compile_one(source)
    return sources


def _globs_or_paths(field: Field) -> tuple[str, ...]:
    return tuple(text.partition(" #")[0] for text in field.texts())


def _includes(field: Field) -> tuple[str, ...]:
    written = field.texts()
    if len(written) > MAX_INCLUDES:
        raise WaysError(f"more than {MAX_INCLUDES} files; split the way")
    for one in written:
        if one.lstrip().startswith("#") or "\0" in one or "\n" in one:
            raise WaysError("expected FILE or FILE#Heading, or a list of those")
    return written


def _trigger(field: Field) -> Trigger | None:
    # Nested keys describe a handler for another program, which never fires here.
    if isinstance(field.value, dict):
        return None
    return Trigger(Field(field.word().replace("_", "-"), 0).choice(*NAMED))


def _refire(field: Field) -> float | str:
    is_preset = field.word()[:1].isalpha()
    if is_preset:
        return field.word().lower()
    return field.number(0, 10)


def _tool_events(field: Field) -> tuple[str, ...]:
    for word in field.words():
        if word.lower() not in _TOOL_EVENTS:
            raise WaysError(f'"{word}" is not one of PreToolUse, PostToolUse, PostToolUseFailure')
    return tuple(_TOOL_EVENTS[word.lower()] for word in field.words())


def _hold(field: Field) -> str:
    if field.word().lower() in ("each", "ask"):
        return field.word().lower()
    try:
        return "once" if field.flag() else ""
    except WaysError as error:
        raise WaysError(f"{error}, nor each or ask") from None


def _precheck(field: Field) -> str:
    name = field.word().lower()
    if name in fields.NO:
        return ""
    if name not in prechecks.NAMES:
        names = ", ".join(prechecks.NAMES)
        raise WaysError(f'"{name[:80]}" is no bundled check; write one of {names}, or false for none')
    return name


_WHEN_READERS: Readers = {
    "project": _globs_or_paths,
    "file_exists": partial(_patterns, conditions.file_searches),
    "branch": partial(_patterns, conditions.branch_pattern),
}
READERS: Readers = {
    **{key: partial(_regexes, on_paths=key in ("files", "reads")) for key in REGEX_KEYS},
    "pattern_strict": Field.flag,
    "globs": lambda field: compile_globs(_globs_or_paths(field)),
    "tool_event": _tool_events,
    "trigger": _trigger,
    "threshold": lambda field: field.number(0, 100, "%"),
    "path": _WHEN_READERS["file_exists"],
    "description": Field.text,
    "vocabulary": Field.text,
    "examples": Field.texts,
    "not_examples": Field.texts,
    "include": _includes,
    "when": lambda field: When(**_nested(field, _WHEN_READERS)),
    "scope": scopes,
    "unless": lambda field: _nested(field, {key: READERS[key] for key in UNLESS_KEYS}),
    "hold": _hold,
    "precheck": _precheck,
    "at": lambda field: field.choice("stop"),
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
        return source.kind(source.name, source.layer, source.path, problems=(problem,), broken=True)


def parse(text: str, source: Source) -> Way | None:
    parts = frontmatter.split(text)
    if not parts:
        return None
    written, problems = read_frontmatter(parts, source.path)
    problems += _bad_encoding(text, source.path)
    values, dropped = _values(written, READERS, source.path)
    failed = {problem.key for problem in dropped}
    way = _way_of(
        source,
        values,
        digest=hashlib.sha256(text.encode()).hexdigest()[:24],
        body=parts.body.strip("\n").rstrip(),
        fields=written,
        broken=_would_fire_too_widely(failed, values),
    )
    problems += dropped + incomplete(way, failed)
    return replace(way, problems=tuple(problems)) if problems else way


def _way_of(source: Source, values: dict[str, Any], **of_file: Any) -> Way:
    def given(*keys: str, **renamed: str) -> dict[str, Any]:
        names = {key: key for key in keys} | renamed
        return {name: values[key] for name, key in names.items() if key in values}

    triggers = Triggers(
        {key: values[key] for key in REGEX_KEYS if values.get(key)},
        **given("pattern_strict", "globs", "tool_event", "threshold", named="trigger", paths="path"),
        **given("description", "vocabulary", "examples", "not_examples"),
    )
    unless = None
    if values.get("unless"):
        unless = _way_of(Source(source.name, source.layer, source.path), values["unless"])
    scripts = Scripts(
        macro_file=source.script,
        precheck=source.precheck,
        check="" if source.precheck else values.get("precheck", ""),
        postcheck=source.postcheck,
        **given("macro", "env", "requires", timeout="macro_timeout"),
    )
    hold = values.get("hold")
    at = "stop" if values.get("reply") else values.get("at", "")
    return source.kind(
        source.name,
        source.layer,
        source.path,
        triggers=triggers,
        gates=Gates(unless=unless, **given("when", "scope")),
        delivery=Delivery(hold == "once", hold in ("each", "ask"), hold == "ask", at=at, **given("refire")),
        scripts=scripts,
        **given("include"),
        **of_file,
    )


def read_frontmatter(parts: frontmatter.Parts, path: Path) -> tuple[dict[str, Field], list[Problem]]:
    if len(parts.block) > MAX_FRONTMATTER:
        raise WaysError(f"the frontmatter is over {MAX_FRONTMATTER:,} characters; shorten it")
    return fields.read(parts.block, path, parts.first_line)


def _bad_encoding(text: str, path: Path) -> list[Problem]:
    position = text.find("\ufffd")
    if position < 0:
        return []
    message = "some characters are not UTF-8 and were replaced; save the file as UTF-8"
    return [Problem(path, text.count("\n", 0, position) + 1, message)]


def _key(spelt: str) -> str:
    return SPELLINGS.get(spelt, spelt.replace("-", "_"))


def _values(written: dict[str, Field], readers: Readers, path: Path) -> tuple[dict[str, Any], list[Problem]]:
    """What each known key says, and a problem for each one that had to be dropped."""
    values: dict[str, Any] = {}
    dropped = []
    for spelt, field in written.items():
        key = _key(spelt)
        if key not in readers or not field.value:
            continue
        try:
            value = readers[key](field)
        except WaysError as error:
            line = error.line if isinstance(error, _NestedError) else field.line
            dropped.append(Problem(path, line, f"{spelt}: {error}", key))
            continue
        if key in REGEX_KEYS:
            value = values.get(key, ()) + value  # two spellings of a key add up
        values[key] = value
    return values, dropped


def _would_fire_too_widely(failed: set[str], values: dict[str, Any]) -> bool:
    if values.get("content") and not failed.isdisjoint(("files", "globs")):
        return True
    return not failed.isdisjoint(_NARROWING)


def incomplete(way: Way, failed: set[str]) -> list[Problem]:
    triggers = way.triggers
    if triggers.named == Trigger.CONTEXT_THRESHOLD and not triggers.threshold and "threshold" not in failed:
        message = "trigger: context-threshold needs `threshold:`, the percentage of the window in use"
    elif triggers.named == Trigger.FILE_EXISTS and not triggers.paths and "path" not in failed:
        message = "trigger: file-exists needs `path:`, a file or glob under the project"
    else:
        return []
    return [Problem(way.path, way.fields["trigger"].line, message)]
