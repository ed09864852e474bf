"""Codex's transcripts, which it calls rollouts: where they are, and what their rows say."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from glob import escape
from pathlib import Path
from typing import Any

from ways.base.project import Project
from ways.hosts import rows, texts
from ways.hosts.event import Event
from ways.hosts.fields import count, mapping_from, part, parts, safe_name, text
from ways.hosts.host import Change, HasLoaded, Usage

_LONGEST_HEADER = 1 << 20
_MOST_ANCESTORS = 10
_CHANGING = (b'"token_usage_record"', b'"task_complete"', b'"turn_aborted"', b'"developer"', b"<hook_prompt")


def find(session: str, agent: str, project: Project, main: str) -> Path | None:
    return _of_thread(agent or session, Path(main))


def _of_thread(thread: str, beside: Path) -> Path | None:
    """The newest rollout of a thread. All of a user's are filed under sessions/YEAR/MONTH/DAY."""
    if not thread or "/" in thread or len(beside.parents) < 4:
        return None
    return max(beside.parents[3].glob(f"*/*/*/rollout-*{escape(thread)}*.jsonl"), default=None)


def header(path: Path | None) -> dict[str, Any]:
    """What the first row says of the thread."""
    if path and os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return part(mapping_from(file.readline(_LONGEST_HEADER)), "payload")
    return {}


def forked_from(event: Event) -> str:
    return safe_name(text(header(event.agent.transcript), "forked_from_id"))


def is_attended(event: Event) -> bool:
    """Only the main agent's thread says what started it: a terminal, an editor, or `codex exec`."""
    main = event.agent.transcript
    if main and event.agent.id:
        main = _of_thread(event.agent.session, main)
    return text(header(main), "source") in ("cli", "vscode")


def _kind_of(row: dict[str, Any]) -> str:
    return text(part(row, "payload"), "type") or text(row, "type")


def _newest(path: Path | None, *kinds: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The kind and payload of each row of these kinds, newest first."""
    for row in rows.from_end(path, *kinds):
        if _kind_of(row) in kinds:
            yield _kind_of(row), part(row, "payload")


def last_reply(transcript: Path) -> str:
    for _, turn in _newest(transcript, "task_complete"):
        return text(turn, "last_agent_message").strip()
    return ""


def usage(transcript: Path | None) -> Usage | None:
    """After a compaction there is no response yet, but the count that follows it has the new size."""
    later_count = 0
    for kind, row in _newest(transcript, "token_usage_record", "token_count", "compacted"):
        if kind == "token_count":
            later_count = later_count or count(part(part(row, "info"), "last_token_usage"), "total_tokens")
        elif kind == "compacted":
            break
        else:
            used = part(row, "usage")
            tokens, output = count(used, "input_tokens"), count(used, "output_tokens")
            return Usage(tokens, text(row, "model"), text(row, "response_id"), output)
    return Usage(later_count) if later_count else None


def window(event: Event, model: str, maximum: int, options: dict[str, str]) -> int:
    for _, row in _newest(event.agent.transcript, "task_started", "token_count"):
        if tokens := count(part(row, "info") or row, "model_context_window"):
            return tokens
    return 0


@lru_cache(256)
def turn_folder(path: Path, _turn: str) -> str:
    """Where the session is. A tool call's payload names only the folder of that call."""
    for _, turn in _newest(path, "turn_context"):
        return text(turn, "cwd")
    return ""


def has_failed(path: Path | None, call: str) -> bool:
    """A command's payload has no exit code."""
    for row in rows.from_end(path, call):
        item = part(part(row, "payload"), "item")
        if item.get("id") == call and "exit_code" in item:
            return bool(item["exit_code"])
    return False


def is_emptied(path: Path | None) -> bool:
    """Whether the thread was rewound or forked to before its first prompt."""
    return bool(path and os.path.isfile(path)) and _rows_inherited(header(path)) <= 1 and not usage(path)


def _rows_inherited(first_row: dict[str, Any]) -> int:
    return count(part(first_row, "history_base"), "end_ordinal_exclusive")


def has_loaded(event: Event) -> HasLoaded:
    loaded = ""
    if event.agent.started_in:
        loaded = _agents_md(event.agent.transcript, event.prompt_id or event.context.source)
    return lambda path, text, before_call: bool(loaded) and texts.holds(loaded, text)


@lru_cache(64)
def _agents_md(path: Path | None, _turn: str) -> str:
    """The text that Codex has loaded. A fork's rollout continues another, and may not repeat it."""
    for _ in range(_MOST_ANCESTORS):
        for row in rows.from_end(path, "agents_md"):
            state = part(part(row, "payload"), "state")
            if row.get("type") == "world_state" and "agents_md" in state:
                return text(state["agents_md"], "text")
        path = path and _of_thread(text(header(path), "forked_from_id"), path)
    return ""


def changes(transcript: Path, start: int, rewinds_only: bool) -> tuple[list[Change], int]:
    """A place is a row's ordinal, since a rewind or a fork goes on in a new file and keeps the numbering."""
    found: list[Change] = []
    for line in rows.whole_lines(transcript, start):
        if start == 0 or (not rewinds_only and any(needle in line for needle in _CHANGING)):
            found += _changes_in(mapping_from(line))
        start += len(line)
    return found, start


def _changes_in(row: dict[str, Any]) -> Iterator[Change]:
    kind, payload = _kind_of(row), part(row, "payload")
    if kind == "session_meta":
        yield Change("continuation", place=_rows_inherited(payload) - 1)
    elif kind == "token_usage_record":
        yield Change("response")
    elif kind in ("task_complete", "turn_aborted"):
        yield Change("end")
    elif kind == "message" and payload.get("role") != "assistant":
        said = "\n".join(text(block, "text") for block in parts(payload, "content"))
        yield from texts.ways_in([said], count(row, "ordinal"))
