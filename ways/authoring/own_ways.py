"""Where a repository keeps the ways that it is the author of."""

from itertools import chain
from pathlib import Path

from ways.base import files, places
from ways.base.layer import Layer
from ways.base.project import Project, project_around
from ways.catalog import discovery, layers
from ways.catalog.layers import Catalog
from ways.trust import gate


def of_pack_repository(top: Path) -> Layer | None:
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


def catalogs(project: Project) -> list[Catalog]:
    """The root's, with the ways that it publishes as a pack, and then each nested folder's."""
    root = layers.load(Project(project.root, (), project.cwd))
    if published := of_pack_repository(project.root):
        root = layers.merge(root.project, root.config, (discovery.scan(published), *root.scans))
    nested = gate.covered_by(project.root)[1:] if (project.root / ".git").exists() else []
    return [
        root,
        *(layers.load(project_around(folder)) for folder in dict.fromkeys([*nested, *project.nested])),
    ]
