"""What a rollout says has entered an agent's context, and what has left it.

A place is a row's ordinal, since a rewind or a fork goes on in a new file and keeps the numbering.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ways.hosts import rows, texts
from ways.hosts.codex import rollout
from ways.hosts.fields import count, mapping_from, part
from ways.hosts.host import Change

_ROWS = (b'"token_usage_record"', b'"task_complete"', b'"turn_aborted"', b'"developer"', b"<hook_prompt")


def changes(transcript: Path, start: int, rewinds_only: bool) -> tuple[list[Change], int]:
    found: list[Change] = []
    for line in rows.whole_lines(transcript, start):
        if start == 0 or (not rewinds_only and any(needle in line for needle in _ROWS)):
            found += _changes_in(mapping_from(line))
        start += len(line)
    return found, start


def _changes_in(row: dict[str, Any]) -> Iterator[Change]:
    kind, payload = rollout.kind_of(row), part(row, "payload")
    if kind == "session_meta" and "history_base" in payload:
        kept = count(part(payload, "history_base"), "end_ordinal_exclusive")
        yield Change("continuation", place=kept - 1)
    elif kind == "session_meta":
        yield Change("continuation", place=-1)
    elif kind == "token_usage_record":
        yield Change("response")
    elif kind in ("task_complete", "turn_aborted"):
        yield Change("end")
    elif kind == "message" and payload.get("role") != "assistant":
        for title in texts.titles_in(rollout.said_in(payload)):
            yield Change("way", title, count(row, "ordinal"))
