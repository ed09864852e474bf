"""What a transcript says has entered an agent's context, and what has left it."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ways.base import places
from ways.hosts import rows, texts
from ways.hosts.claude.transcript import blocks, offset_of, usage
from ways.hosts.event import Event
from ways.hosts.fields import count, mapping_from, part
from ways.hosts.host import Change

_FORK_CANDIDATES = 20
_HISTORY_LAG = 0.5  # seconds by which a line's time in the history may follow its hook
_REWIND_COMMANDS = ("/rewind", "/checkpoint", "/undo")


def changes(transcript: Path, start: int, rewinds_only: bool) -> tuple[list[Change], int]:
    found: list[Change] = []
    for line in rows.whole_lines(transcript, start):
        if _may_start_turn(line) or (not rewinds_only and _may_change_context(line)):
            found += _changes_in(mapping_from(line), transcript, start)
        start += len(line)
    return found, start


def continued_from(line: bytes, transcript: Path, offset: int) -> list[int]:
    """If the row at `offset` starts a turn: the place of the row that it follows."""
    if not _may_start_turn(line):
        return []
    found = _changes_in(mapping_from(line), transcript, offset)
    return [change.place for change in found if change.kind == "continuation"]


def _may_start_turn(line: bytes) -> bool:
    is_typed = b'"user"' in line or b'"local_command"' in line
    return is_typed and b'"tool_result"' not in line


def _may_change_context(line: bytes) -> bool:
    needles = (b'"assistant"', b'"tool_result"', b'"hook_additional_context"', b'"informational"')
    return any(needle in line for needle in needles)


def _changes_in(row: dict[str, Any], path: Path, offset: int) -> Iterator[Change]:
    kind, attachment = row.get("type"), part(row, "attachment")
    if kind == "assistant":
        yield Change("response")
    elif kind == "user":
        yield from _user_changes(row, path, offset)
    elif attachment.get("type") == "hook_additional_context":
        yield from _ways_in(attachment.get("content"), offset)
    elif row.get("subtype") == "local_command":
        yield from _continuation(row, path, offset)
    elif str(row.get("content")).startswith("UserPromptSubmit operation blocked"):
        yield Change("blocked")


def _user_changes(row: dict[str, Any], path: Path, offset: int) -> Iterator[Change]:
    content = part(row, "message").get("content")
    calls = [block["tool_use_id"] for block in blocks(row) if "tool_use_id" in block]
    if not calls:
        yield from _continuation(row, path, offset)
    yield from _ways_in(content, offset)
    for call in calls:
        yield Change("result", str(call))
    if not calls and any(text.startswith("[Request interrupted") for text in _texts(content)):
        yield Change("interruption")
    elif not calls:
        yield Change("prompt", str(row.get("promptId", "")))


def _continuation(row: dict[str, Any], path: Path, offset: int) -> Iterator[Change]:
    """A turn names the row that it follows. Whatever stands between the two has been rewound."""
    if "parentUuid" in row:
        yield Change("continuation", place=offset_of(path, row["parentUuid"], offset))


def _ways_in(content: object, offset: int) -> Iterator[Change]:
    for text in _texts(content):
        for title in texts.titles_in(text):
            yield Change("way", title, offset)


def _texts(content: object) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    elif isinstance(content, list):
        for item in content:
            yield from _texts(item)
    elif isinstance(content, dict):
        yield from _texts(content.get("text") or content.get("content"))


def forked_from(event: Event) -> str:
    """A fork is told only the size of what it inherits."""
    path = event.agent.transcript
    if not path:
        return ""
    try:
        others = [other for other in path.parent.glob("*.jsonl") if other != path]
        others.sort(key=os.path.getmtime, reverse=True)
    except OSError:
        return ""
    for other in others[:_FORK_CANDIDATES]:
        last = usage(other)
        if last and last.tokens + last.output == count(event.payload, "context_tokens"):
            return other.stem
    return ""


def rewound_to(event: Event) -> float | None:
    """If `/rewind` was typed just before this prompt: when the first prompt that it undid was sent.

    The transcript shows a rewind only after the next prompt's hook has answered, but the history of typed
    lines has it already. The client puts the chosen prompt back in the input box, which tells us which.
    """
    history = places.claude() / "history.jsonl"
    lines = rows.from_end(history, (json.dumps(event.agent.session).encode(),), look_back=1 << 18)
    typed = [(str(row.get("display", "")).strip(), row.get("timestamp")) for row in lines]
    if typed and typed[0][0] not in _REWIND_COMMANDS:
        del typed[0]  # this prompt itself
    if not typed or typed[0][0] not in _REWIND_COMMANDS:
        return None
    earlier = [(text, at) for text, at in typed if not text.startswith("/") and isinstance(at, int)]
    if not earlier:
        return None
    milliseconds = next((at for text, at in earlier if event.prompt.startswith(text)), earlier[0][1])
    return milliseconds / 1000 - _HISTORY_LAG
