"""From the paths that were typed to the roots that hold them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from ways.base import files, layer, places, tree
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.watch import UNSETTLED, Watch
from ways.catalog import discovery, layers, parse
from ways.catalog.discovery import Scan
from ways.trust import gate


@dataclass(frozen=True)
class Target:
    root: Layer
    chosen: tuple[Path, ...]  # the files and folders of the root to report on
    loose: bool = False  # one way's file or folder that lies in no root

    def includes(self, *paths: Path) -> bool:
        """Whether any of them is to be reported on."""
        return any(path.is_relative_to(chosen) for path in paths for chosen in self.chosen)

    def scan(self) -> Scan:
        if not self.loose:
            return layers.scan_of(self.root)
        # The folder stands where a way's own folder would; its parent could be anything, so it is not read.
        folder = self.root.path
        found = discovery.scan(self.root) if folder in self.chosen else Scan({}, (), Watch(), {})
        loaded = {source: entry for source, entry in found.loaded.items() if source.path.parent != folder}
        names = set(os.listdir(folder))
        for name in sorted(names):
            source = discovery.source_of(self.root, str(folder / name), f"{folder.name}/", names)
            if source and not tree.is_hidden(name) and self.includes(*files_of(source)):
                loaded[source] = UNSETTLED, parse.load(source)
        return replace(found, ways={way.id: way for _, way in loaded.values() if way}, loaded=loaded)


def files_of(source: parse.Source) -> list[Path]:
    return [path for path in (source.path, source.script, source.postcheck, source.precheck) if path]


def resolve(paths: Sequence[Path], project: Path) -> list[Target]:
    """With no paths: the project's ways, nested ones too, and the personal ones."""
    if not paths:
        personal = layer.personal()
        return [*_whole(project), Target(personal, (personal.path,))]
    by_root: dict[Layer, Target] = {}
    for path in paths:
        if not os.path.lexists(path):
            raise WaysError(f"{path}: no such file or folder; name a way, a folder of ways or a project")
        for target in _at(Path(os.path.abspath(path))):
            known = by_root.get(target.root, target)
            by_root[target.root] = replace(target, chosen=tuple({*known.chosen, *target.chosen}))
    return list(by_root.values())


def _at(path: Path) -> list[Target]:
    for folder in (path, *path.parents):
        if folder.parts[-2:] in ((".claude", "ways"), (".claude", "ways.yaml")):
            return [Target(gate.project_layer(folder.parent.parent), (path,))]
        for own in (layer.personal(), layer.shipped()):
            if folder == own.path:
                return [Target(own, (path,))]
        if folder.parts[-2:] == ("hooks", "ways") or folder == places.bundled() / "ways":
            return [Target(Layer("shipped", folder), (path,))]
    if path.name == ".claude":
        return [Target(gate.project_layer(path.parent), (path,))]
    if os.path.lexists(path / ".claude") or os.path.lexists(path / ".git"):
        return _whole(path)
    folder = path if path.is_dir() else path.parent
    loose = folder != path or any((folder / name).exists() for name in ("way.md", f"{folder.name}.md"))
    return [Target(Layer("shipped", folder), (path,), loose)]


def _whole(project: Path) -> list[Target]:
    """Its own ways and config, those of its nested folders, and the ways that it publishes as a pack."""
    found = [Target(gate.project_layer(folder), (folder / ".claude",)) for folder in gate.covered_by(project)]
    if pack := published(project):
        found.append(Target(pack, (pack.path,)))
    return found


def published(top: Path) -> Layer | None:
    """The folder of ways that `ways pack add` would take, unless that is the project's own."""
    for folder in (top / "ways", top / "hooks/ways"):
        if any(map(_has_frontmatter, folder.rglob("*.md"))):
            return Layer("shipped", folder)
    if places.project_ways(top).exists() or not (top / ".git").exists():
        return None
    near = chain(top.glob("[!.]*/*.md"), top.glob("[!.]*/*/*.md"))
    if any(path.stem in ("way", path.parent.name) and _has_frontmatter(path) for path in near):
        return Layer("shipped", top)
    return None


def _has_frontmatter(path: Path) -> bool:
    return files.text_or_empty(path).startswith("---")
