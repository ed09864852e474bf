"""Claude Code's settings files, which we read and never write."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ways import files, places
from ways.errors import WaysError

_MANAGED = "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"


@dataclass(frozen=True)
class Settings:
    scope: str  # user, project, local or managed
    path: Path
    values: dict[str, Any]
    problem: str | None = None


def read_all(project: Path) -> list[Settings]:
    """The files that exist, lowest precedence first."""
    paths = {
        "user": places.claude() / "settings.json",
        "project": project / ".claude" / "settings.json",
        "local": project / ".claude" / "settings.local.json",
        "managed": Path(_MANAGED, "managed-settings.json"),
    }
    if paths["project"] == paths["user"]:
        del paths["project"]
    return [found for scope, path in paths.items() if (found := read(scope, path))]


def read(scope: str, path: Path) -> Settings | None:
    try:
        values = json.loads(files.read_text(path).strip() or "{}")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except json.JSONDecodeError as error:
        return Settings(scope, path, {}, f"line {error.lineno} is not valid JSON ({error.msg})")
    except (OSError, WaysError, RecursionError) as error:
        return Settings(scope, path, {}, files.cause(error))
    return (
        Settings(scope, path, values)
        if isinstance(values, dict)
        else Settings(scope, path, {}, "not an object")
    )


def plugin_switches(project: Path) -> dict[str, bool]:
    switches: dict[str, bool] = {}
    for settings in read_all(project):
        if isinstance(found := settings.values.get("enabledPlugins"), dict):
            switches |= {name: value is True for name, value in found.items()}
    return switches
