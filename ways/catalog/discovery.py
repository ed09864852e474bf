"""One root folder to its ways: the layouts, and the one place where an id is made."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ways.base import files
from ways.base.layer import Layer
from ways.base.watch import UNSETTLED, Stamp, Watch
from ways.catalog import parse
from ways.catalog.fields import Problem
from ways.catalog.parse import Source
from ways.catalog.way import CHECK_SUFFIX, CORE_ID, Way

MAX_WAYS = 10_000
MAX_ENTRIES = 100_000


@dataclass(frozen=True, eq=False)
class Scan:
    ways: dict[str, Way]  # checks and the core too
    problems: tuple[Problem, ...]  # of the folder; each way carries its own
    watch: Watch
    loaded: dict[Source, tuple[Stamp, Way | None]]  # every candidate file; None has no frontmatter


def scan(layer: Layer, earlier: Scan | None = None) -> Scan:
    """Read a layer, parsing only the files that changed since `earlier`."""
    watch = Watch()
    problems: list[Problem] = []
    sources = list(_walk(layer, watch, problems))
    if sum(source.id != CORE_ID for source in sources) > MAX_WAYS:
        message = f"more than {MAX_WAYS:,} markdown files, so none was loaded; move the rest out"
        return Scan({}, (Problem(layer.path, 1, message),), watch, {})
    ways: dict[str, Way] = {}
    loaded = {}
    for source in sources:
        stamp = watch.add(source.path)
        known = earlier.loaded.get(source) if earlier else None
        way = known[1] if known and known[0] == stamp != UNSETTLED else _load(source)
        loaded[source] = stamp, way
        if way and ways.setdefault(way.id, way) is not way:
            message = f'the id "{way.id}" is taken by {ways[way.id].path}; rename or remove one of them'
            problems.append(Problem(way.path, 1, message))
    return Scan(ways, tuple(problems), watch, loaded)


def _load(source: Source) -> Way | None:
    way = parse.load(source)
    if way is None and source.id == CORE_ID:
        return parse.parse("---\n---\n" + files.read_text(source.path), source)
    return way


def leaves(path: str | Path, project: Path | None) -> bool:
    """Whether a path's real place is outside a project to which it is confined."""
    return project is not None and not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(project))


def _walk(layer: Layer, watch: Watch, problems: list[Problem]) -> Iterator[Source]:
    """Real folders and files come before links, so that each counts once, under its real name."""

    def permitted(path: str | Path) -> bool:
        if outside := leaves(path, layer.confined_to):
            message = "this link leaves an untrusted project, so it is ignored; `ways trust` allows it"
            problems.append(Problem(Path(path), 1, message))
        return not outside

    if watch.add(layer.path) is None or not permitted(layer.path):
        return
    folders = deque([(str(layer.path), os.path.realpath(layer.path), "")])
    linked_files = []
    seen: set[str] = set()
    count = 0
    while folders:
        folder, real, prefix = folders.popleft()
        if real in seen:
            continue
        seen.add(real)
        watch.add(folder)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            problems.append(Problem(Path(folder), 1, files.cause(error)))
            continue
        if (count := count + len(entries)) > MAX_ENTRIES:
            problems.append(Problem(layer.path, 1, f"over {MAX_ENTRIES:,} files; the rest were not read"))
            return
        entries = [entry for entry in entries if entry.name[0] not in "_."]
        entries = [entry for entry in entries if not entry.is_symlink() or permitted(entry.path)]
        names = {entry.name for entry in entries}
        for entry in entries:
            if link := entry.is_symlink():
                watch.add(entry.path)
            target = os.path.realpath(entry.path) if link else f"{real}/{entry.name}"
            if os.path.isdir(entry.path) if link else entry.is_dir():
                (folders.append if link else folders.appendleft)(
                    (entry.path, target, f"{prefix}{entry.name}/")
                )
            elif source := source_of(layer, entry.path, prefix, names):
                if link:
                    linked_files.append((target, source))
                elif target not in seen:
                    seen.add(target)
                    yield source
    for target, source in linked_files:
        if target not in seen:
            seen.add(target)
            yield source


def source_of(layer: Layer, file: str, prefix: str, siblings: set[str]) -> Source | None:
    """What a file would be, going by its name and place. `prefix` is its folder under the layer."""
    if not file.lower().endswith(".md"):
        return None
    path = Path(file)
    stem = path.name[:-3].encode(errors="replace").decode()
    prefix = prefix.encode(errors="replace").decode()
    is_check = stem.lower().endswith(".check")
    name = stem[:-6] if is_check else stem
    owns_folder = bool(prefix) and name.lower() in ("way", prefix[:-1].rpartition("/")[2].lower())
    is_core = name.lower() == "core" and not owns_folder
    if is_core and (prefix or is_check or layer.name not in ("shipped", "bundled")):
        return None
    source = Source(CORE_ID if is_core else prefix[:-1] if owns_folder else prefix + name, layer, path)
    if is_check:
        return replace(source, id=source.id + CHECK_SUFFIX)

    def beside(*scripts: str) -> Path | None:
        options = [*(scripts if owns_folder or is_core else ()), *(f"{name}.{script}" for script in scripts)]
        return next((path.with_name(option) for option in options if option in siblings), None)

    return Source(source.id, layer, path, beside("macro.sh", "macro.yaml"), beside("postcheck.sh"))
