"""The file of trusted folders, which people also edit by hand."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ways.base import files, places
from ways.base.paths import real_path

# A comment to other readers of the list. It outlasts the pins, so that losing them stops every script.
_PINNED = "# pinned: "


def is_listed(project: Path) -> bool:
    return _any_names(_lines(), project)


def is_marked(project: Path) -> bool:
    return _any_names(_marks(_lines()), project)


def unmarked() -> set[str]:
    """The real paths of the folders that are listed without a mark."""
    lines = _lines()
    listed = {real_path(path) for path in _paths(lines)}
    return listed - {real_path(path) for path in _paths(_marks(lines))}


def _lines() -> list[str]:
    return files.text_or_empty(places.trust_list()).split("\n")


def _marks(lines: list[str]) -> list[str]:
    return [line.removeprefix(_PINNED) for line in lines if line.startswith(_PINNED)]


def _paths(lines: list[str]) -> Iterator[str]:
    for written in lines:
        line = written.strip()
        if not line or line.startswith("#"):
            continue
        # A folder's name may itself hold " #", and then the part before it must not become trusted.
        if "#" in line and not os.path.isdir(os.path.expanduser(line)):
            line = re.split(r"\s+#", line, maxsplit=1)[0]
        if len(line) > 1 and line[0] == line[-1] and line[0] in "\"'":
            line = line[1:-1]
        path = os.path.expanduser(line)
        if os.path.isabs(path) and "\0" not in path:
            yield path


def _any_names(lines: list[str], project: Path) -> bool:
    wanted = _inode(str(project))
    for path in _paths(lines):
        found = _inode(path)
        if wanted and found and found != wanted:  # a tenth of the cost of resolving both
            continue
        if real_path(path) == real_path(project):
            return True
    return False


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except OSError:
        return None


def edit(project: Path, listed: bool, pinned: bool) -> None:
    path = places.trust_list()
    path.parent.mkdir(parents=True, exist_ok=True)
    real = os.fsencode(real_path(project))
    with files.locked(path):
        lines = _lines_to_keep(path, project, listed)
        added = []
        if listed and not is_listed(project):
            added.append(real + b"\n")
        if pinned:
            added.append(_PINNED.encode() + real + b"\n")
        if added and lines and not lines[-1].endswith(b"\n"):
            lines.append(b"\n")
        files.write(path, b"".join(lines + added), 0o600)


def _lines_to_keep(path: Path, project: Path, listed: bool) -> list[bytes]:
    """The list as saved, without the project's mark, and without the project unless it stays listed."""
    if not path.exists():
        return []
    kept = []
    for line in path.read_bytes().splitlines(keepends=True):
        text = line.decode("utf-8-sig", "replace")
        if _any_names(_marks([text]), project):
            continue
        if listed or not _any_names([text], project):
            kept.append(line)
    return kept
