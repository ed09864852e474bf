"""What a transcript says has entered an agent's context, and what has left it."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ways.base import places
from ways.hosts import rows, texts
from ways.hosts.claude.transcript import INTERRUPTED, blocks, usage
from ways.hosts.event import Event
from ways.hosts.fields import count, mapping_from, part, text
from ways.hosts.host import Change

_FORK_CANDIDATES = 20
_HISTORY_LAG = 0.5  # seconds by which a line's time in the history may follow its hook
_REWIND_COMMANDS = ("/rewind", "/checkpoint", "/undo")
_CHANGING = (b'"assistant"', b'"tool_result"', b'"hook_additional_context"', b'"informational"')


def changes(transcript: Path, start: int, rewinds_only: bool) -> tuple[list[Change], int]:
    found: list[Change] = []
    for line in rows.whole_lines(transcript, start):
        if may_start_turn(line) or (not rewinds_only and any(needle in line for needle in _CHANGING)):
            row = mapping_from(line)
            if (place := continued_from(row, transcript, start)) is not None:
                found.append(Change("continuation", place=place))
            found += _changes_in(row, start)
        start += len(line)
    return found, start


def may_start_turn(line: bytes) -> bool:
    is_typed = b'"user"' in line or b'"local_command"' in line
    return is_typed and b'"tool_result"' not in line


def continued_from(row: dict[str, Any], transcript: Path, offset: int) -> int | None:
    """If the row at `offset` starts a turn: where the row that it follows is, or -1 if out of reach.

    Whatever stands between the two has been rewound.
    """
    is_typed = row.get("type") == "user" or row.get("subtype") == "local_command"
    if not is_typed or "parentUuid" not in row or _calls_answered(row):
        return None
    if parent := text(row, "parentUuid"):
        for place, line in rows.lines_from_end(transcript, (json.dumps(parent).encode(),), before=offset):
            if mapping_from(line).get("uuid") == parent:
                return place
    return -1


def _calls_answered(row: dict[str, Any]) -> list[str]:
    return [str(block["tool_use_id"]) for block in blocks(row) if "tool_use_id" in block]


def _changes_in(row: dict[str, Any], offset: int) -> Iterator[Change]:
    kind, attachment = row.get("type"), part(row, "attachment")
    if kind == "assistant":
        yield Change("response")
    elif kind == "user":
        said = list(_texts(row.get("message")))
        yield from texts.ways_in(said, offset)
        if calls := _calls_answered(row):
            yield from (Change("result", call) for call in calls)
        elif any(one.startswith(INTERRUPTED) for one in said):
            yield Change("interruption")
        else:
            yield Change("prompt", str(row.get("promptId", "")))
    elif attachment.get("type") == "hook_additional_context":
        yield from texts.ways_in(_texts(attachment), offset)
    elif text(row, "content").startswith("UserPromptSubmit operation blocked"):
        yield Change("blocked")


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
    lines = rows.from_end(history, event.agent.session, look_back=1 << 18)
    typed = [(str(row.get("display", "")).strip(), row.get("timestamp")) for row in lines]
    if typed and typed[0][0] not in _REWIND_COMMANDS:
        del typed[0]  # this prompt itself
    if not typed or typed[0][0] not in _REWIND_COMMANDS:
        return None
    earlier = [(line, at) for line, at in typed if not line.startswith("/") and isinstance(at, int)]
    if not earlier:
        return None
    milliseconds = next((at for line, at in earlier if event.prompt.startswith(line)), earlier[0][1])
    return milliseconds / 1000 - _HISTORY_LAG
