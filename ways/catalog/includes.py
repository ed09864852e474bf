"""`include:` makes a file or a section part of a way's body. It is read when the way fires."""

import hashlib
import math
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ways.base import files
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.problem import Problem
from ways.base.watch import Watch
from ways.catalog import confinement, discovery, parse, sections
from ways.catalog.confinement import Gate, Read
from ways.catalog.way import Included, Way

MAX_BYTES = 500_000
MAX_LINES = 20_000
MAX_BYTES_OF_A_WAY = 1_000_000
MAX_BYTES_AT_ONCE = 2_000_000  # for one event
MAX_AT_ONCE = 200
_MOST_MARKS = 3  # how many `#` may turn out to belong to a file's name
_MOSTLY_TEXT = 0.9


class Filled(NamedTuple):
    way: Way
    problems: tuple[Problem, ...] = ()
    had_no_room: bool = False  # the ways before it used up the event's limit


class _Named(NamedTuple):
    """One item of a way's `include:`."""

    written: str
    name: str
    path: Path
    heading: str
    real: Path
    read: Read | None  # None if it is the user's own choice


_last_filled: WeakKeyDictionary[Way, tuple[Path, Watch, Way]] = WeakKeyDictionary()
_sections = lru_cache(MAX_AT_ONCE)(sections.split)


def as_last_filled(way: Way, checkout: Path) -> Way | None:
    """If its files are unchanged since. The gate is not asked again, so this must not be sent."""
    known = _last_filled.get(way)
    if not known:
        return None
    filled_in, watch, filled = known
    return filled if filled_in == checkout and not watch.changed() else None


def reaches_out(way: Way) -> bool:
    """Whether it has text from elsewhere that the gate has yet to see."""
    return way.included is None and bool(way.include or confinement.link_behind(way))


def private_reads(root: Layer, checkout: Path) -> list[Read]:
    """The private files that a layer's ways would send if it were trusted, which `ways trust` pins."""
    reads = []
    for source in discovery.sources_if_trusted(root):
        reads.append(confinement.of_link(root, source.path))
        if way := parse.load(source):
            reads += [_item(written, way, checkout).read for written in way.include]
    return list(confinement.private(filter(None, reads)))


class Reader:
    """Gives ways their includes as they are now. One that cannot be had is left out, with a problem."""

    def __init__(self, checkout: Path, gate: Gate, for_one_event: bool = True) -> None:
        self._checkout = checkout
        self._gate = gate
        self._count_left = MAX_AT_ONCE if for_one_event else math.inf
        self._bytes_left = MAX_BYTES_AT_ONCE if for_one_event else math.inf
        self._opened: set[Path] = set()
        self._text_of = cache(_load)
        self._done: dict[Way, Filled] = {}

    def fill(self, ways: list[Way]) -> dict[Way, Filled]:
        """The earlier ways have the first claim on the limit."""
        named = {}
        for way in dict.fromkeys(filter(reaches_out, ways)):
            if way in self._done:
                continue
            self._count_left -= len(way.include)
            with_room = way.include if self._count_left >= 0 else ()
            named[way] = [_item(written, way, self._checkout) for written in with_room]
        asked = [item.read for items in named.values() for item in items]
        refusals = self._gate.refusals(filter(None, (*asked, *map(confinement.link_behind, named))))
        for way, items in named.items():
            self._done[way] = self._fill(way, items, refusals)
        return {way: self._done.get(way) or Filled(way) for way in ways}

    def _fill(self, way: Way, items: list[_Named], refusals: dict[Read, str]) -> Filled:
        link = confinement.link_behind(way)
        if link and link in refusals:
            problem = discovery.link_problem(link.asker, refusals[link])
            return Filled(replace(way, body="", included=()), (problem,))
        if not way.include:
            return Filled(way)
        sizes = {item.real: _size(item.real) for item in items if item.read not in refusals}
        if sum(sizes.values()) > MAX_BYTES_OF_A_WAY:
            cause = f"over the limit of {MAX_BYTES_OF_A_WAY:,} bytes for one way; name fewer or shorter files"
            return Filled(_with_parts(way, (), way.include), (_problem(way, "its files together", cause),))
        cost = sum(size for path, size in sizes.items() if path not in self._opened)
        if not items or cost >= self._bytes_left:
            return Filled(_with_parts(way, (), way.include), had_no_room=True)
        watch = Watch()
        for item in items:
            watch.add(item.path)
        filled = self._with_text(way, items, refusals)
        if not filled.problems:
            _last_filled[way] = self._checkout, watch, filled.way
        self._opened |= sizes.keys()
        self._bytes_left -= max(cost, len(filled.way.body) - len(way.body))
        return filled

    def _with_text(self, way: Way, items: list[_Named], refusals: dict[Read, str]) -> Filled:
        parts: list[Included] = []
        problems = []
        too_long = []
        for item in items:
            try:
                part = self._read(item, refusals, way)
            except (OSError, WaysError) as error:
                problems.append(_problem(way, item.written, files.cause(error)))
                if isinstance(error, files.TooLong):
                    too_long.append(item.written)
                continue
            if "\ufffd" in part.text:
                cause = "some characters are not UTF-8; save the file as UTF-8"
                problems.append(_problem(way, item.written, cause))
            if not any(part.path == other.path and part.text in other.text for other in parts):
                parts.append(part)
        return Filled(_with_parts(way, tuple(parts), too_long), tuple(problems))

    def _read(self, item: _Named, refusals: dict[Read, str], way: Way) -> Included:
        path = item.real
        if not os.path.exists(path):
            raise WaysError(_missing(item.name, way, self._checkout))
        if not os.path.isfile(path):  # merely opening a device can have an effect
            raise WaysError("not a regular file; name a text file")
        if item.read and item.read in refusals:
            raise WaysError(refusals[item.read])
        text = self._text_of(path)
        if item.heading:
            section = sections.find(_sections(text), item.heading)
            return Included(path, section.text, section.line)
        body = sections.body_of(text).strip("\n").rstrip()
        if not body:
            raise WaysError("the file is empty; write the guidance there, or remove it from the way")
        return Included(path, body)


