"""Whether Claude Code has itself put a file's text before the model.

The transcript is the evidence. It lags, so what is about to be loaded is foreseen, but only where every
release does the same. That leaves out a first AGENTS.md, which older releases do not load.
"""

import os
import re
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ways.base import files
from ways.base.file_use import FileUse
from ways.hosts import rows, texts
from ways.hosts.claude import context, memory_files
from ways.hosts.event import Event
from ways.hosts.fields import absolute, mapping_from, part, parts, text

_NEEDLES = (b'"instructions"', b'"nested_memory"', b"Contents of /", b'"filePath"', b'compact_boundary"')
_AGENTS_MD = re.compile(r"Contents of (/.*AGENTS\.md):\n")
_MOST_TRANSCRIPTS = 64
_FILE_TOOLS = ("Read", "Write", "Edit")
_AGENTS_WITH_MEMORY = ("general-purpose",)  # Explore has none, and any other may opt out
# The client cuts or refuses a file past these.
_MOST_LINES, _LONGEST_LINE, _MOST_BYTES = 2_000, 2_000, 40_000


class _Load(NamedTuple):
    transcript: Path
    offset: int  # of its row, which is read again when the text is wanted
    name: str  # as the client has it
    real: str
    opens: bool  # it came at the start of the context


class _Recorded(NamedTuple):
    """What a transcript shows to be in the context, as far as it has been read."""

    cursor: int = 0
    loads: tuple[_Load, ...] = ()
    has_response: bool = False  # since the context began


_known: dict[tuple[Path, int], _Recorded] = {}  # by transcript and inode


class Loaded:
    """For one event. Each thing is looked up once, however many texts are asked about."""

    def __init__(self, event: Event, started_in: Path) -> None:
        self._event = event
        self._started_in = started_in
        self._recorded = _Recorded() if event.context.fresh else _recorded_in(event.agent.transcript)
        self._opening = [Path(load.name) for load in self._recorded.loads if load.opens]
        self._files_at = cache(_files_at)
        self._uses: dict[str, list[FileUse]] = {}
        for file in event.files:
            self._uses.setdefault(os.path.realpath(file.path), []).append(file)

    def has(self, path: Path, text: str, before_call: bool) -> bool:
        loads = [load for load in self._recorded.loads if load.real == str(path)]
        versions = [self._files_at(load.transcript, load.offset).get(load.name, "") for load in loads]
        if any(texts.holds(version, text) for version in versions):
            return True
        uses = self._uses.get(str(path), [])
        if not before_call and uses and _is_read_whole(self._event, path):
            return True
        if versions:  # the client loads a file once, so it is stale unless the agent is the one editing it
            return not before_call and any(file.writes for file in uses)
        is_foreseen = path in self._at_start or (not before_call and path in self._with_result)
        return is_foreseen and self._memory_is_on

    @cached_property
    def _at_start(self) -> set[Path]:
        """The files that open this context, if they are yet to be recorded."""
        agent = self._event.agent
        has_memory = not agent.id or agent.type in _AGENTS_WITH_MEMORY
        if not has_memory or self._opening or self._recorded.has_response:
            return set()
        return memory_files.at_start(self._started_in)

    @cached_property
    def _with_result(self) -> set[Path]:
        """The memory of the folders on the way to a file comes with the result of a tool that touches it."""
        event, opening = self._event, self._opening
        if event.call.tool not in _FILE_TOOLS or event.kind == "failure" or not event.files:
            return set()
        if (event.agent.id and not opening) or event.project.checkout != event.project.root:
            return set()
        takes_agents_md = event.call.tool == "Read" and any(path.name == "AGENTS.md" for path in opening)
        return memory_files.above(Path(event.files[0].path), self._started_in, takes_agents_md)

    @cached_property
    def _memory_is_on(self) -> bool:
        return memory_files.are_on(self._event)


def _is_read_whole(event: Event, path: Path) -> bool:
    if event.kind == "prompt":
        is_whole = f"{path.name}#" not in event.prompt
    else:
        given = part(event.payload, "tool_input")
        is_read = event.call.tool == "Read" and event.kind != "failure"
        is_whole = is_read and not given.get("offset") and not given.get("limit")
    content = files.text_or_empty(path, _MOST_BYTES) if is_whole else ""
    lines = content.split("\n")
    return bool(content) and len(lines) <= _MOST_LINES and max(map(len, lines)) <= _LONGEST_LINE


def _recorded_in(path: Path | None) -> _Recorded:
    """Each look reads only the new rows."""
    if path and os.path.isfile(path):
        with suppress(OSError):
            found = os.stat(path)
            known = _known.get((path, found.st_ino), _Recorded())
            if not 0 <= found.st_size - known.cursor <= rows.LOOK_BACK:
                known = _Recorded(max(0, found.st_size - rows.LOOK_BACK))
            if len(_known) > _MOST_TRANSCRIPTS:
                _known.clear()
            _known[path, found.st_ino] = known = _caught_up(known, path)
            return known
    return _Recorded()


def _caught_up(known: _Recorded, path: Path) -> _Recorded:
    offset, loads, has_response = known.cursor, list(known.loads), known.has_response
    for line in rows.whole_lines(path, offset):
        may_be_first_response = not has_response and b'"assistant"' in line
        if may_be_first_response or context.may_start_turn(line) or any(one in line for one in _NEEDLES):
            row = mapping_from(line)
            has_response |= row.get("type") == "assistant"
            if (place := context.continued_from(row, path, offset)) is not None:
                loads = [load for load in loads if load.offset <= place]
            if text(row, "subtype").endswith("compact_boundary"):
                loads, has_response = [], False
            opens = part(row, "attachment").get("type") == "instructions"
            for name in filter(absolute, _files_in(row)):
                loads.append(_Load(path, offset, name, os.path.realpath(name), opens))
        offset += len(line)
    return _Recorded(offset, tuple(loads), has_response)


def _files_in(row: dict[str, Any]) -> dict[str, str]:
    """The text of each, by its path."""
    attachment = part(row, "attachment")
    kind = attachment.get("type")
    if kind == "instructions":
        return {text(file, "path"): text(file, "content") for file in parts(attachment, "files")}
    if kind == "nested_memory":
        return {text(attachment, "path"): text(part(attachment, "content"), "content")}
    if kind == "hook_additional_context" and isinstance(attachment.get("content"), list):
        found = (_AGENTS_MD.match(str(added)) for added in attachment["content"])
        return {named[1]: named.string for named in found if named}
    read = part(part(attachment, "content") or part(row, "toolUseResult"), "file")
    return {text(read, "filePath"): text(read, "content")} if text(read, "content") else {}


def _files_at(path: Path, offset: int) -> dict[str, str]:
    with suppress(OSError):
        return _files_in(mapping_from(next(rows.whole_lines(path, offset), b"")))
    return {}
