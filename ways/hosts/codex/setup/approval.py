"""What Codex's `config.toml` says of hooks: whether they are on, and which the user has approved."""

import hashlib
import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any, Literal

from ways.base import files, places
from ways.base.errors import WaysError
from ways.hosts.codex.setup import hook_script
from ways.hosts.codex.setup.hooks_file import Entry
from ways.hosts.fields import part, text

Status = Literal["approved", "unapproved", "changed", "disabled"]

_HASHED_KEYS = ("type", "command", "timeout", "async", "statusMessage", "additionalContextLimit")
_DEFAULTS = {"timeout": 600, "async": False}
_WITHOUT_MATCHER = ("UserPromptSubmit", "Stop")


def config_file() -> Path:
    return hook_script.codex_home() / "config.toml"


def read_config() -> dict[str, Any]:
    try:
        return tomllib.loads(files.read_text(config_file()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, WaysError, ValueError, RecursionError) as error:
        raise WaysError(f"{places.pretty(config_file())}: {files.cause(error)}") from None


def off_switch(config: dict[str, Any]) -> str | None:
    """The key under `[features]` that turns all hooks off."""
    features = part(config, "features")
    key = "hooks" if "hooks" in features else "codex_hooks"
    return key if features.get(key) is False else None


def status(config: dict[str, Any], file: Path, entry: Entry) -> Status:
    key = f"{_as_codex_names(file)}:{_snake_case(entry.event)}:{entry.group}:{entry.index}"
    state = part(part(part(config, "hooks"), "state"), key)
    if state.get("enabled") is False:
        return "disabled"
    approved = text(state, "trusted_hash")
    if not approved:
        return "unapproved"
    return "approved" if approved == _digest(entry) else "changed"


def _as_codex_names(file: Path) -> Path:
    """Codex follows links in CODEX_HOME, but not in the default folder's path nor in the file's name."""
    if os.environ.get("CODEX_HOME"):
        return file.parent.resolve() / file.name
    return file


def _snake_case(event: str) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", event).lower()


def _digest(entry: Entry) -> str:
    handler = dict(_DEFAULTS)
    for key in _HASHED_KEYS:
        if entry.handler.get(key) is not None:
            handler[key] = entry.handler[key]
    identity = {"event_name": _snake_case(entry.event), "hooks": [handler]}
    if entry.matcher is not None and entry.event not in _WITHOUT_MATCHER:
        identity["matcher"] = entry.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode(errors='replace')).hexdigest()}"
