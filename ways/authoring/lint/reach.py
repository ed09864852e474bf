"""File triggers that match nothing in the project."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from ways.authoring.lint import triggers
from ways.authoring.lint.finding import Finding, warning
from ways.base import tree
from ways.base.errors import WaysError
from ways.catalog.regex import Regex, compile_regex, utf8
from ways.catalog.way import Way

MAX_FILES = 200_000
_GAP = "\n/\n"  # stops `.` and `[^/]` alike, so that a match stays within one path

Listing = tuple[bytes, bytes]  # every path, relative and absolute


def check(way: Way, project_files: Callable[[], Listing | None]) -> Iterator[Finding]:
    """`project_files` is called only if the way has a file trigger."""
    regexes = {key: way.regexes.get(key, ()) for key in ("files", "reads")}
    regexes["globs"] = tuple(regex for regex, glob in way.globs.rules if not glob.startswith("!"))
    for key, options in regexes.items():
        if not options or (paths := project_files()) is None:
            continue
        if key == "globs" and any(map(_may_be_elsewhere, way.globs.sources)):
            continue
        texts = paths[:1] if key == "globs" else paths
        if not any(_may_match(regex, text) for regex in options for text in texts):
            shown = ", ".join(way.globs.sources if key == "globs" else [regex.source for regex in options])
            message = f'{key}: "{shown[:80]}" matches no file in this project yet; check the path'
            yield warning(way.path, triggers.line(way, key), message)


def _may_be_elsewhere(glob: str) -> bool:
    """Whether a glob starts at the home folder or at a folder in the file system's root."""
    top = re.match(r"/[^/]+/", glob)
    return glob.startswith("~/") or bool(top and os.path.isdir(top[0]))


def _may_match(regex: Regex, paths: bytes) -> bool:
    """One search of all the paths at once, where a search of each would take seconds in a large project."""
    with suppress(WaysError):
        pattern = regex.pattern if paths.isascii() else regex.loosened
        by_line = compile_regex("(?m)" + pattern.replace(r"\A", "^").replace(r"\z", "$"))
        return by_line.compiled.search(paths) is not None
    return True


def listing(project: Path) -> Listing | None:
    """The project's files; None if there are too many to tell."""
    paths: list[str] = []
    try:
        for folder in tree.walk(project, MAX_FILES):
            paths += [folder.prefix + child.name for child in folder.files]
            for child in folder.folders:
                if child.name in tree.GENERATED:
                    paths.append(f"{folder.prefix}{child.name}/_")  # stands for whatever is in it
            folder.drop_generated()
            folder.drop_linked_folders()
    except tree.TooLarge:
        return None
    return utf8(_GAP.join(paths)), utf8(_GAP.join(f"{project}/{path}" for path in paths))
