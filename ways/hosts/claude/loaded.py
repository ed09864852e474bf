"""Whether Claude Code has itself put a file's text before the model.

The transcript is the evidence. It lags, so what is about to be loaded is foreseen, but only where every
release does the same. That leaves out a first AGENTS.md, which older releases do not load.
"""

import os
from functools import cached_property
from pathlib import Path

from ways.base import files
from ways.base.file_use import FileUse
from ways.hosts import texts
from ways.hosts.claude import loaded_rows, memory_files
from ways.hosts.claude.loaded_rows import Loads
from ways.hosts.event import Event
from ways.hosts.fields import part

_FILE_TOOLS = ("Read", "Write", "Edit")
_AGENTS_WITH_MEMORY = ("general-purpose",)  # Explore has none, and any other may opt out
# The client cuts or refuses a file past these.
_MOST_LINES, _LONGEST_LINE, _MOST_BYTES = 2_000, 2_000, 40_000


class Loaded:
    """For one event. Each thing is looked up once, however many texts are asked about."""

    def __init__(self, event: Event) -> None:
        self._event = event

    def has(self, path: Path, text: str, before_call: bool) -> bool:
        if not self._event.agent.started_in:  # a command's question, and no session's event
            return False
        versions = self._loads.texts_of(path)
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
    def _loads(self) -> Loads:
        event = self._event
        return (
            loaded_rows.of(event.agent.transcript)
            if event.agent.transcript and not event.context.fresh
            else Loads()
        )

    @cached_property
    def _uses(self) -> dict[str, list[FileUse]]:
        found: dict[str, list[FileUse]] = {}
        for file in self._event.files:
            found.setdefault(os.path.realpath(file.path), []).append(file)
        return found

    @cached_property
    def _at_start(self) -> set[Path]:
        started_in = self._event.agent.started_in
        return (
            memory_files.at_start(started_in)
            if started_in and _is_opening(self._event, self._loads)
            else set()
        )

    @cached_property
    def _with_result(self) -> set[Path]:
        return _brought_by_call(self._event, self._loads)

    @cached_property
    def _memory_is_on(self) -> bool:
        return memory_files.are_on(self._event)


def _is_opening(event: Event, loads: Loads) -> bool:
    """Whether the files that open this context are yet to be recorded."""
    has_memory = not event.agent.id or event.agent.type in _AGENTS_WITH_MEMORY
    return has_memory and not loads.opening and not loads.has_response


def _is_read_whole(event: Event, path: Path) -> bool:
    if event.kind == "prompt":
        is_whole = f"{path.name}#" not in event.prompt
    else:
        given = part(event.payload, "tool_input")
        is_read = event.call.tool == "Read" and event.kind != "failure"
        is_whole = is_read and not given.get("offset") and not given.get("limit")
    return is_whole and _is_short(path)


def _is_short(path: Path) -> bool:
    text = files.text_or_empty(path, _MOST_BYTES)
    lines = text.split("\n")
    return bool(text) and len(lines) <= _MOST_LINES and max(map(len, lines)) <= _LONGEST_LINE


def _brought_by_call(event: Event, loads: Loads) -> set[Path]:
    """The memory of the folders on the way to a file comes with the result of the tool that touches it."""
    if (
        event.call.tool not in _FILE_TOOLS
        or event.kind == "failure"
        or not event.files
        or not event.agent.started_in
    ):
        return set()
    if (event.agent.id and not loads.opening) or event.project.checkout != event.project.root:
        return set()
    takes_agents_md = event.call.tool == "Read" and any(path.name == "AGENTS.md" for path in loads.opening)
    return memory_files.above(Path(event.files[0].path), event.agent.started_in, takes_agents_md)
