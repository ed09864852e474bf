"""Reading one of Codex's `hooks.json` files."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ways.base import files, places
from ways.base.errors import WaysError
from ways.hosts.codex.setup import hook_script
from ways.hosts.fields import part, parts, text

BOM = "\ufeff"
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


@dataclass(frozen=True)
class HooksFile:
    path: Path
    text: str  # as saved, but with no BOM; empty if there is no file
    has_bom: bool = False

    @property
    def values(self) -> dict[str, Any]:
        values: dict[str, Any] = json.loads(self.text or "{}")
        return values

    def groups(self, event: str) -> list[dict[str, Any]]:
        return parts(part(self.values, "hooks"), event)

    def entries(self) -> Iterator[Entry]:
        for event in _KNOWN_EVENTS:
            for number, group in enumerate(self.groups(event)):
                for index, handler in enumerate(parts(group, "hooks")):
                    yield Entry(event, number, index, group.get("matcher"), handler)

    def ours(self) -> list[Entry]:
        return [entry for entry in self.entries() if entry.is_ours]

    def rejection(self) -> str | None:
        """Why Codex would load no hook from this file, well formed as it is."""
        for key in self.values:
            if key not in ("hooks", "description"):
                return f'Codex loads no hook from a file with the top-level key "{key}"'
        for entry in self.entries():
            if entry.handler.get("type") == "http":
                return f'Codex loads no hook from a file with an "http" handler, as under {entry.event}'
        return None


def users() -> Path:
    return hook_script.codex_home() / "hooks.json"


def wired_in(project: Path) -> list[Path]:
    """The files in sight that run ways."""
    found = []
    for path in dict.fromkeys([users(), project / ".codex" / "hooks.json"]):
        try:
            is_wired = bool(read(path).ours())
        except WaysError:
            is_wired = path == users() and hook_script.is_ours()
        if is_wired:
            found.append(path)
    return found


def read(path: Path) -> HooksFile:
    try:
        files.read_text(path)  # refuses what is huge or no regular file, but changes line ends
        saved = path.read_bytes().decode()
        content = saved.removeprefix(BOM)
        if not content.strip():
            return HooksFile(path, "")
        _check_shape(json.loads(content, object_pairs_hook=_without_repeats))
    except (FileNotFoundError, NotADirectoryError):
        return HooksFile(path, "")
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno} is not valid JSON ({error.msg})"
    except UnicodeDecodeError:
        problem = "not UTF-8 text"
    except (OSError, WaysError, ValueError, RecursionError) as error:
        problem = files.cause(error)
    else:
        return HooksFile(path, content, saved.startswith(BOM))
    raise WaysError(f"{places.pretty(path)}: {problem}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if key in found:
            raise WaysError(f'the key "{key}" is there twice')
        found[key] = value
    return found


def _check_shape(values: Any) -> None:
    if not isinstance(values, dict):
        raise WaysError("not a JSON object")
    events = values.get("hooks", {})
    if not isinstance(events, dict):
        raise WaysError('"hooks" is not an object')
    for event in _KNOWN_EVENTS:
        groups = events.get(event, [])
        _check_objects(groups, f"hooks.{event}")
        for number, group in enumerate(groups):
            _check_objects(group.get("hooks", []), f"hooks.{event}[{number}].hooks")


def _check_objects(value: Any, where: str) -> None:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise WaysError(f"{where} is not a list of objects")
