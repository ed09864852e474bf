"""Digests of a project's way and macro folders, as they were when the person trusted them."""

import hashlib
import json
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ways import files, places
from ways.errors import WaysError

FORMAT = 1
MAX_FILES = 50_000
_ENTRY_POINTS = ("macro.sh", "macro.yaml", "postcheck.sh")


def _pin_file(project: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.realpath(project))).hexdigest()
    return places.state() / "trust" / f"{name}.json"


def is_pinned(project: Path) -> bool:
    return os.path.lexists(_pin_file(project))


def save(project: Path) -> None:
    digests = {name: _digest(project / name) for name in contents(project)}
    record = {"format": FORMAT, "project": os.path.realpath(project), "files": digests}
    files.write(_pin_file(project), json.dumps(record, indent=1), 0o600)


def forget(project: Path) -> None:
    _pin_file(project).unlink(missing_ok=True)


def is_entry_point(name: str) -> bool:
    """Whether we would run this file ourselves, as opposed to a script running it."""
    if name.startswith(".claude/macros/"):
        return name.endswith((".yaml", ".yml"))
    base = os.path.basename(name)
    return any(base == script or base.endswith(f".{script}") for script in _ENTRY_POINTS)


def contents(project: Path) -> Iterator[str]:
    """Every file under the two folders, through links, relative to the project."""
    count = 0
    pending = [(folder, frozenset[str]()) for folder in (".claude/macros", ".claude/ways")]
    while pending:
        name, above = pending.pop()
        path = os.path.join(project, name)
        if (count := count + 1) > MAX_FILES:
            raise WaysError(f"more than {MAX_FILES:,} files under {project}/.claude to pin; use --no-pin")
        if not os.path.isdir(path):
            if os.path.lexists(path) and os.path.basename(name) != ".DS_Store":
                yield name
        elif (real := os.path.realpath(path)) not in above:
            pending += [
                (f"{name}/{child}", above | {real}) for child in sorted(os.listdir(path), reverse=True)
            ]


class Comparison:
    """A project's files against its pins, looked at once however many scripts are asked about."""

    def __init__(self, project: Path) -> None:
        self._project = project

    @cached_property
    def _pinned(self) -> dict[str, str]:
        return dict(json.loads(_pin_file(self._project).read_bytes())["files"])

    @cached_property
    def _found(self) -> tuple[set[str], list[str]]:
        """The folders that hold scripts, and the files that differ. Text is left to be asked about."""
        names = {*self._pinned, *contents(self._project)}
        folders = {os.path.dirname(name) for name in names if is_entry_point(name)}
        return folders, sorted(name for name in names if name.lower().endswith(".md") or self._differs(name))

    def _differs(self, name: str) -> bool:
        return self._pinned.get(name) != _digest(self._project / name)

    def changed_for(self, script: Path) -> str | None:
        """A file that bears on this script and differs from its pin; None too if nothing is pinned."""
        if not is_pinned(self._project):
            return None
        name = os.path.relpath(script, self._project)
        try:
            folders, suspects = self._found
            source = files.read_text(script)
        except (OSError, ValueError, KeyError, TypeError, WaysError):
            return "its record of digests (or a file that cannot be read)"
        reaches_out = ".." in source or ".claude" in source
        bearing = (other for other in (name, *suspects) if _bears_on(other, name, folders, reaches_out))
        return next(filter(self._differs, bearing), None)


def _bears_on(other: str, script: str, way_folders: set[str], reaches_out: bool) -> bool:
    """Everything does, except the text of other ways and, as a rule, their own scripts and helpers."""
    folder, base = os.path.split(script)
    other_folder, other_base = os.path.split(other)
    if other_base.lower().endswith(".md"):
        flat_name = base.rsplit(".", 2)[0] if base not in _ENTRY_POINTS else None
        return other_folder == folder and flat_name in (None, other_base[:-3])
    if other == script or reaches_out:
        return True
    if is_entry_point(other):
        return other_folder == folder and base in _ENTRY_POINTS
    owners = [owner for owner in way_folders if other.startswith(f"{owner}/")]
    return not owners or other.startswith(f"{folder}/") or script.startswith(f"{max(owners, key=len)}/")


def _digest(path: Path) -> str:
    try:
        if not path.is_file():
            return "not a file"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"
