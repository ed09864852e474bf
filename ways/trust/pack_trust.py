"""The pins of packs. They are kept for whoever records the pack, and outlast its commit."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from ways.base import places
from ways.base.layer import Layer
from ways.base.paths import real_path
from ways.trust import pins


def _shelf(project: Path | None) -> Path:
    """A name for the pins of a project's packs, or the user's. Nothing is kept at this path."""
    if project is None:
        return places.state() / "packs" / "personal"
    return places.state() / "packs" / hashlib.sha256(os.fsencode(real_path(project))).hexdigest()


def _entry(pack: Layer) -> Path:
    return pack.path.parents[1]


def is_pinned(pack: Layer, project: Path | None) -> bool:
    return pins.is_pinned(_shelf(project) / pack.pack_source)


def comparison(pack: Layer, project: Path | None) -> pins.Comparison:
    return pins.Comparison(_entry(pack), _shelf(project) / pack.pack_source)


def save(pack: Layer, project: Path | None, reached: Iterable[pins.Place]) -> None:
    pins.save(_entry(pack), _shelf(project) / pack.pack_source, reached)


def forget(*projects: Path | None) -> None:
    shelves = {Path(real_path(_shelf(project))) for project in projects}
    for pinned in list(pins.projects()):
        if pinned.parent in shelves:
            pins.forget(pinned)


def scripts(pack: Layer) -> list[Path]:
    entry = _entry(pack)
    return [entry / name for name in pins.contents(entry) if pins.is_entry_point(name)]
