"""File triggers that match nothing in the project."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ways.authoring.lint.triggers import warning_in
from ways.base import tree
from ways.base.errors import WaysError
from ways.base.problem import Problem
from ways.catalog.regex import Regex, compile_globs, compile_regex, utf8
from ways.catalog.way import Way

_MAX_FILES = 200_000
_GAP = "\n/\n"  # stops `.` and `[^/]` alike, so that a match stays within one path

Listing = tuple[bytes, bytes]  # every path, relative and absolute


def check(way: Way, project_files: Callable[[], Listing | None]) -> Iterator[Problem]:
    """`project_files` is called only if there are file triggers."""
    has_trigger = way.triggers.globs.rules or way.triggers.regexes.keys() & {"files", "reads"}
    paths = project_files() if has_trigger else None
    if not paths:
        return
    relative, absolute = paths
    fault = "matches no file in this project yet; check the path"
    for key in ("files", "reads"):
        regexes = way.triggers.regexes.get(key, ())
        if _miss_all(regexes, relative) and _miss_all(regexes, absolute):
            written = ", ".join(regex.source for regex in regexes)
            yield warning_in(way, key, f'"{written[:80]}" {fault}')
    for source in way.triggers.globs.sources:
        # One choice in braces that matches is enough, as in `*.{yml,yaml}`.
        choices = [regex for regex, _ in compile_globs((source,)).rules]
        if not source.startswith("!") and not _may_be_elsewhere(source) and _miss_all(choices, relative):
            yield warning_in(way, "globs", f'"{source[:80]}" {fault}')


def _miss_all(regexes: Sequence[Regex], paths: bytes) -> bool:
    """One search of all the paths at once, where a search of each would take seconds in a large project."""
    with suppress(WaysError):
        for regex in regexes:
            pattern = regex.pattern if paths.isascii() else regex.loosened
            by_line = compile_regex("(?m)" + pattern.replace(r"\A", "^").replace(r"\z", "$"))
            if by_line.compiled.search(paths):
                return False
        return bool(regexes)
    return False


def _may_be_elsewhere(glob: str) -> bool:
    """Whether a glob starts at the home folder or at a folder in the file system's root."""
    top = re.match(r"/[^/]+/", glob)
    return glob.startswith("~/") or bool(top and os.path.isdir(top[0]))


def listing(project: Path) -> Listing | None:
    """The project's files; None if there are too many to tell."""
    paths: list[str] = []
    try:
        for folder in tree.walk(project, _MAX_FILES):
            paths += [folder.prefix + child.name for child in folder.files]
            for child in folder.folders:
                if child.name in tree.GENERATED:
                    paths.append(f"{folder.prefix}{child.name}/_")  # stands for whatever is in it
            folder.drop_generated()
            folder.drop_linked_folders()
    except tree.TooLarge:
        return None
    return utf8(_GAP.join(paths)), utf8(_GAP.join(f"{project}/{path}" for path in paths))
