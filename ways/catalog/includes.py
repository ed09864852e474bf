"""`include:` makes a file or a section part of a way's body. It is read when the way fires."""

import hashlib
import os
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from ways.base import files
from ways.base.errors import WaysError
from ways.base.watch import UNSETTLED, Stamp, settled_stamp
from ways.catalog import confinement, sections
from ways.catalog.fields import Problem
from ways.catalog.way import Included, Way

MAX_BYTES = 500_000
MAX_LINES = 20_000
_MOST_MARKS = 3  # how many `#` may turn out to belong to a file's name
_MOSTLY_TEXT = 0.9


class Filled(NamedTuple):
    way: Way
    problems: tuple[Problem, ...] = ()


@dataclass(frozen=True)
class _Document:
    text: str

    @cached_property
    def body(self) -> str:
        return sections.body_of(self.text).strip("\n").rstrip()

    @cached_property
    def sections(self) -> list[sections.Section]:
        return sections.split(self.text)


def fill(way: Way, checkout: Path) -> Filled:
    """The way with its includes as they are now. One that cannot be had is left out, with a problem."""
    if not way.include or way.included is not None:
        return Filled(way)
    parts: list[Included] = []
    problems = []
    for written in way.include:
        try:
            part = _read(written, way, checkout)
        except (OSError, WaysError) as error:
            problems.append(_problem(way, written, files.cause(error)))
            continue
        if "\ufffd" in part.text:
            problems.append(_problem(way, written, "some characters are not UTF-8; save the file as UTF-8"))
        if not any(part.path == other.path and part.text in other.text for other in parts):
            parts.append(part)
    return Filled(_with_parts(way, tuple(parts)), tuple(problems))


@lru_cache(256)
def without(way: Way, unwanted: tuple[Included, ...]) -> Way:
    """A filled way less some of its parts. It keeps its digest, since it is the same guidance."""
    parts = tuple(part for part in way.included or () if part not in unwanted)
    return replace(way, body=_joined(way.own_body, parts), included=parts)


@lru_cache(256)
def _with_parts(way: Way, parts: tuple[Included, ...]) -> Way:
    """The digest covers the included text, so an edit to that brings the way again."""
    body = _joined(way.body, parts)
    digest = hashlib.sha256(f"{way.digest}{body}".encode()).hexdigest()[:24]
    return replace(way, body=body, own_body=way.body, included=parts, digest=digest)


def _joined(own_body: str, parts: tuple[Included, ...]) -> str:
    return "\n\n".join(filter(None, (own_body, *(part.text for part in parts))))


def _problem(way: Way, written: str, cause: str) -> Problem:
    return Problem(way.path, way.fields["include"].line, f"include: {written[:200]}: {cause}", "include")


def _read(written: str, way: Way, checkout: Path) -> Included:
    name, heading = _divide(written, checkout)
    path = confinement.checked(_located(name, checkout), way.layer, checkout)
    if not os.path.exists(path):
        raise WaysError(_missing(name, way, checkout))
    if not os.path.isfile(path):  # merely opening a device can have an effect
        raise WaysError("not a regular file; name a text file")
    document = _document(path)
    if heading:
        section = sections.find(document.sections, heading)
        return Included(path, section.text, section.line)
    if not document.body:
        raise WaysError("the file is empty; write the guidance there, or remove it from the way")
    return Included(path, document.body)


def _divide(written: str, checkout: Path) -> tuple[str, str]:
    """Into file and heading, either of which may hold a `#`."""
    pieces = written.split("#")
    readings = []
    for at in range(1, min(len(pieces), _MOST_MARKS + 1) + 1):
        readings.append(("#".join(pieces[:at]).strip(), "#".join(pieces[at:]).strip()))
    for name, heading in readings:
        if os.path.isfile(_located(name, checkout)):
            return name, heading
    return readings[0]


def _located(name: str, checkout: Path) -> Path:
    if name.startswith("~/"):
        return Path.home() / name.removeprefix("~/")
    return checkout / name


def _missing(name: str, way: Way, checkout: Path) -> str:
    for folder in (checkout / way.layer.under, way.path.parent):
        meant = Path(os.path.normpath(folder / name.lstrip("/")))
        if meant.is_relative_to(checkout) and os.path.isfile(meant):
            return (
                f"no such file; a path starts at the project's root, so write {meant.relative_to(checkout)}"
            )
    if way.layer.folder:
        return "no such file; correct the path, which starts at the project's root"
    return "no such file here; correct the path, or give the way a `when:` with `file_exists:`"


def _document(path: Path) -> _Document:
    stamp = settled_stamp(path)
    if stamp == UNSETTLED:
        return _load(path)
    return _remembered(path, stamp)


@lru_cache(64)
def _remembered(path: Path, _: Stamp) -> _Document:
    return _load(path)


def _load(path: Path) -> _Document:
    text = files.read_text(path, MAX_BYTES)
    if "\0" in text or text.count("\ufffd") > len(text) * (1 - _MOSTLY_TEXT):
        raise WaysError("not UTF-8 text; name a text file, saved as UTF-8")
    if text.count("\n") > MAX_LINES:
        raise WaysError(f"over the limit of {MAX_LINES:,} lines; split or shorten it")
    return _Document(text)
