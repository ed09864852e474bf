"""Claude Code's settings files, which we read and never write."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ways.base import files, places
from ways.base.errors import WaysError
from ways.base.project import Project

MANAGED = "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"


@dataclass(frozen=True)
class Settings:
    scope: str  # user, project, local or managed
    path: Path
    values: dict[str, Any]
    problem: str | None = None


def read_all(project: Path, start: Path | None = None) -> list[Settings]:
    """The files of a session started in `start` (by default the project's root), lowest precedence first.

    Started in a subfolder, the client reads the root's local settings but not its shared ones.
    """
    start = start or project
    scopes = {places.claude() / "settings.json": "user"}
    scopes.setdefault(start / ".claude" / "settings.json", "project")
    for folder in (start, project):
        scopes[folder / ".claude" / "settings.local.json"] = "local"
    drop_ins = sorted(Path(MANAGED, "managed-settings.d").glob("[!.]*.json"))
    for path in (Path(MANAGED, "managed-settings.json"), *drop_ins):
        scopes[path] = "managed"
    return [found for path, scope in scopes.items() if (found := read(scope, path))]


def start_folder(project: Path) -> Path:
    """Where the session began, or where one would begin if `claude` were typed in this shell."""
    folder = Path(os.environ.get("CLAUDE_PROJECT_DIR") or Path.cwd()).absolute()
    return folder if folder.is_relative_to(project) else project


def read(scope: str, path: Path) -> Settings | None:
    try:
        values = json.loads(files.read_text(path).strip() or "{}")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except json.JSONDecodeError as error:
        return Settings(scope, path, {}, f"line {error.lineno} is not valid JSON ({error.msg})")
    except (OSError, WaysError, RecursionError) as error:
        return Settings(scope, path, {}, files.cause(error))
    if not isinstance(values, dict):
        return Settings(scope, path, {}, "not an object")
    return Settings(scope, path, values)


def enabled_plugins(project: Project) -> list[str]:
    return enabled_in(read_all(project.root, project.nearest))


def enabled_in(every_file: list[Settings]) -> list[str]:
    switches: dict[str, bool] = {}
    for settings in every_file:
        if isinstance(found := settings.values.get("enabledPlugins"), dict):
            switches |= {name: value is True for name, value in found.items()}
    return sorted(name for name, is_on in switches.items() if is_on)
