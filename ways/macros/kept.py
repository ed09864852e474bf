"""What is kept of a macro between hooks: its output, or its trigger while its way waits for room."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from ways import files, places


def name_for(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def put(session: str, name: str, value: dict[str, Any]) -> str:
    with suppress(OSError):  # then the macro simply runs again
        files.write(places.kept_outputs(session) / name, json.dumps(value), 0o600)
    return name


def get(session: str, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads((places.kept_outputs(session) / name).read_bytes())) if name else {}
    except (OSError, ValueError, TypeError):
        return {}
