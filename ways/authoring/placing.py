"""Putting a new way into a root without harming anything that is there."""

import os
from collections.abc import Mapping
from pathlib import Path

from ways.base import places
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.tree import leaves
from ways.catalog import parse
from ways.catalog.way import Way


def parsed(root: Layer, way_id: str, text: str) -> Way:
    """The way that this text would be. One that the hook would complain of is refused."""
    way = parse.parse(text, parse.Source(way_id, root, _way_path(root, way_id)))
    assert way, "it was written with frontmatter"
    if way.problems:
        raise WaysError(way.problems[0].message)
    return way


def _way_path(root: Layer, way_id: str) -> Path:
    path = root.path / way_id / f"{way_id.rpartition('/')[2]}.md"
    if leaves(path.parent, root.confined_to):
        raise WaysError(
            f"{places.pretty(path.parent)} leads out of an untrusted project through a link, "
            "so nothing is written there; `ways trust` allows it"
        )
    return path


def occupant(root: Layer, way_id: str) -> Path | None:
    """A file that has this id in any layout, or a script that a new way with the id would adopt."""
    path = _way_path(root, way_id)
    beside = ("way.md", "macro.sh", "macro.yaml", "postcheck.sh", "precheck.sh", "precheck.py")
    options = (path, root.path / f"{way_id}.md", *map(path.with_name, beside))
    return next((option for option in options if os.path.lexists(option)), None)


def create(contents: Mapping[Path, str]) -> None:
    """Write every file or none. One that exists, even as a dangling link, is never replaced."""
    made = []
    try:
        for path, text in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o777 if path.suffix == ".sh" else 0o666, exist_ok=False)
            made.append(path)
            path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        for done in made:
            done.unlink()
        raise WaysError(
            f"{places.pretty(path)} could not be created ({error.strerror}); check its folder and try again"
        ) from None


def shown(path: Path) -> str:
    """A path that an editor started in this folder can open."""
    return str(path.relative_to(Path.cwd())) if Path.cwd() in path.parents else places.pretty(path)
