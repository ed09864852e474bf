"""Claude Code's transcripts: where they are, and what their newest rows say."""

import os
import re
import time
from pathlib import Path
from typing import Any

from ways.base import places
from ways.base.project import Project
from ways.hosts import rows
from ways.hosts.event import Event
from ways.hosts.fields import absolute, count, part, parts, text
from ways.hosts.host import Usage

# The client writes rows about ten times a second.
_ROW_LAG, _FIRST_ROW_LAG, _POLL = 1.0, 0.3, 0.015  # seconds
SLUG_LENGTH = 200  # past this the client cuts a folder's name and adds a digest
INTERRUPTED = "[Request interrupted"
_REPLY_LOOK_BACK = 1 << 20
_OWN_PASSES = ("message", "fallback_message")
_TOKEN_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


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
