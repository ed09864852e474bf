"""Claude Code's transcripts, read from the end so that their size does not matter."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ways.base import places
from ways.base.watch import Stamp, stamp

LOOK_BACK = 16 << 20
_WRITE_LAG = 1.0  # seconds to wait for a row; the client writes them about ten times a second
_OWN_PASSES = ("message", "fallback_message")
_TOKEN_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Usage(NamedTuple):
    tokens: int
    model: str = ""
    turn: str = ""  # tells one response from another
    output: int = 0


class Origin(NamedTuple):
    """How an agent was started."""

    call: str  # the id of the tool call; a teammate's is not recorded
    teammate: str  # its name, if it is one


def slug(project: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(project))


def of_project(project: Path) -> Path:
    return places.claude() / "projects" / slug(project)


def locate(main: str, agent: str) -> Path | None:
    """A subagent's hooks are given the parent's transcript; its own is in a folder beside that."""
    if not os.path.isabs(main) or "\0" in main:
        return None
    if not agent:
        return Path(main)
    folder, name = Path(main.removesuffix(".jsonl"), "subagents"), f"agent-{agent}.jsonl"
    if os.path.exists(folder / name) or not os.path.isdir(folder / "workflows"):
        return folder / name
    return next(folder.glob(f"workflows/*/{name}"), folder / name)


def origin(path: Path | None) -> Origin | None:
    """None until the client has recorded it."""
    try:
        about = row_of(path.with_suffix(".meta.json").read_bytes()) if path else {}
    except OSError:
        return None
    if about.get("taskKind") == "in_process_teammate":
        return Origin("", str(about.get("name") or about.get("agentType")))
    return Origin(str(about["toolUseId"]), "") if "toolUseId" in about else None


def row_of(line: bytes) -> dict[str, Any]:
    """Empty for a line that is half written."""
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return row if isinstance(row, dict) else {}


def rows_from_end(
    path: Path, needles: tuple[bytes, ...], look_back: int = LOOK_BACK
) -> Iterator[dict[str, Any]]:
    """The rows that hold a needle, newest first."""
    for _, line in _lines_from_end(path, needles, look_back):
        yield row_of(line)


def _lines_from_end(
    path: Path, needles: tuple[bytes, ...], look_back: int, before: int | None = None
) -> Iterator[tuple[int, bytes]]:
    """The lines that hold a needle, each with its offset."""
    with suppress(OSError), open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as file:
        end = file.seek(0, os.SEEK_END) if before is None else before
        floor = max(0, end - look_back)
        step, carried = 1 << 14, b""
        while end > floor:
            start = max(floor, end - step)
            block = os.pread(file.fileno(), end - start, start) + carried
            # The block's first line may begin in the block before it.
            whole_from = 0 if start == floor else (block.find(b"\n") + 1 or len(block))
            carried, stop = block[:whole_from], len(block)
            while (at := max(block.rfind(needle, whole_from, stop) for needle in needles)) >= 0:
                stop = block.rfind(b"\n", 0, at) + 1
                finish = block.find(b"\n", at) + 1 or len(block)
                yield start + stop, block[stop:finish]
            end, step = start, step * 2


def offset_of(path: Path, uuid: object, before: int) -> int:
    """Where the row with this uuid starts; -1 if there is none within reach."""
    if isinstance(uuid, str):
        for offset, line in _lines_from_end(path, (json.dumps(uuid).encode(),), LOOK_BACK, before):
            if row_of(line).get("uuid") == uuid:
                return offset
    return -1


def relocation(path: Path) -> Path | None:
    """The folder that `/cd` last moved the session to."""
    for row in rows_from_end(path, (b'"relocatedCwd"',)):
        folder = row.get("relocatedCwd")
        if isinstance(folder, str) and os.path.isabs(folder):
            return Path(folder)
    return None


def part(row: dict[str, Any], key: str) -> dict[str, Any]:
    value = row.get(key)
    return value if isinstance(value, dict) else {}


def blocks(row: dict[str, Any]) -> list[dict[str, Any]]:
    return _mappings(part(row, "message").get("content"))


def _mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _tokens(counts: dict[str, Any], *keys: str) -> int:
    return sum(value for key in keys if isinstance(value := counts.get(key), int))


def usage(path: Path | None) -> Usage | None:
    """The context in use at the newest model turn or compaction."""
    return _newest_usage(path, stamp(path)) if path else None


@lru_cache(256)
def _newest_usage(path: Path, _: Stamp) -> Usage | None:
    for row in rows_from_end(path, (b'"usage"', b'"compact_boundary"')):
        if row.get("subtype") == "compact_boundary":
            tokens = _tokens(part(row, "compactMetadata"), "postTokens")
            return Usage(tokens) if tokens else None
        message = part(row, "message")
        counts = _last_pass(part(message, "usage"))
        if row.get("type") == "assistant" and (tokens := _tokens(counts, *_TOKEN_FIELDS)):
            turn = f"{message.get('id')} {tokens}"
            return Usage(tokens, str(message.get("model", "")), turn, _tokens(counts, "output_tokens"))
    return None


def _last_pass(counts: dict[str, Any]) -> dict[str, Any]:
    """A response that took several passes gives their sum. Only the model's own last pass is its context."""
    passes = [one for one in _mappings(counts.get("iterations")) if one.get("type", "message") in _OWN_PASSES]
    return passes[-1] if passes else counts


def _turn_of(path: Path, call: str) -> str | None:
    for row in rows_from_end(path, (f'"{call}"'.encode(),)):
        if row.get("type") == "assistant" and any(block.get("id") == call for block in blocks(row)):
            return str(part(row, "message").get("id") or row.get("uuid"))
    return None


def same_turn(path: Path | None, earlier: str, current: str) -> bool | None:
    """Whether the model asked for two tool calls in one response; None if the transcript cannot say."""
    if not path or not earlier or not current or not os.path.isdir(path.parent):
        return None
    deadline = time.monotonic() + _WRITE_LAG
    while not (turn := _turn_of(path, current)):
        if time.monotonic() > deadline:
            return None
        time.sleep(0.015)
    return turn == _turn_of(path, earlier)
