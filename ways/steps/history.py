"""The record of past runs: one line of JSON for each, readable only by its owner."""

import json
import os
import time
from contextlib import suppress
from typing import Any

from ways import files, places
from ways.steps import values

MAX_BYTES = 2 << 20
_CLIP = 1000


def _clipped(mapping: dict[str, Any]) -> dict[str, Any]:
    texts = {key: values.text(value) for key, value in list(mapping.items())[:50]}
    return {key: mapping[key] if len(text) <= _CLIP else text[:_CLIP] + "..." for key, text in texts.items()}


def add(envelope: dict[str, Any], params: dict[str, Any], session: str) -> None:
    path = places.state() / "macro-history.jsonl"
    record = {
        "macro_name": envelope["macro_name"],
        "params": _clipped(params),
        "success": envelope["success"],
        "output": _clipped(envelope["output"]),
        "error": envelope["error"][:_CLIP],
        **{key: envelope["telemetry"][key] for key in ("duration_ms", "backends_used", "steps_run")},
        "timestamp": round(time.time(), 3),
        "session_id": session,
    }
    # The macro has run by now; a full disk must not make it look as if it had failed.
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with files.locked(path):
            with open(path, "a", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(f"\n{json.dumps(record)}")
            if path.stat().st_size > MAX_BYTES:
                files.write(path, path.read_bytes()[-MAX_BYTES // 2 :].partition(b"\n")[2], 0o600)


def latest(limit: int, name: str = "") -> list[dict[str, Any]]:
    """Newest first. A line that was cut short is passed over."""
    path = places.state() / "macro-history.jsonl"
    found: list[dict[str, Any]] = []
    for line in reversed(path.read_bytes().splitlines() if path.exists() else []):
        with suppress(ValueError, KeyError, TypeError):
            if len(found) < limit and name in ("", (record := json.loads(line))["macro_name"]):
                found.append(record)
    return found
