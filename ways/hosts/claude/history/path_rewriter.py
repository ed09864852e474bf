"""Rewriting the paths of a session that was recorded elsewhere, as if it had been in this project."""

import re
import shlex
from functools import partial
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any

_DEEPEST = 6  # levels of a payload in which a path is looked for


class PathRewriter:
    def __init__(self, started_in: str, root: Path) -> None:
        self._root = str(root)
        self._old_root: re.Pattern[str] | None = None
        start: PurePath = PurePosixPath(started_in)
        below = ""
        if PureWindowsPath(started_in).drive:
            start = PureWindowsPath(started_in)
            below = r'(?:\\[^\\"\n]+)*'
        top = _root_of(start, root.name)
        is_here = start.is_relative_to(root) and Path(top).exists()
        if start.is_absolute() and start.name and not is_here:
            old = re.escape(str(top))
            self._old_root = re.compile(rf"(?<![\w.-]){old}(?![\w.-])({below})")

    def applied(self, value: Any, key: str = "", depth: int = 0) -> Any:
        if not self._old_root or depth > _DEEPEST:
            return value
        if isinstance(value, str):
            return self._old_root.sub(partial(self._new_path, in_shell=key == "command"), value)
        if isinstance(value, dict):
            return {name: self.applied(item, name, depth + 1) for name, item in value.items()}
        if isinstance(value, list):
            return [self.applied(item, key, depth + 1) for item in value]
        return value

    def _new_path(self, found: re.Match[str], in_shell: bool) -> str:
        root = self._root
        is_quoted = found.string.endswith(("'", '"'), 0, found.start())
        if in_shell and not is_quoted:
            root = shlex.quote(root)
        return root + found[1].replace("\\", "/")


def _root_of(start: PurePath, project_name: str) -> PurePath:
    """A session may have begun below the top of its checkout, which only the folders' names can tell."""
    for folder in (start, *start.parents):
        if folder.name == project_name or folder.parent.name in ("worktrees", ".worktrees"):
            return folder
    return start
