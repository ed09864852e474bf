"""Which macros exist, which of them a name means, and whether the gate lets it run."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ways.base import files, macro_files, places
from ways.base.errors import WaysError
from ways.steps import readers, values
from ways.steps.model import NAME, Macro, walk

if TYPE_CHECKING:
    from ways.base.pins import Comparison


class Entry(NamedTuple):
    macro: Macro
    source: str  # "project", "personal", "bundled", or "file" for one named by its path


class Library:
    """The three layers as seen from one project. Each file is read at most once."""

    def __init__(self, project: Path, workspace_macros: bool = True) -> None:
        self.project = project
        self._roots = {"personal": places.personal() / "macros", "bundled": places.bundled() / "macros"}
        if workspace_macros:
            self._roots = {"project": places.project_macros(project), **self._roots}
        self._texts: dict[Path, str | WaysError] = {}
        self._pins: dict[Path, Comparison] = {}

    @cached_property
    def trusted(self) -> bool:
        from ways.base import trust

        return trust.is_listed(self.project)

    @cached_property
    def _files(self) -> list[tuple[Path, str]]:
        return [
            (path, source)
            for source, root in self._roots.items()
            if os.path.isdir(root)
            for path in macro_files.under(
                root, self.project if source == "project" and not self.trusted else None
            )
        ]

    def text(self, path: Path) -> str | WaysError:
        if path not in self._texts:
            try:
                self._texts[path] = files.read_text(path)
            except (OSError, WaysError) as error:
                self._texts[path] = WaysError(files.cause(error))
        return self._texts[path]

    def in_file(self, path: Path, source: str) -> list[Entry]:
        text = self.text(path)
        found = (
            readers.read(text, path)
            if isinstance(text, str)
            else [readers.broken(Macro(path.stem, path), text)]
        )
        return _without_twins(
            [Entry(macro if source == "file" else _named(macro), source) for macro in found]
        )

    def entries(self, name: str = "") -> list[Entry]:
        """All of them, or those of one name; the project's first."""
        found = [
            entry
            for path, source in self._files
            if not name or name == path.stem or name in str(self.text(path))  # spares parsing the others
            for entry in self.in_file(path, source)
            if name in ("", entry.macro.name)
        ]
        return _without_twins(found)

    def is_ignored(self, entry: Entry) -> bool:
        return entry.source == "project" and not self.trusted

    def find(self, name: str) -> Entry | None:
        """An untrusted project's macro is found only if no other has its name."""
        return min(self.entries(name), key=self.is_ignored, default=None) if name else None

    def get(self, name: str) -> Entry:
        if entry := self.find(name):
            return entry
        everything = self.entries()
        for macro, _ in everything:  # a file that is not valid YAML is known only by its own name
            if macro.problem and re.search(rf"name: *.?{re.escape(name)}\b", str(self.text(macro.path))):
                raise WaysError(macro.problem)
        raise WaysError(values.unknown("macro", name, sorted({each.macro.name for each in everything})))

    def from_file(self, path: Path, name: str = "") -> Entry:
        """The named macro of a file; else the one named after it, or the only one that no other uses."""
        entries = self.in_file(path, "file")
        named = {entry.macro.name: entry for entry in entries}
        used = {step.target for entry in entries for step in walk(entry.macro.steps) if step.kind == "use"}
        outermost = [entry for key, entry in named.items() if key not in used or len(named) == 1]
        if (
            entry := named.get(name)
            or named.get(path.stem)
            or (outermost[0] if len(outermost) == 1 else None)
        ):
            return entry
        raise WaysError(f"{places.pretty(path)} holds several macros; name one of {', '.join(named)}")

    def refusal(self, entry: Entry) -> str:
        """Why the gate stops this macro; empty if it does not."""
        project = self.project if entry.source == "project" else None
        path = entry.macro.path
        if entry.source == "file":
            path = path if _owner(path) else Path(os.path.realpath(path))
            project = _owner(path)
        if not project:
            return ""
        from ways.base import pins, trust

        refused = trust.refusal(
            path, trust.project_layer(project), self._pins.setdefault(project, pins.Comparison(project))
        )
        return refused.notice if refused else ""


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
    folders = (up for up in path.parents if up.name in ("macros", "ways") and up.parent.name == ".claude")
    return next((folder.parent.parent for folder in folders), None)


def _without_twins(entries: list[Entry]) -> list[Entry]:
    """Two macros of one name in one layer are both invalid, since neither is the obvious one."""
    groups: dict[tuple[str, str], list[Macro]] = {}
    for macro, source in entries:
        groups.setdefault((macro.name, source), []).append(macro)
    marked = []
    for macro, source in entries:
        if not macro.problem and (
            twin := next((m for m in groups[macro.name, source] if m is not macro), None)
        ):
            message = (
                f'duplicate name "{macro.name}", also at {places.pretty(twin.path)}:{twin.line}; rename one'
            )
            macro = macro._replace(problem=macro.at(0, message))
        marked.append(Entry(macro, source))
    return marked
