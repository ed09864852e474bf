"""Reading one of Codex's `hooks.json` files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ways.base import files, places
from ways.base.errors import WaysError
from ways.hosts.codex.setup import hook_script
from ways.hosts.fields import parts, text

BOM = "\ufeff"
_NEW_FILE = '{\n  "hooks": {}\n}\n'
# Each event that we use, with the time limit in seconds. A change to a handler revokes its approval.
EVENTS = {
    "SessionStart": 60,
    "SubagentStart": 60,
    "UserPromptSubmit": 600,
    "PreToolUse": 120,
    "PostToolUse": 120,
    "PostCompact": 60,
    "Stop": 60,
    "SubagentStop": 60,
}
_IDLE = ("SessionEnd", "PermissionRequest", "PreCompact", "PreModelRequest", "PostModelRequest", "Interrupt")
_KNOWN_EVENTS = (*EVENTS, *_IDLE)  # Codex ignores whatever stands under any other name


@dataclass(frozen=True)
class Entry:
    """A handler and its position."""

    event: str
    group: int
    index: int
    matcher: str | None
    handler: dict[str, Any]

    @property
    def command(self) -> str:
        return text(self.handler, "command")

    @property
    def is_ours(self) -> bool:
        is_pasted = "from ways.client import main" in self.command
        return is_pasted or hook_script.is_command(self.command)


def users() -> Path:
    return hook_script.codex_home() / "hooks.json"


def wired_in(project: Path) -> list[Path]:
    """The files in sight that run ways."""
    found = []
    for path in dict.fromkeys([users(), project / ".codex" / "hooks.json"]):
        try:
            is_wired = bool(ours(read(path)))
        except WaysError:
            is_wired = path == users() and hook_script.is_ours()
        if is_wired:
            found.append(path)
    return found


def read(path: Path) -> str:
    """The text as it is saved, with any BOM, once it is known to be well formed."""
    try:
        if not files.read_text(path).strip():  # refuses what is huge or no regular file
            return _NEW_FILE
        saved = path.read_bytes().decode()
        entries(saved)
        return saved
    except (FileNotFoundError, NotADirectoryError):
        return _NEW_FILE
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno} is not valid JSON ({error.msg})"
    except UnicodeDecodeError:
        problem = "not UTF-8 text"
    except (OSError, WaysError, ValueError, RecursionError) as error:
        problem = files.cause(error)
    raise WaysError(f"{places.pretty(path)}: {problem}")


def values(saved: str) -> dict[str, Any]:
    found = json.loads(saved.removeprefix(BOM), object_pairs_hook=_without_repeats)
    if not isinstance(found, dict):
        raise WaysError("not a JSON object")
    return found


def entries(saved: str) -> list[Entry]:
    events = values(saved).get("hooks", {})
    if not isinstance(events, dict):
        raise WaysError('"hooks" is not an object')
    found = []
    for event in _KNOWN_EVENTS:
        for number, group in enumerate(_objects(events, event, "hooks")):
            for index, handler in enumerate(_objects(group, "hooks", f"hooks.{event}[{number}]")):
                found.append(Entry(event, number, index, group.get("matcher"), handler))
    return found


def ours(saved: str) -> list[Entry]:
    return [entry for entry in entries(saved) if entry.is_ours]


def rejection(saved: str) -> str | None:
    """Why Codex would load no hook from this file, well formed as it is."""
    for key in values(saved):
        if key not in ("hooks", "description"):
            return f'Codex loads no hook from a file with the top-level key "{key}"'
    for entry in entries(saved):
        if entry.handler.get("type") == "http":
            return f'Codex loads no hook from a file with an "http" handler, as under {entry.event}'
    return None


def _objects(holder: dict[str, Any], key: str, where: str) -> list[dict[str, Any]]:
    if holder.get(key, []) != parts(holder, key):
        raise WaysError(f"{where}.{key} is not a list of objects")
    return parts(holder, key)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if key in found:
            raise WaysError(f'the key "{key}" is there twice')
        found[key] = value
    return found
