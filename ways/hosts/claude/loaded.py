"""Whether Claude Code has itself put a file's text before the model.

The transcript is the evidence. It lags, so what is about to be loaded is foreseen, but only where every
release does the same. That leaves out a first AGENTS.md, which older releases do not load.
"""

import os
import time
from pathlib import Path

from ways.base.file_use import FileUse
from ways.hosts import texts
from ways.hosts.claude import loaded_rows, memory_files, transcript
from ways.hosts.claude.loaded_rows import Loads
from ways.hosts.event import Event
from ways.hosts.fields import part

_FILE_TOOLS = ("Read", "Write", "Edit")
_AGENTS_WITH_MEMORY = ("general-purpose",)  # Explore has none, and any other may opt out
# The client cuts or refuses a file past these.
_MOST_LINES, _LONGEST_LINE, _MOST_BYTES = 2_000, 2_000, 40_000


def has_loaded(event: Event, path: Path, text: str, before_call: bool) -> bool:
    if not event.started_in:  # a command's question, and no session's event
        return False
    loads = _recorded(event)
    versions = loads.texts_of(path)
    if any(texts.holds(version, text) for version in versions):
        return True
    if not before_call and _is_being_read(event, path):
        return True
    if versions:  # the client loads a file once, so it is out of date unless the agent is the one editing it
        return not before_call and any(file.writes for file in _uses_of(path, event))
    if _is_opening(event, loads) and path in memory_files.at_start(event.started_in):
        return memory_files.are_on(event)
    return not before_call and path in _brought_by_call(event, loads) and memory_files.are_on(event)


def _recorded(event: Event) -> Loads:
    if event.fresh or not event.transcript:
        return Loads()
    if event.tool and os.path.isdir(event.transcript.parent):
        transcript.wait_for_transcript(event, time.time())
    return loaded_rows.of(event.transcript)


def _is_opening(event: Event, loads: Loads) -> bool:
    """Whether the files that open this context are yet to be recorded."""
    has_memory = not event.agent or event.agent_type in _AGENTS_WITH_MEMORY
    return has_memory and not loads.opening and not loads.has_response


def _is_being_read(event: Event, path: Path) -> bool:
    if event.kind == "prompt":
        is_whole = f"{path.name}#" not in event.prompt
    else:
        given = part(event.payload, "tool_input")
        is_read = event.tool == "Read" and event.kind != "failure"
        is_whole = is_read and not given.get("offset") and not given.get("limit")
    return is_whole and bool(_uses_of(path, event)) and _is_short(path)


def _uses_of(path: Path, event: Event) -> list[FileUse]:
    return [file for file in event.files if os.path.realpath(file.path) == str(path)]


def _is_short(path: Path) -> bool:
    text = memory_files.text_of(path, _MOST_BYTES)
    lines = text.split("\n")
    return bool(text) and len(lines) <= _MOST_LINES and max(map(len, lines)) <= _LONGEST_LINE


def _brought_by_call(event: Event, loads: Loads) -> set[Path]:
    """The memory of the folders on the way to a file comes with the result of the tool that touches it."""
    if event.tool not in _FILE_TOOLS or event.kind == "failure" or not event.files or not event.started_in:
        return set()
    if (event.agent and not loads.opening) or event.project.checkout != event.project.root:
        return set()
    takes_agents_md = event.tool == "Read" and any(path.name == "AGENTS.md" for path in loads.opening)
    return memory_files.above(Path(event.files[0].path), event.started_in, takes_agents_md)
