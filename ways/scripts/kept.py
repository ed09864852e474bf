"""What is kept of a macro while its way waits for room: its output, or else its trigger."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from ways.base import files, places


def put(session: str, value: dict[str, Any]) -> str:
    """Returns the name under which it is kept."""
    text = json.dumps(value)
    name = hashlib.sha256(text.encode()).hexdigest()[:32]
    with suppress(OSError):  # then the macro simply runs again
        files.write(places.kept_outputs(session) / name, text, 0o600)
    return name


def get(session: str, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads((places.kept_outputs(session) / name).read_bytes())) if name else {}
    except (OSError, ValueError, TypeError):
        return {}
