"""Claude Code's transcripts, read from the end so that their size does not matter."""

import json
import os
import re
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ways import places
from ways.catalog.watch import Stamp, stamp

LOOK_BACK = 16 << 20
_WRITE_LAG = 0.5  # seconds to wait for a row; the client writes them about ten times a second
_TOKEN_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Usage(NamedTuple):
    tokens: int
    model: str = ""
    turn: str = ""  # tells one response from another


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


def launching_call(path: Path | None) -> str | None:
    """The id of the tool call that started a subagent, once the client has recorded it."""
    try:
        return str(json.loads(path.with_suffix(".meta.json").read_bytes())["toolUseId"]) if path else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _rows_from_end(path: Path, needles: tuple[bytes, ...]) -> Iterator[dict[str, Any]]:
    """The rows that hold a needle, newest first. A half-written row is skipped."""
    try:
        file = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return
    try:
        end = os.fstat(file).st_size
        floor, step, carried = max(0, end - LOOK_BACK), 1 << 14, b""
        while end > floor:
            start = max(floor, end - step)
            block = os.pread(file, end - start, start) + carried
            carried, _, block = block.partition(b"\n") if start > floor else (b"", b"", block)
            stop = len(block)
            while (at := max(block.rfind(needle, 0, stop) for needle in needles)) >= 0:
                begin, finish = block.rfind(b"\n", 0, at) + 1, block.find(b"\n", at)
                try:
                    row = json.loads(block[begin : finish if finish >= 0 else None])
                except (ValueError, RecursionError):
                    row = None
                if isinstance(row, dict):
                    yield row
                stop = begin
            end, step = start, step * 2
    except OSError:
        return
    finally:
        os.close(file)


def _part(row: dict[str, Any], key: str) -> dict[str, Any]:
    value = row.get(key)
    return value if isinstance(value, dict) else {}


def _tokens(counts: dict[str, Any], *keys: str) -> int:
    return sum(value for key in keys if isinstance(value := counts.get(key), int))


def usage(path: Path | None) -> Usage | None:
    """The context in use at the newest model turn or compaction."""
    return _newest_usage(path, stamp(path)) if path else None


@lru_cache(256)
def _newest_usage(path: Path, _: Stamp) -> Usage | None:
    for row in _rows_from_end(path, (b'"usage"', b'"compact_boundary"')):
        message = _part(row, "message")
        if row.get("subtype") == "compact_boundary":
            tokens = _tokens(_part(row, "compactMetadata"), "postTokens")
            return Usage(tokens) if tokens else None
        if row.get("type") == "assistant" and (tokens := _tokens(_part(message, "usage"), *_TOKEN_FIELDS)):
            return Usage(tokens, str(message.get("model", "")), f"{message.get('id')} {tokens}")
    return None


def _turn_of(path: Path, call: str) -> str | None:
    for row in _rows_from_end(path, (f'"{call}"'.encode(),)):
        message = _part(row, "message")
        blocks = message.get("content") if row.get("type") == "assistant" else None
        if isinstance(blocks, list) and any(
            isinstance(part, dict) and part.get("id") == call for part in blocks
        ):
            return str(message.get("id") or row.get("uuid"))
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
