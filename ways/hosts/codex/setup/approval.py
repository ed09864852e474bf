"""Whether the user has approved a hook, by Codex's `config.toml`."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from ways.hosts.codex.setup.hooks_file import Entry
from ways.hosts.fields import part, text

_HASHED_KEYS = ("type", "command", "timeout", "async", "statusMessage", "additionalContextLimit")
_DEFAULTS = {"timeout": 600, "async": False}
_WITHOUT_MATCHER = ("UserPromptSubmit", "Stop")


def status(config: dict[str, Any], file: Path, entry: Entry) -> str:
    """Codex follows links in CODEX_HOME, but not in the default folder's path nor in the file's name."""
    if os.environ.get("CODEX_HOME"):
        file = file.parent.resolve() / file.name
    event = re.sub(r"\B(?=[A-Z])", "_", entry.event).lower()
    state = part(part(part(config, "hooks"), "state"), f"{file}:{event}:{entry.group}:{entry.index}")
    if state.get("enabled") is False:
        return "switched off"
    approved = text(state, "trusted_hash")
    if not approved:
        return "not approved"
    return "approved" if approved == _digest(entry, event) else "changed since approval"


def _digest(entry: Entry, event: str) -> str:
    given = {key: entry.handler[key] for key in _HASHED_KEYS if entry.handler.get(key) is not None}
    identity = {"event_name": event, "hooks": [_DEFAULTS | given]}
    if entry.matcher is not None and entry.event not in _WITHOUT_MATCHER:
        identity["matcher"] = entry.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode(errors='replace')).hexdigest()}"
