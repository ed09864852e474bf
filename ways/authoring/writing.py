"""Writing a new way into a root, without harming anything that is there."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from ways.base import frontmatter, places
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.tree import leaves
from ways.catalog import fields, parse
from ways.catalog.way import Way

Value: TypeAlias = "str | list[str] | bool | Mapping[str, Value]"


def way_text(values: Mapping[str, Value], body: str, comment: str = "") -> str:
    """A whole file, which our reader and a strict YAML parser read alike. Empty keys are left out."""
    return frontmatter.join(_written(values), body.strip("\n").rstrip() + "\n", comment)


def _written(value: Value) -> Any:
    if isinstance(value, Mapping):
        return {key: _written(inner) for key, inner in value.items() if inner}
    if isinstance(value, list):
        return _written(value[0]) if len(value) == 1 else list(map(_written, value))
    if isinstance(value, str):
        # Our reader takes an escape such as `\b` for a regex's, so some control characters have no spelling.
        read, _ = fields.read_document(frontmatter.join({"key": value}, ""), Path())
        if "key" not in read or read["key"].value != value:
            raise WaysError(f"{value[:60]!a} cannot be written as frontmatter; remove its control characters")
    return value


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
