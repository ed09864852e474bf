"""One root folder to its ways: the layouts, and the one place where an id is made."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ways.base import files, places, screen, tree
from ways.base.layer import Layer
from ways.base.problem import Problem
from ways.base.watch import UNSETTLED, Stamp, Watch
from ways.catalog import confinement, parse
from ways.catalog.parse import Source
from ways.catalog.way import CORE_ID, Check, Way
from ways.trust import pins

MAX_WAYS = 10_000
MAX_ENTRIES = 100_000
_LAYERS_WITH_A_CORE = ("shipped", "bundled")


@dataclass(frozen=True, eq=False)
class Scan:
    ways: dict[str, Way]  # checks and the core too
    problems: tuple[Problem, ...]  # of the folder; each way carries its own
    watch: Watch
    loaded: dict[Source, tuple[Stamp, Way | None]]  # every candidate file; None has no frontmatter


def sources_if_trusted(layer: Layer) -> list[Source]:
    """With those behind links that wait for trust."""
    return _LayerSearch(layer).sources(gated=False)


def scan(layer: Layer, earlier: Scan | None = None) -> Scan:
    """It parses only the files that have changed since `earlier`."""
    search = _LayerSearch(layer)
    sources, problems = search.sources(), search.problems
    if sum(source.name != CORE_ID for source in sources) > MAX_WAYS:
        message = f"more than {MAX_WAYS:,} markdown files, so none was loaded; move the rest out"
        return Scan({}, (Problem(layer.path, 1, message),), search.watch, {})
    ways: dict[str, Way] = {}
    loaded = {}
    for source in sources:
        stamp = search.watch.add(source.path)
        way = _current(source, stamp, earlier)
        loaded[source] = stamp, way
        if way and ways.setdefault(way.id, way) is not way:
            message = f'the id "{way.id}" is taken by {ways[way.id].path}; rename or remove one of them'
            problems.append(Problem(way.path, 1, message))
    return Scan(ways, tuple(problems), search.watch, loaded)


def _current(source: Source, stamp: Stamp, earlier: Scan | None) -> Way | None:
    if earlier and source in earlier.loaded and stamp != UNSETTLED:
        earlier_stamp, way = earlier.loaded[source]
        if earlier_stamp == stamp:
            return way
    way = parse.load(source)
    if way is None and source.name == CORE_ID:  # the core needs no frontmatter
        return parse.parse("---\n---\n" + files.read_text(source.path), source)
    return way


class _LayerSearch:
    """One walk of a layer, with the paths that it rests on and what it had to skip."""

    def __init__(self, layer: Layer) -> None:
        self.layer = layer
        self.watch = Watch()
        self.problems: list[Problem] = []

    def sources(self, gated: bool = True) -> list[Source]:
        candidates = []
        by_path = {}
        for folder in self._folders():
            siblings = {child.name for child in (*folder.files, *folder.folders)}
            for child in folder.files:
                source = source_of(self.layer, child.path, folder.prefix, siblings)
                if source:
                    candidates.append((folder, child))
                    by_path[child.path] = source
        refused = self._behind_untrusted_links(candidates) if gated else set()
        candidates = [(folder, child) for folder, child in candidates if child.path not in refused]
        return [by_path[child.path] for _, child in tree.each_once(candidates)]

    def _behind_untrusted_links(self, candidates: list[tuple[tree.Folder, tree.Child]]) -> set[str]:
        top = self.layer.top
        if not top:
            return set()
        own = os.path.join(os.path.realpath(top), os.path.relpath(self.layer.path, top), "")
        linked = [child.path for folder, child in candidates if not folder.real_path(child).startswith(own)]
        reads = list(filter(None, (confinement.of_link(self.layer, Path(path)) for path in linked)))
        if not reads:
            return set()
        deciding = confinement.deciding_files(reads[0].top, (read.real for read in reads))
        for path in (str(places.trust_list()), str(pins.folder()), *deciding):
            self.watch.add(path)
        refusals = confinement.Gate(denying=lambda path: "").refusals(reads)
        causes = {read.asker: cause for read, cause in refusals.items()}
        self.problems += [link_problem(link, cause) for link, cause in causes.items()]
        return {str(read.path) for read in refusals}

    def _folders(self) -> Iterator[tree.Folder]:
        root = self.layer.path
        if self.watch.add(root) is None:
            return
        try:
            for folder in tree.visible(root, MAX_ENTRIES, self._follows):
                if folder.error:
                    self.problems.append(Problem(Path(folder.path), 1, files.cause(folder.error)))
                for child in folder.folders:
                    self.watch.add(child.path)
                yield folder
        except tree.TooLarge:
            self.problems.append(Problem(root, 1, f"over {MAX_ENTRIES:,} files; the rest were not read"))

    def _follows(self, link: str) -> bool:
        if tree.leaves(link, self.layer.confined_to):
            message = "this link leaves an untrusted project, so it is ignored; `ways trust` allows it"
            self.problems.append(Problem(Path(link), 1, message))
            return False
        self.watch.add(link)
        return True


def link_problem(link: Path, cause: str) -> Problem:
    return Problem(link, 1, f"the way that this link leads to is left out: {cause}")


def source_of(layer: Layer, file: str, prefix: str, siblings: set[str]) -> Source | None:
    """What a file would be, going by its name and place. `prefix` is its folder under the layer."""
    if not tree.has_suffix(file, ".md"):
        return None
    path = Path(file)
    name = path.name[: -len(".md")]
    is_check = tree.has_suffix(name, ".check")
    if is_check:
        name = name[: -len(".check")]

    folder = prefix.removesuffix("/")
    folder_name = folder.rpartition("/")[2]
    if folder and name.lower() in ("way", folder_name.lower()):
        way_id = _as_id(folder)
        script_prefixes = ["", f"{name}."]
    elif name.lower() == "core":
        if folder or is_check or layer.name not in _LAYERS_WITH_A_CORE:
            return None
        way_id = CORE_ID
        script_prefixes = ["", f"{name}."]
    else:
        way_id = _as_id(prefix + name)
        script_prefixes = [f"{name}."]

    if is_check:
        return Source(way_id, layer, path, kind=Check)

    def beside(*scripts: str) -> Path | None:
        for start in script_prefixes:
            for script in scripts:
                if start + script in siblings:
                    return path.with_name(start + script)
        return None

    macro, precheck = beside("macro.sh", "macro.yaml"), beside("precheck.sh", "precheck.py")
    return Source(way_id, layer, path, macro, beside("postcheck.sh"), precheck)


def _as_id(name: str) -> str:
    """An id stands in a title and on the screen, where it must not start another line or title."""
    text = screen.line(name.encode(errors="replace").decode())
    return re.sub(r"\[(?=(way|check|finding):)", "(", text)
