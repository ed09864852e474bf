"""`files:`, `globs:`, `reads:` and `content:` on a file that is read or written."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from unicodedata import normalize

from ways.base.file_use import FileUse
from ways.base.paths import real_path
from ways.base.project import Project
from ways.catalog.regex import Text
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.matching.index import Index
from ways.matching.match import FRAGMENT, Match, hit

_MAX_CLIMB = 40  # folders


def find(index: Index, project: Project, files: Iterable[FileUse]) -> list[Match]:
    """A nested folder's way knows a file by its path from there, and any other by its path from the root."""
    found = []
    for file in files:
        for under in index.folders:
            for match in _find(index, file, FileNames(file.path, project, under)):
                if match.way.layer.under == under:
                    found.append(replace(match, files=(file,), only_reads=not file.writes))
    return found


def _find(index: Index, file: FileUse, names: "FileNames") -> list[Match]:
    key = Trigger.FILES if file.writes else Trigger.READS
    paths = _forms(names.in_project or file.path) | _forms(file.path)
    found = [match for path in paths for match in index.hits(key, path)]
    if index.uses("globs"):
        found += _glob_hits(index, names)

    placed = {match.way for match in found}
    matches = []
    for match in index.hits(Trigger.CONTENT, file.content):
        triggers = match.way.triggers
        if match.way in placed or not (triggers.globs.rules or "files" in triggers.regexes):
            matches.append(match)
    for match in found:
        if match.trigger == Trigger.READS or "content" not in match.way.triggers.regexes:
            matches.append(match)
    return matches


def _forms(path: str) -> set[str]:
    """An accent is one character or two, and a way may spell it otherwise than the disk does."""
    return {path, normalize("NFC", path), normalize("NFD", path)}


def _glob_hits(index: Index, names: "FileNames") -> list[Match]:
    texts = {form: Text.of(form) for path in names.all() for form in _forms(path)}

    def known_as(way: Way, glob: str) -> list[Text]:
        paths = names.for_glob(glob, of_project=way.layer.name == "project")
        return [texts[form] for path in paths for form in _forms(path)]

    found = []
    for way in {way for text in texts.values() for way, _ in index.candidates("globs", text)}:
        if glob := way.triggers.globs.match_any(partial(known_as, way)):
            # Only a glob's literal text makes it specific, so `*.rs` ranks above `**/*`.
            literal = glob.replace("*", "").replace("/", "")
            found.append(replace(hit(way, Trigger.GLOBS, glob, literal), fragment=glob[:FRAGMENT]))
    return found


class FileNames:
    """What a glob may call a file: its path in the project, under ~, from / or in an added folder."""

    def __init__(self, file: str, project: Project, under: str) -> None:
        """`under` is the nested folder that a way's paths start from, or empty for the root."""
        self._file = file
        self._root = project.checked_out(under)
        self.in_project = _under((self._root, project.root / under), file)
        self._from_root = file.lstrip("/")

    def all(self) -> set[str]:
        if self.in_project:
            return {self.in_project, self._from_root, *self._from_home}
        return {self._from_root, *self._from_home, *self._in_added_folder}

    def for_glob(self, glob: str, of_project: bool) -> list[str]:
        """`of_project` is whether the glob is the project's own, and so speaks of the project's folders."""
        glob = glob.removeprefix("!")
        if glob.startswith("~/"):
            return self._from_home
        if self.in_project and _is_absolute(glob, self._root):
            return [self.in_project, self._from_root]
        if self.in_project:
            return [self.in_project]
        if of_project or glob.startswith(("/", "./")):
            return [self._from_root]
        return [self._from_root, *self._in_added_folder]

    @cached_property
    def _from_home(self) -> list[str]:
        home = os.path.expanduser("~").rstrip("/") + "/"
        if self._file.startswith(home):
            return ["~/" + self._file.removeprefix(home)]
        relative = _under((Path(home),), self._file) if not self.in_project else None
        return [f"~/{relative}"] if relative else []

    @cached_property
    def _in_added_folder(self) -> list[str]:
        """The file's path from each folder that could have been added to the session.

        No event says which were, so this climbs to the file's checkout or to a folder around the project.
        """
        file = Path(self._file)
        names = []
        for folder in file.parents[:_MAX_CLIMB]:
            names.append(str(file.relative_to(folder)))
            if self._root.is_relative_to(folder) or os.path.exists(folder / ".git"):
                break
        return names


def _is_absolute(glob: str, project: Path) -> bool:
    """Whether a leading slash can mean the file system's root. `/app/**` prefers the project's own `app`."""
    if not glob.startswith("/"):
        return False
    first, _, rest = glob[1:].partition("/")
    return bool(rest) and os.path.isdir(f"/{first}") and not os.path.lexists(project / first)


def _under(roots: tuple[Path, ...], file: str) -> str | None:
    """A file's path under the first root that holds it. Either may be named through a link."""
    for resolve in (os.fspath, real_path):
        resolved = resolve(file)
        for root in roots:
            prefix = resolve(root).rstrip("/") + "/"
            if resolved.startswith(prefix):
                return resolved.removeprefix(prefix)
    return None
