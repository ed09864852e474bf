"""Which macros exist, which of them a name means, and whether the gate lets it run."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from ways.base import files, layer, macro_files, places
from ways.base.errors import WaysError
from ways.base.layer import Layer, LayerName
from ways.base.project import Project
from ways.steps import readers, values
from ways.steps.model import NAME, Fault, Macro, walk
from ways.trust import gate, pins


class Definition(NamedTuple):
    macro: Macro
    layer: Layer | None  # None for a file that was named by its path

    @property
    def source(self) -> LayerName | Literal["file"]:
        return self.layer.name if self.layer else "file"

    @property
    def is_ignored(self) -> bool:
        """An untrusted project's macro shadows no other."""
        return self.layer is not None and self.layer.confined_to is not None


class Library:
    """The macros that one project sees. Each file is read at most once."""

    def __init__(self, project: Project, workspace_macros: bool = True) -> None:
        self.project = project
        folders = project.folders if workspace_macros else ()
        self._layers = [*map(gate.project_layer, folders), layer.personal(), layer.bundled()]
        self._texts: dict[Path, str | WaysError] = {}
        self._pins: dict[Path, pins.Comparison] = {}

    @cached_property
    def _files(self) -> list[tuple[Path, Layer]]:
        found = []
        for source in self._layers:
            root = source.path.with_name("macros")
            if os.path.isdir(root):
                found += [(path, source) for path in macro_files.under(root, source.confined_to)]
        return found

    def text(self, path: Path) -> str | WaysError:
        if path not in self._texts:
            try:
                self._texts[path] = files.read_text(path)
            except (OSError, WaysError) as error:
                self._texts[path] = WaysError(files.cause(error))
        return self._texts[path]

    def in_file(self, path: Path, source: Layer | None = None) -> list[Definition]:
        text = self.text(path)
        if isinstance(text, WaysError):
            macros = [readers.broken(Macro(path.stem, path), text)]
        else:
            macros = list(readers.read(text, path))
        if source:
            macros = list(map(_named, macros))
        return _without_twins([Definition(macro, source) for macro in macros])

    def entries(self, name: str = "") -> list[Definition]:
        """All of them, or those of one name; the nearest folder's first."""
        found = []
        for path, source in self._files:
            if not name or name == path.stem or name in str(self.text(path)):  # spares parsing the others
                found += [entry for entry in self.in_file(path, source) if name in ("", entry.macro.name)]
        return _without_twins(found)

    def find(self, name: str) -> Definition | None:
        """An untrusted project's macro is found only if no other has its name."""
        if not name:
            return None
        return min(self.entries(name), key=lambda entry: entry.is_ignored, default=None)

    def get(self, name: str) -> Definition:
        if entry := self.find(name):
            return entry
        macros = [each.macro for each in self.entries()]
        for macro in macros:  # a file that is not valid YAML is known only by its own name
            if macro.problem and re.search(rf"name: *.?{re.escape(name)}\b", str(self.text(macro.path))):
                raise Fault(macro.problem)
        raise WaysError(values.unknown("macro", name, sorted({macro.name for macro in macros})))

    def from_file(self, path: Path, name: str = "") -> Definition:
        """The named macro of a file; else the one named after it, or the only one that no other uses."""
        entries = self.in_file(path)
        named = {entry.macro.name: entry for entry in entries}
        if chosen := named.get(name) or named.get(path.stem):
            return chosen
        used = {step.target for entry in entries for step in walk(entry.macro.steps) if step.kind == "use"}
        outermost = [entry for key, entry in named.items() if key not in used or len(named) == 1]
        if len(outermost) != 1:
            raise WaysError(f"{places.pretty(path)} holds several macros; name one of {', '.join(named)}")
        return outermost[0]

    def refusal(self, entry: Definition) -> str:
        """Why the gate stops this macro; empty if it does not."""
        path, source = entry.macro.path, entry.layer
        if source is None:
            if not _owner(path):
                path = Path(os.path.realpath(path))
            owner = _owner(path)
            if not owner:
                return ""  # the person named a file that is no project's
            source = self._pack_at(owner) or gate.project_layer(owner)
        compared = None
        if source.folder and not source.pack:
            if source.folder not in self._pins:
                self._pins[source.folder] = gate.comparison(source.folder)
            compared = self._pins[source.folder]
        refused = gate.refusal(path, source, compared)
        return refused.notice if refused else ""

    def _pack_at(self, folder: Path) -> Layer | None:
        """The trusted pack that has this folder of the store."""
        if folder.parent != places.pack_store():
            return None
        from ways.catalog import layers  # slow to import, and few macros are a pack's

        found = [pack.layer for pack in layers.load(self.project).config.packs if pack.entry == folder]
        return next(filter(gate.pack_comparison, found), None)


def check_name(name: str) -> None:
    if name in ("enable", "disable"):
        raise WaysError(f'the name "{name}" is reserved for `.macro {name}`; choose another')
    if not re.fullmatch(NAME, name):
        raise WaysError(f"{values.shown(name)} cannot be a name; use up to 64 letters, digits, - and _")


def _named(macro: Macro) -> Macro:
    try:
        check_name(macro.name)
    except WaysError as error:
        return readers.broken(macro, error)
    return macro


def _owner(path: Path) -> Path | None:
    """The project whose ways or macros a file is among."""
    for folder in path.parents:
        if folder.name in ("macros", "ways") and folder.parent.name == ".claude":
            return folder.parent.parent
    return None


def _without_twins(entries: list[Definition]) -> list[Definition]:
    """Two macros of one name in one layer are both invalid, since neither is the obvious one."""
    groups: dict[tuple[str, Layer | None], list[Macro]] = {}
    for entry in entries:
        groups.setdefault((entry.macro.name, entry.layer), []).append(entry.macro)
    marked = []
    for entry in entries:
        macro = entry.macro
        twin = next((other for other in groups[macro.name, entry.layer] if other is not macro), None)
        if twin and not macro.problem:
            place = f"{places.pretty(twin.path)}:{twin.line}"
            message = f'duplicate name "{macro.name}", also at {place}; rename one'
            macro = macro._replace(problem=macro.at(0, message))
        marked.append(Definition(macro, entry.layer))
    return marked
