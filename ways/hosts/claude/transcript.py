"""Claude Code's transcripts: where they are, and what they say has entered a context or left it."""

import json
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ways.base import places
from ways.base.project import Project
from ways.hosts import rows, texts
from ways.hosts.event import Event
from ways.hosts.fields import absolute, count, mapping_from, part, parts, text
from ways.hosts.host import Change, Usage

# The client writes rows about ten times a second.
_ROW_LAG, _FIRST_ROW_LAG, _POLL = 1.0, 0.3, 0.015  # seconds
SLUG_LENGTH = 200  # past this the client cuts a folder's name and adds a digest
INTERRUPTED = "[Request interrupted"
_REPLY_LOOK_BACK = 1 << 20
_OWN_PASSES = ("message", "fallback_message")
_TOKEN_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_FORK_CANDIDATES = 20
_HISTORY_LAG = 0.5  # seconds by which a line's time in the history may follow its hook
_REWIND_COMMANDS = ("/rewind", "/checkpoint", "/undo")
_CHANGING = (b'"assistant"', b'"tool_result"', b'"hook_additional_context"', b'"informational"')


def slug(folder: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(folder))


def filed_under(folder: Path) -> Path:
    return places.claude() / "projects" / slug(folder)


def transcript_of(session: str, agent: str, project: Project, main: str) -> Path | None:
    return locate(main or str(filed_under(project.root) / f"{session}.jsonl"), agent)


def locate(main: str, agent: str = "") -> Path | None:
    """A subagent's hooks are given the parent's transcript; its own is in a folder beside that."""
    if not agent or not absolute(main):
        return absolute(main)
    folder, name = Path(main.removesuffix(".jsonl"), "subagents"), f"agent-{agent}.jsonl"
    if os.path.exists(folder / name) or not os.path.isdir(folder / "workflows"):
        return folder / name
    return next(folder.glob(f"workflows/*/{name}"), folder / name)


def relocation(path: Path) -> Path | None:
    """The folder that `/cd` last moved the session to."""
    for row in rows.from_end(path, "relocatedCwd"):
        if os.path.isabs(folder := text(row, "relocatedCwd")):
            return Path(folder)
    return None


def blocks(row: dict[str, Any]) -> list[dict[str, Any]]:
    return parts(part(row, "message"), "content")


def last_reply(transcript: Path) -> str:
    for row in rows.from_end(transcript, "assistant", look_back=_REPLY_LOOK_BACK):
        if row.get("type") == "assistant":
            return "\n".join(text(block, "text") for block in blocks(row)).strip()
    return ""


def usage(transcript: Path | None) -> Usage | None:
    for row in rows.from_end(transcript, "usage", "compact_boundary"):
        found = usage_in(row)
        if found or row.get("subtype") == "compact_boundary":
            return found
    return None


def usage_in(row: dict[str, Any]) -> Usage | None:
    if row.get("subtype") == "compact_boundary":
        tokens = count(part(row, "compactMetadata"), "postTokens")
        return Usage(tokens) if tokens else None
    message = part(row, "message")
    counts = _last_pass(part(message, "usage"))
    tokens = sum(count(counts, field) for field in _TOKEN_FIELDS)
    if row.get("type") == "assistant" and tokens:
        turn = f"{message.get('id')} {tokens}"
        return Usage(tokens, text(message, "model"), turn, count(counts, "output_tokens"))
    return None


def _last_pass(counts: dict[str, Any]) -> dict[str, Any]:
    """A response that took several passes gives their sum. Only the model's own last pass is its context."""
    passes = [one for one in parts(counts, "iterations") if one.get("type", "message") in _OWN_PASSES]
    return passes[-1] if passes else counts


def wait_for_transcript(event: Event, sent_at: float) -> bool:
    while event.agent.transcript:
        if os.path.exists(event.agent.transcript) and os.path.getsize(event.agent.transcript):
            return True
        if time.time() > sent_at + _FIRST_ROW_LAG:
            break
        time.sleep(_POLL)
    return False


def same_response(event: Event, earlier_call: str) -> bool | None:
    path = event.agent.transcript
    if not path or not earlier_call or not event.call.id or not os.path.isdir(path.parent):
        return None
    deadline = time.monotonic() + _ROW_LAG
    while not (response := _response_of(path, event.call.id)):
        if time.monotonic() > deadline:
            return None
        time.sleep(_POLL)
    return response == _response_of(path, earlier_call)


def _response_of(path: Path, call: str) -> str | None:
    for row in rows.from_end(path, call):
        if row.get("type") == "assistant" and any(block.get("id") == call for block in blocks(row)):
            return str(part(row, "message").get("id") or row.get("uuid"))
    return None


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
