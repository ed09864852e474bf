"""From the paths that were typed to the roots that hold them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ways.authoring import own_ways
from ways.base import layer, places, tree
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.watch import UNSETTLED, Watch
from ways.catalog import discovery, parse
from ways.catalog.discovery import Scan
from ways.trust import gate


@dataclass(frozen=True)
class Target:
    root: Layer
    chosen: tuple[Path, ...]  # the files and folders of the root to report on
    project: Path | None = None  # whose ways these are
    loose: bool = False  # one way's file or folder that lies in no root

    def includes(self, path: Path) -> bool:
        return any(path.is_relative_to(chosen) for chosen in self.chosen)


def resolve(paths: Sequence[Path], project: Path) -> list[Target]:
    """With no paths: the project's ways, nested ones too, and the personal ones."""
    if not paths:
        personal = layer.personal()
        return [*_whole(project), Target(personal, (personal.path,))]
    by_root: dict[Layer, Target] = {}
    for path in paths:
        if not os.path.lexists(path):
            raise WaysError(f"{path}: no such file or folder; name a way, a folder of ways or a project")
        for target in _targets(Path(os.path.abspath(path))):
            known = by_root.get(target.root, target)
            by_root[target.root] = replace(target, chosen=tuple({*known.chosen, *target.chosen}))
    return list(by_root.values())


def _whole(project: Path) -> list[Target]:
    """Its own ways and config, those of its nested folders, and the ways that it publishes as a pack."""
    found = [_in_project(folder, folder / ".claude") for folder in gate.covered_by(project)]
    if published := own_ways.of_pack_repository(project):
        found.append(Target(published, (published.path,)))
    return found


def _targets(path: Path) -> list[Target]:
    target = _target(path)
    return _whole(path) if target.project == path else [target]


def _target(path: Path) -> Target:
    for folder in (path, *path.parents):
        if folder.parts[-2:] == (".claude", "ways"):
            return _in_project(folder.parent.parent, path)
        for own in (layer.personal(), layer.shipped()):
            if folder == own.path:
                return Target(own, (path,))
        if folder.parts[-2:] == ("hooks", "ways") or folder == places.bundled() / "ways":
            return Target(Layer("shipped", folder), (path,))
    if path.name == "ways.yaml" and path.parent.name == ".claude":
        return _in_project(path.parent.parent, path)
    project = path.parent if path.name == ".claude" else path
    if os.path.lexists(project / ".claude") or os.path.lexists(project / ".git"):
        return _in_project(project, project)
    folder = path if path.is_dir() else path.parent
    loose = folder != path or any((folder / name).exists() for name in ("way.md", f"{folder.name}.md"))
    return Target(Layer("shipped", folder), (path,), loose=loose)


def _in_project(project: Path, chosen: Path) -> Target:
    return Target(gate.project_layer(project), (chosen,), project)


def scan(target: Target, earlier: Sequence[Scan]) -> Scan:
    """A file that one of the `earlier` scans has parsed is not parsed again."""
    if not target.loose:
        return discovery.scan(target.root, _scan_of(target.root, earlier))
    # The folder stands where a way's own folder would; its parent could be anything, so it is not read.
    folder = target.root.path
    found = discovery.scan(target.root) if folder in target.chosen else Scan({}, (), Watch(), {})
    loaded = {source: entry for source, entry in found.loaded.items() if source.path.parent != folder}
    names = set(os.listdir(folder))
    for name in sorted(names):
        source = discovery.source_of(target.root, str(folder / name), f"{folder.name}/", names)
        if source and not tree.is_hidden(name) and any(map(target.includes, files_of(source))):
            loaded[source] = UNSETTLED, parse.load(source)
    return replace(found, ways={way.id: way for _, way in loaded.values() if way}, loaded=loaded)


def _scan_of(root: Layer, scans: Sequence[Scan]) -> Scan | None:
    for found in scans:
        first = next(iter(found.loaded), None)
        if first and first.layer == root:
            return found
    return None


def files_of(source: parse.Source) -> list[Path]:
    return [path for path in (source.path, source.script, source.postcheck, source.precheck) if path]
