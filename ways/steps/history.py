"""The record of past runs: one line of JSON for each, with its ids, status and cost and none of its text."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ways.base import files, places

MAX_BYTES = 2 << 20
_KEPT = ("macro_name", "success", "duration_ms", "backends_used", "steps_run", "timestamp", "session_id")
_SIGN_OF_TEXT = b'"params": '  # earlier versions stored arguments, output and errors


def _path() -> Path:
    return places.state() / "macro-history.jsonl"


def add(envelope: dict[str, Any], session: str) -> None:
    path = _path()
    run = envelope | envelope["telemetry"] | {"timestamp": round(time.time(), 3), "session_id": session}
    # The macro has run by now; a full disk must not make it look as if it had failed.
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with files.locked(path):
            with open(path, "a", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(_line(run))
            _scrub(path)
            if path.stat().st_size > MAX_BYTES:
                files.write(path, path.read_bytes()[-MAX_BYTES // 2 :].partition(b"\n")[2], 0o600)


def latest(limit: int, name: str = "") -> list[dict[str, Any]]:
    """Newest first."""
    path = _path()
    if not path.exists():
        return []
    with suppress(OSError), files.locked(path):
        _scrub(path)
    runs = [run for run in reversed(_runs(path.read_bytes())) if name in ("", run["macro_name"])]
    return runs[: max(limit, 0)]


def _kept(run: dict[str, Any]) -> dict[str, Any]:
    return {key: run[key] for key in _KEPT}


def _line(run: dict[str, Any]) -> str:
    return f"\n{json.dumps(_kept(run))}"


def _runs(stored: bytes) -> list[dict[str, Any]]:
    """A line that was cut short is passed over."""
    runs = []
    for line in stored.splitlines():
        with suppress(ValueError, KeyError, TypeError):
            runs.append(_kept(json.loads(line)))
    return runs


def _scrub(path: Path) -> None:
    stored = path.read_bytes()
    if _SIGN_OF_TEXT in stored:
        files.write(path, "".join(map(_line, _runs(stored))), 0o600)
