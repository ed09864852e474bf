"""The file of trusted folders, which people also edit by hand."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ways.base import files, places
from ways.base.paths import real_path

# A comment to other readers of the list. It outlasts the pins, so that losing them stops every script.
_PINNED = "# pinned: "


def is_listed(project: Path) -> bool:
    return _names(project, _text())


def is_marked(project: Path) -> bool:
    return _names(project, _text(), _PINNED)


def unmarked() -> set[Path]:
    """The real paths of the folders that are listed without a mark."""
    text = _text()
    listed = {Path(real_path(path)) for path in _paths(text, "")}
    return listed - {Path(real_path(path)) for path in _paths(text, _PINNED)}


def _text() -> str:
    return files.text_or_empty(places.trust_list())


def _paths(text: str, mark: str) -> Iterator[str]:
    """On the lines that start with `mark`."""
    for written in text.split("\n"):
        line = written.removeprefix(mark).strip()
        if not written.startswith(mark) or line.startswith("#"):
            continue
        # A folder's name may itself hold " #", and then the part before it must not become trusted.
        if "#" in line and not os.path.isdir(os.path.expanduser(line)):
            line = re.split(r"\s+#", line, maxsplit=1)[0]
        if len(line) > 1 and line[0] == line[-1] and line[0] in "\"'":
            line = line[1:-1]
        path = os.path.expanduser(line)
        if os.path.isabs(path) and "\0" not in path:
            yield path


def _names(project: Path, text: str, mark: str = "") -> bool:
    for path in _paths(text, mark):
        with suppress(OSError):  # a folder that is gone can still be taken off the list
            if not os.path.samefile(path, project):  # a tenth of the cost of resolving both
                continue
        if real_path(path) == real_path(project):
            return True
    return False


def edit(project: Path, listed: bool, pinned: bool) -> None:
    path = places.trust_list()
    path.parent.mkdir(parents=True, exist_ok=True)
    real = os.fsencode(real_path(project))
    with files.locked(path):
        saved = path.read_bytes() if path.exists() else b""
        kept = []
        for line in saved.splitlines(keepends=True):
            text = line.decode("utf-8-sig", "replace")
            if not _names(project, text, _PINNED) and (listed or not _names(project, text)):
                kept.append(line)
        added = []
        if listed and not is_listed(project):
            added.append(real + b"\n")
        if pinned:
            added.append(_PINNED.encode() + real + b"\n")
        if added and kept and not kept[-1].endswith(b"\n"):
            kept.append(b"\n")
        files.write(path, b"".join(kept + added), 0o600)
