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

    def __init__(self, event: Event, started_in: Path) -> None:
        self._event = event
        self._started_in = started_in
        self._loads = Loads() if event.context.fresh else loaded_rows.of(event.agent.transcript)
        self._uses: dict[str, list[FileUse]] = {}
        for file in event.files:
            self._uses.setdefault(os.path.realpath(file.path), []).append(file)

    def has(self, path: Path, text: str, before_call: bool) -> bool:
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
    def _at_start(self) -> set[Path]:
        """The files that open this context, if they are yet to be recorded."""
        agent = self._event.agent
        has_memory = not agent.id or agent.type in _AGENTS_WITH_MEMORY
        if not has_memory or self._loads.opening or self._loads.has_response:
            return set()
        return memory_files.at_start(self._started_in)

    @cached_property
    def _with_result(self) -> set[Path]:
        """The memory of the folders on the way to a file comes with the result of a tool that touches it."""
        event, opening = self._event, self._loads.opening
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
    return is_whole and _is_short(path)


def _is_short(path: Path) -> bool:
    text = files.text_or_empty(path, _MOST_BYTES)
    lines = text.split("\n")
    return bool(text) and len(lines) <= _MOST_LINES and max(map(len, lines)) <= _LONGEST_LINE
