"""`trigger:` on the state of the session or project, whatever was said or done."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from ways import worktree
from ways.catalog.regex import Globs, compile_globs
from ways.catalog.way import Way
from ways.errors import WaysError
from ways.event import Event
from ways.matching.match import Match

MAX_SEARCHED = 20_000  # entries that one glob may look at
_NOT_SEARCHED = (".git", "node_modules", ".venv", "__pycache__")


def find(ways: list[Way], event: Event, percent_used: Callable[[], int]) -> list[Match]:
    starting = event.kind in ("start", "agent-start")
    between_turns = starting or event.kind == "prompt"
    found = []
    for way in ways:
        if way.trigger == "session-start" and starting:
            found.append(Match(way, way.trigger))
        elif way.trigger == "file-exists" and between_turns:
            if path := first_existing(worktree.root(event.project, event.cwd), way.trigger_paths):
                found.append(Match(way, way.trigger, path))
        elif (
            way.trigger == "context-threshold" and way.threshold and (used := percent_used()) >= way.threshold
        ):
            found.append(Match(way, way.trigger, f"{used}% used"))
    return found


def first_existing(root: Path, patterns: tuple[str, ...]) -> str | None:
    """The first of these paths or globs under `root` that names something."""
    for pattern in patterns:
        if os.path.exists(root / pattern) or (
            any(char in pattern for char in "*?[{") and _search(root, pattern)
        ):
            return pattern
    return None


@lru_cache(256)
def _anchored(pattern: str) -> Globs:
    try:
        return compile_globs(("/" + pattern.removeprefix("./"),))
    except WaysError:
        return Globs()


def _search(root: Path, pattern: str) -> bool:
    globs, parts = _anchored(pattern), pattern.removeprefix("./").split("/")
    fixed = next(at for at, part in enumerate(parts) if any(char in part for char in "*?[{"))
    searched = 0
    for folder, folders, names in os.walk(root.joinpath(*parts[:fixed])):
        prefix = "" if folder == str(root) else os.path.relpath(folder, root) + "/"
        if any(globs.match(prefix + name) for name in (*names, *(f"{name}/" for name in folders))):
            return True
        if (searched := searched + len(names) + len(folders)) > MAX_SEARCHED:
            break
        deeper = "**" in pattern or prefix.count("/") + 1 < len(parts)
        folders[:] = [name for name in folders if deeper and name not in _NOT_SEARCHED]
    return False
