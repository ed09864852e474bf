"""Which macros exist, which of them a name means, and whether the gate lets it run."""

import json
import os
import re
from functools import cache, cached_property
from pathlib import Path

from ways.base import files, layer, macro_files, places
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.project import Project
from ways.steps import readers, values
from ways.steps.model import NAME, Caller, Fault, Macro, walk
from ways.trust import gate

_ANYONE = Caller()
_NEW_MACRO = """\
name: NAME
description: Show the largest entries of a folder
params:
  folder: "."
  count: {type: integer, default: 5, min: 1}
preconditions:
  - file_exists: "{{folder}}"
steps:
  - id: sizes
    action: run_command
    params:
      command: du -sk -- {{folder}}/* | sort -rn | head -n {{count}}
agent_hints:
  danger_level: safe  # or moderate; a dangerous macro needs --yes
"""


class Library:
    """The macros that one caller sees in one project. Each file is read at most once."""

    def __init__(self, project: Project, caller: Caller = _ANYONE, workspace_macros: bool = True) -> None:
        self.project, self.caller = project, caller
        folders = project.folders if workspace_macros else ()
        self._layers = [*map(gate.project_layer, folders), layer.personal(), layer.bundled()]
        self._text = cache(_text_or_error)
        self._standing = cache(gate.Standing)

    @cached_property
    def _files(self) -> list[tuple[Path, Layer]]:
        found = []
        for source in self._layers:
            root = source.path.with_name("macros")
            if os.path.isdir(root):
                found += [(path, source) for path in macro_files.under(root, source.confined_to)]
        return found

    def in_file(self, path: Path, source: Layer | None = None) -> list[Macro]:
        text = self._text(path)
        if isinstance(text, WaysError):
            macros = [Macro(path.stem, path).broken(text)]
        else:
            macros = list(readers.read(text, path))
        if source:
            macros = [_in_layer(macro, source) for macro in macros]
        return _without_twins(macros)

    def macros(self, name: str = "") -> list[Macro]:
        """All of them, or those of one name; the nearest folder's first."""
        found = []
        for path, source in self._files:
            if not name or name == path.stem or name in str(self._text(path)):  # spares parsing the others
                found += [macro for macro in self.in_file(path, source) if name in ("", macro.name)]
        return _without_twins(found)

    def find(self, name: str) -> Macro | None:
        """An untrusted project's macro is found only if no other has its name."""
        if not name:
            return None
        return min(self.macros(name), key=lambda macro: macro.is_ignored, default=None)

    def get(self, name: str) -> Macro:
        if found := self.find(name):
            return found
        macros = self.macros()
        for macro in macros:  # a file that is not valid YAML is known only by its own name
            if macro.problem and re.search(rf"name: *.?{re.escape(name)}\b", str(self._text(macro.path))):
                raise Fault(macro.problem)
        raise WaysError(values.unknown("macro", name, sorted({macro.name for macro in macros})))

    def from_file(self, path: Path, name: str = "") -> Macro:
        """The named macro of a file; else the one named after it, or the only one that no other uses."""
        macros = self.in_file(path)
        named = {macro.name: macro for macro in macros}
        if chosen := named.get(name) or named.get(path.stem):
            return chosen
        used = {step.target for macro in macros for step in walk(macro.steps) if step.kind == "use"}
        outermost = [macro for key, macro in named.items() if key not in used or len(named) == 1]
        if len(outermost) != 1:
            raise WaysError(f"{places.pretty(path)} holds several macros; name one of {', '.join(named)}")
        return outermost[0]

    def define(self, name: str, target: Path | None, *, in_project: bool, dry: bool) -> Path:
        """Write a starter macro, at `target` or else among the personal or the project's macros."""
        _check_name(name)
        owner = self.project.nearest if in_project else None
        folder = places.project_macros(owner) if owner else places.personal() / "macros"
        path = target or folder / f"{name}.yaml"
        if path.is_dir():
            path /= f"{name}.yaml"
        rivals = [path]
        for macro in self.macros(name):
            if not target and macro.layer and macro.source != "bundled" and macro.layer.folder == owner:
                rivals.append(macro.path)
        if taken := next(filter(os.path.lexists, rivals), None):
            raise WaysError(f"{places.pretty(taken)} already exists; edit it, or choose another name")
        if not dry:
            files.write(path, _NEW_MACRO.replace("NAME", name if name[0].isalpha() else json.dumps(name)))
        return path

    def refusal(self, macro: Macro) -> str:
        """Why the gate stops this macro; empty if it does not."""
        path, source = macro.path, macro.layer
        if source is None:
            if not _owner(path):
                path = Path(os.path.realpath(path))
            owner = _owner(path)
            if not owner:
                return ""  # the person named a file that is no project's
            source = self._pack_at(owner) or gate.project_layer(owner)
        refused = self._standing(source).refusal(path)
        return refused.notice if refused else ""

    def _pack_at(self, folder: Path) -> Layer | None:
        """The trusted pack that has this folder of the store."""
        if folder.parent != places.pack_store():
            return None
        from ways.catalog import layers  # slow to import, and few macros are a pack's

        found = [pack.layer for pack in layers.load(self.project).config.packs if pack.entry == folder]
        return next((pack for pack in found if self._standing(pack).pins), None)


def _text_or_error(path: Path) -> str | WaysError:
    try:
        return files.read_text(path)
    except (OSError, WaysError) as error:
        return WaysError(files.cause(error))


def _check_name(name: str) -> None:
    if name in ("enable", "disable"):
        raise WaysError(f'the name "{name}" is reserved for `.macro {name}`; choose another')
    if not re.fullmatch(NAME, name):
        raise WaysError(f"{values.shown(name)} cannot be a name; use up to 64 letters, digits, - and _")


def _in_layer(macro: Macro, source: Layer) -> Macro:
    macro = macro._replace(layer=source)
    try:
        _check_name(macro.name)
    except WaysError as error:
        return macro.broken(error)
    return macro


def _owner(path: Path) -> Path | None:
    """The project whose ways or macros a file is among."""
    for folder in path.parents:
        if folder.name in ("macros", "ways") and folder.parent.name == ".claude":
            return folder.parent.parent
    return None


def _without_twins(macros: list[Macro]) -> list[Macro]:
    """Two macros of one name in one layer are both invalid, since neither is the obvious one."""
    groups: dict[tuple[str, Layer | None], list[Macro]] = {}
    for macro in macros:
        groups.setdefault((macro.name, macro.layer), []).append(macro)
    marked = []
    for macro in macros:
        twin = next((other for other in groups[macro.name, macro.layer] if other is not macro), None)
        if twin and not macro.problem:
            place = f"{places.pretty(twin.path)}:{twin.line}"
            message = f'duplicate name "{macro.name}", also at {place}; rename one'
            macro = macro._replace(problem=macro.at(0, message))
        marked.append(macro)
    return marked