def _size(path: Path) -> int:
    """A file that is refused for its own sake costs nothing."""
    with suppress(OSError):
        size = os.path.getsize(path)
        return size if size <= MAX_BYTES else 0
    return 0


def without(way: Way, unwanted: tuple[Included, ...]) -> Way:
    """A filled way less some of its parts. It keeps its digest, since it is the same guidance."""
    parts = tuple(part for part in way.included or () if part not in unwanted)
    return replace(way, body=_joined(way.own_body, parts), included=parts)


def _with_parts(way: Way, parts: tuple[Included, ...], over_limit: Sequence[str]) -> Way:
    """The digest covers the included text, so an edit to that brings the way again."""
    if over_limit and way.can_hold:  # it goes on holding the call
        pointer = f"(Too much to send here. Read {', '.join(over_limit)} before you go on.)"
        way = replace(way, body=f"{way.body}\n\n{pointer}".lstrip())
    body = _joined(way.body, parts)
    digest = hashlib.sha256(f"{way.digest}{body}".encode()).hexdigest()[:24]
    return replace(way, body=body, own_body=way.body, included=parts, digest=digest)


def _joined(own_body: str, parts: tuple[Included, ...]) -> str:
    return "\n\n".join(filter(None, (own_body, *(part.text for part in parts))))


def _problem(way: Way, written: str, cause: str) -> Problem:
    return Problem(way.path, way.fields["include"].line, f"include: {written[:200]}: {cause}", "include")


def _item(written: str, way: Way, checkout: Path) -> _Named:
    """Both the file's name and the heading may hold a `#`."""
    pieces = written.replace("\0", "?").split("#")
    most_marks = min(len(pieces) - 1, _MOST_MARKS)
    names = ["#".join(pieces[: marks + 1]).strip() for marks in range(most_marks + 1)]
    marks = next((at for at, name in enumerate(names) if os.path.isfile(_located(name, checkout))), 0)
    heading = "#".join(pieces[marks + 1 :]).strip()
    path = _located(names[marks], checkout)
    read = confinement.of_include(way, path, checkout)
    real = read.real if read else confinement.real_path(path)
    return _Named(written, names[marks], path, heading, real, read)


def _located(name: str, checkout: Path) -> Path:
    if name.startswith("~/"):
        return Path.home() / name.removeprefix("~/")
    return checkout / name


def _missing(name: str, way: Way, checkout: Path) -> str:
    for folder in (checkout / way.layer.under, way.path.parent):
        meant = Path(os.path.normpath(folder / name.lstrip("/")))
        if meant.is_relative_to(checkout) and os.path.isfile(meant):
            from_root = meant.relative_to(checkout)
            return f"no such file; a path starts at the project's root, so write {from_root}"
    if way.layer.folder:
        return "no such file; correct the path, which starts at the project's root"
    return "no such file here; correct the path, or give the way a `when:` with `file_exists:`"


def _load(path: Path) -> str:
    text = files.read_text(path, MAX_BYTES)
    if "\0" in text or text.count("\ufffd") > len(text) * (1 - _MOSTLY_TEXT):
        raise WaysError("not UTF-8 text; name a text file, saved as UTF-8")
    if text.count("\n") > MAX_LINES:
        raise files.TooLong(f"over the limit of {MAX_LINES:,} lines; split or shorten it")
    return text
