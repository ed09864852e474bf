"""`files:`, `globs:`, `reads:` and `content:` on a file that is read or written."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from unicodedata import normalize

from ways.base.file_use import FileUse
from ways.base.project import Project
from ways.catalog.regex import Text
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.matching.file_names import FileNames
from ways.matching.index import Index
from ways.matching.match import FRAGMENT, Match, hit


def find(index: Index, project: Project, files: Iterable[FileUse]) -> list[Match]:
    """A nested folder's way knows a file by its path from there, and any other by its path from the root."""
    found = []
    for file in files:
        for under in index.folders:
            for match in _find(index, file, FileNames(file.path, project, under)):
                if match.way.layer.under == under:
                    found.append(replace(match, files=(file,), only_reads=not file.writes))
    return found


def _find(index: Index, file: FileUse, names: FileNames) -> list[Match]:
    key = Trigger.FILES if file.writes else Trigger.READS
    paths = _forms(names.in_project or file.path) | _forms(file.path)
    found = [match for path in paths for match in index.hits(key, path)]
    if index.uses("globs"):
        found += _glob_hits(index, names)

    placed = {match.way for match in found}
    written = [
        match
        for match in index.hits(Trigger.CONTENT, file.content)
        if match.way in placed
        or not (match.way.triggers.globs.rules or "files" in match.way.triggers.regexes)
    ]
    return written + [
        match
        for match in found
        if match.trigger == Trigger.READS or "content" not in match.way.triggers.regexes
    ]


def _forms(path: str) -> set[str]:
    """An accent is one character or two, and a way may spell it otherwise than the disk does."""
    return {path, normalize("NFC", path), normalize("NFD", path)}


def _glob_hits(index: Index, names: FileNames) -> list[Match]:
    texts = {form: Text.of(form) for path in names.all() for form in _forms(path)}

    def known_as(way: Way, glob: str) -> list[Text]:
        paths = names.for_glob(glob, of_project=way.layer.name == "project")
        return [texts[form] for path in paths for form in _forms(path)]

    found = []
    for way in {way for text in texts.values() for way, _ in index.candidates("globs", text)}:
        if glob := way.triggers.globs.match_any(partial(known_as, way)):
            found.append(_glob_hit(way, glob))
    return found


def _glob_hit(way: Way, glob: str) -> Match:
    """Only a glob's literal text makes it specific, so `*.rs` ranks above `**/*`."""
    return replace(
        hit(way, Trigger.GLOBS, glob, glob.replace("*", "").replace("/", "")), fragment=glob[:FRAGMENT]
    )
