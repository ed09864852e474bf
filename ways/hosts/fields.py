"""Reading a host's JSON and variables, of which any may be missing or of another type."""

import json
import os
import re
from pathlib import Path
from typing import Any


def mapping_from(data: bytes) -> dict[str, Any]:
    """Empty for anything but a whole JSON object."""
    try:
        value = json.loads(data.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def text(mapping: Any, key: str) -> str:
    value = mapping.get(key) if isinstance(mapping, dict) else None
    return value if isinstance(value, str) else ""


def count(mapping: dict[str, Any], key: str) -> int:
    value = mapping.get(key)
    return value if isinstance(value, int) and 0 < value < 10**12 else 0


def part(mapping: dict[str, Any], key: str) -> dict[str, Any]:
    value = mapping.get(key)
    return value if isinstance(value, dict) else {}


def parts(mapping: dict[str, Any], key: str) -> list[dict[str, Any]]:
    value = mapping.get(key)
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def absolute(path: str) -> Path | None:
    return Path(path) if os.path.isabs(path) and "\0" not in path else None


def is_on(environment: dict[str, str], name: str) -> bool:
    return environment.get(name, "").lower() in ("1", "true", "yes", "on")


def safe_name(name: str) -> str:
    """An id that can be a file name: itself, unless it could lead to another folder."""
    if not name or re.fullmatch(r"[A-Za-z0-9_][\w.@-]{0,127}", name, re.ASCII):
        return name
    from hashlib import sha256

    return sha256(name.encode(errors="replace")).hexdigest()[:32]


def current_session() -> str:
    """The one that a command is run from, as told to a macro or to the agent's shell; empty outside any."""
    for name in ("CLAUDE_SESSION_ID", "CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID"):
        if os.environ.get(name):
            return safe_name(os.environ[name])
    return ""
