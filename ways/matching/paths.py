"""`files:`, `globs:`, `reads:` and `content:` on a file that is read or written."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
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
            root = project.checked_out(under)
            in_project = _under((root, project.root / under), file.path)
            for match in _find(index, file, root, in_project):
                if match.way.layer.under == under:
                    found.append(replace(match, files=(file,), only_reads=not file.writes))
    return found


def _find(index: Index, file: FileUse, root: Path, in_project: str | None) -> list[Match]:
    key = Trigger.FILES if file.writes else Trigger.READS
    by_path = [match for path in _forms(in_project, file.path) for match in index.hits(key, path)]
    if index.uses("globs"):
        by_path += _glob_hits(index, file.path, root, in_project)

    placed = {match.way for match in by_path}
    matches = []
    for match in index.hits(Trigger.CONTENT, file.content):
        triggers = match.way.triggers
        if match.way in placed or not (triggers.globs.rules or "files" in triggers.regexes):
            matches.append(match)
    for match in by_path:
        if match.trigger == Trigger.READS or "content" not in match.way.triggers.regexes:
            matches.append(match)
    return matches


def _forms(*paths: str | None) -> set[str]:
    """An accent is one character or two, and a way may spell it otherwise than the disk does."""
    return {form for path in paths if path for form in (path, normalize("NFC", path), normalize("NFD", path))}


def _texts(*paths: str | None) -> list[Text]:
    return list(map(Text.of, _forms(*paths)))


def _glob_hits(index: Index, file: str, root: Path, in_project: str | None) -> list[Match]:
    """A glob may call a file by its path in the project, from /, under ~ or in an added folder."""
    local = _texts(in_project)
    absolute = _texts(file.lstrip("/"))
    from_home = _texts(_from_home(file, follows_links=not in_project))
    added = [] if in_project else _texts(*_in_added_folder(file, root))

    def known_as(way: Way, glob: str) -> list[Text]:
        glob = glob.removeprefix("!")
        if glob.startswith("~/"):
            return from_home
        if in_project:
            return local + absolute if _is_absolute(glob, root) else local
        is_for_the_project = way.layer.name == "project" or glob.startswith(("/", "./"))
        return absolute if is_for_the_project else absolute + added

    found = []
    names = local + absolute + from_home + added
    for way in {way for name in names for way, _ in index.candidates("globs", name)}:
        if glob := way.triggers.globs.match_any(partial(known_as, way)):
            # Only a glob's literal text makes it specific, so `*.rs` ranks above `**/*`.
            literal = glob.replace("*", "").replace("/", "")
            found.append(replace(hit(way, Trigger.GLOBS, glob, literal), fragment=glob[:FRAGMENT]))
    return found


def _from_home(file: str, follows_links: bool) -> str | None:
    home = os.path.expanduser("~").rstrip("/") + "/"
    relative = _under((Path(home),), file) if follows_links or file.startswith(home) else None
    return relative and f"~/{relative}"


def _in_added_folder(file: str, root: Path) -> Iterator[str]:
    """The file's path from each folder that could have been added to the session.

    No event says which were, so this climbs to the file's checkout or to a folder around the project.
    """
    path = Path(file)
    for folder in path.parents[:_MAX_CLIMB]:
        yield str(path.relative_to(folder))
        if root.is_relative_to(folder) or os.path.exists(folder / ".git"):
            break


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
