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
from ways.hosts.macros import menu
from ways.steps import allowed
from ways.steps.library import Library
from ways.steps.model import NAME, Caller, Macro
from ways.trust import gate

Stubs = dict[str, str]  # each one's text, by name


def _memory() -> Path:
    return places.state() / "project-stubs.json"


def sync(project: Project) -> None:
    if not menu.is_installed():
        return
    shared, by_folder = _shared(), _by_folder(project)
    with files.locked(menu.folder()):
        wanted: Stubs = {}
        for stubs in (*_remember(by_folder).values(), shared, *reversed(by_folder.values())):
            wanted |= stubs
        menu.set_stubs({name: text for name, text in wanted.items() if not menu.is_users_own(name, None)})


def _shared() -> Stubs:
    """The person's own global list decides; a narrower one or a project's would hide names elsewhere."""
    library = Library(Project(places.personal()), Caller(scope=None), workspace_macros=False)
    enabled = allowed.deciding(library)
    if enabled.origin == allowed.VARIABLE:
        enabled = allowed.Allowed()
    return _stubs([macro for macro in library.macros() if enabled.allows(macro.name)])


def _by_folder(project: Project) -> dict[str, Stubs]:
    usable = []
    if any(map(gate.is_trusted, project.folders)):  # a stranger's files are not worth parsing
        usable = [macro for macro in Library(project).macros() if not macro.is_ignored]
    found = {}
    for folder in project.folders:
        own = [macro for macro in usable if macro.layer and macro.layer.folder == folder]
        found[os.path.realpath(folder)] = _stubs(own)
    return found


def _stubs(macros: list[Macro]) -> Stubs:
    """A macro that is invalid or not trusted keeps its stub: calling it tells the person what is wrong."""
    stubs: Stubs = {}
    for macro in macros:
        if macro.name not in menu.BUILT_IN and re.fullmatch(NAME, macro.name):
            about, hint = screen.lines(macro.description), screen.line(macro.usage.partition(" ")[2])
            stubs.setdefault(macro.name, menu.stub_text(macro.name, about, hint))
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
    menu.remove_stubs()
    _memory().unlink(missing_ok=True)
