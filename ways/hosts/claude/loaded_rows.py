"""The files whose text a transcript shows to be in the context. Each look reads only the new rows."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ways.hosts import rows
from ways.hosts.claude import context
from ways.hosts.fields import mapping_from, part, parts, text

_NEEDLES = (b'"instructions"', b'"nested_memory"', b"Contents of /", b'"filePath"', b'compact_boundary"')
_AGENTS_MD = re.compile(r"Contents of (/.*AGENTS\.md):\n")


class _Load(NamedTuple):
    offset: int  # of its row, which is read again when the text is wanted
    name: str  # as the client has it
    real: str
    opens: bool  # it came at the start of the context


@dataclass(frozen=True)
class Loads:
    transcript: Path | None = None
    cursor: int = 0
    loads: tuple[_Load, ...] = ()
    has_response: bool = False  # since the context began
    _rows: dict[int, dict[str, str]] = field(default_factory=dict, init=False)  # those read again, by offset

    @property
    def opening(self) -> list[Path]:
        return [Path(load.name) for load in self.loads if load.opens]

    def texts_of(self, real: Path) -> list[str]:
        found = []
        for load in self.loads:
            if self.transcript and load.real == str(real):
                if load.offset not in self._rows:
                    self._rows[load.offset] = _files_at(self.transcript, load.offset)
                found.append(self._rows[load.offset].get(load.name, ""))
        return found


@dataclass
class _Slot:
    known: Loads


@lru_cache(64)
def _slot(transcript: Path, _inode: int) -> _Slot:
    return _Slot(Loads(transcript))


def of(transcript: Path | None) -> Loads:
    if not transcript or not os.path.isfile(transcript):
        return Loads()
    with suppress(OSError):
        found = os.stat(transcript)
        slot = _slot(transcript, found.st_ino)
        known = slot.known
        if not 0 <= found.st_size - known.cursor <= rows.LOOK_BACK:
            known = Loads(transcript, max(0, found.st_size - rows.LOOK_BACK))
        slot.known = _caught_up(known, transcript)
        return slot.known
    return Loads()


def _caught_up(known: Loads, transcript: Path) -> Loads:
    loads, offset, has_response = list(known.loads), known.cursor, known.has_response
    for line in rows.whole_lines(transcript, offset):
        if not has_response and b'"assistant"' in line:
            has_response = mapping_from(line).get("type") == "assistant"
        for place in context.continued_from(line, transcript, offset):
            loads = [load for load in loads if load.offset <= place]
        if any(needle in line for needle in _NEEDLES):
            row = mapping_from(line)
            if text(row, "subtype").endswith("compact_boundary"):
                loads, has_response = [], False
            loads += _loads_in(row, offset)
        offset += len(line)
    return replace(known, cursor=offset, loads=tuple(loads), has_response=has_response)


def _loads_in(row: dict[str, Any], offset: int) -> Iterator[_Load]:
    opens = part(row, "attachment").get("type") == "instructions"
    for name, _ in _files_in(row):
        if os.path.isabs(name) and "\0" not in name:
            yield _Load(offset, name, os.path.realpath(name), opens)


def _files_in(row: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The path and text of each."""
    attachment = part(row, "attachment")
    kind = attachment.get("type")
    if kind == "instructions":
        for file in parts(attachment, "files"):
            yield text(file, "path"), text(file, "content")
    elif kind == "nested_memory":
        yield text(attachment, "path"), text(part(attachment, "content"), "content")
    elif kind == "hook_additional_context" and isinstance(attachment.get("content"), list):
        for added in map(str, attachment["content"]):
            named = _AGENTS_MD.match(added)
            if named:
                yield named[1], added
    else:
        read = part(part(attachment, "content") or part(row, "toolUseResult"), "file")
        if text(read, "content"):
            yield text(read, "filePath"), text(read, "content")


def _files_at(transcript: Path, offset: int) -> dict[str, str]:
    with suppress(OSError), open(transcript, "rb") as file:
        file.seek(offset)
        return dict(_files_in(mapping_from(file.readline())))
    return {}
