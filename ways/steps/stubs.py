"""Which macros have a stub in the host's `/` menu.

A stub only makes the name known; the hook does the work. The folder serves every project, so it keeps
the names of each trusted project that has been seen, and sessions side by side do not undo one another.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from ways.base import files, places, screen
from ways.base.project import Project
from ways.hosts import registry
from ways.steps import allowed
from ways.steps.library import Definition, Library
from ways.steps.model import NAME
from ways.trust import gate

_MENU = registry.DEFAULT.menu
Stubs = dict[str, str]  # each one's text, by name


def _memory() -> Path:
    return places.state() / "project-stubs.json"


def sync(project: Project) -> None:
    if not _MENU.is_installed():
        return
    shared, by_folder = _shared(), _by_folder(project)
    with files.locked(_MENU.folder()):
        wanted: Stubs = {}
        for stubs in (*_remember(by_folder).values(), shared, *reversed(by_folder.values())):
            wanted |= stubs
        _MENU.set_stubs({name: text for name, text in wanted.items() if not _MENU.is_users_own(name, None)})


def _shared() -> Stubs:
    """The person's own global list decides; a narrower one or a project's would hide names elsewhere."""
    library = Library(Project(places.personal()), workspace_macros=False)
    enabled = allowed.deciding(library, allowed.Caller(scope=None))
    if enabled.origin == allowed.VARIABLE:
        enabled = allowed.Allowed()
    return _stubs([entry for entry in library.entries() if enabled.allows(entry.macro.name)])


def _by_folder(project: Project) -> dict[str, Stubs]:
    usable = []
    if any(map(gate.is_trusted, project.folders)):  # a stranger's files are not worth parsing
        usable = [entry for entry in Library(project).entries() if not entry.is_ignored]
    found = {}
    for folder in project.folders:
        own = [entry for entry in usable if entry.layer and entry.layer.folder == folder]
        found[os.path.realpath(folder)] = _stubs(own)
    return found


def _stubs(entries: list[Definition]) -> Stubs:
    """A macro that is invalid or not trusted keeps its stub: calling it tells the person what is wrong."""
    stubs: Stubs = {}
    for entry in entries:
        macro = entry.macro
        if macro.name not in _MENU.BUILT_IN and re.fullmatch(NAME, macro.name):
            about, hint = screen.lines(macro.description), screen.line(macro.hint)
            stubs.setdefault(macro.name, _MENU.stub_text(macro.name, about, hint))
    return stubs


def _remember(current: dict[str, Stubs]) -> dict[str, Stubs]:
    before: dict[str, Stubs] = {}
    with suppress(OSError, ValueError, TypeError):
        stored = dict(json.loads(_memory().read_bytes()))
        before = {folder: dict(stubs) for folder, stubs in stored.items()}
    after = {}
    for folder, stubs in (before | current).items():
        if stubs and os.path.isdir(places.project_macros(Path(folder))) and gate.is_trusted(Path(folder)):
            after[folder] = stubs
    if after != before:
        files.write(_memory(), json.dumps(after), 0o600)
    return after


def remove() -> None:
    _MENU.remove_stubs()
    _memory().unlink(missing_ok=True)
