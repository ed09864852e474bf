"""Which nested folders an event touches, and so which catalog judges each of its commands and files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ways.catalog import nested
from ways.catalog.layers import Catalog
from ways.hosts.event import Event

_MOVES = ("cd", "pushd", "popd")


@dataclass
class Area:
    """The part of an event to which one catalog applies."""

    catalog: Catalog
    folders: set[str | None] = field(default_factory=set)  # of its commands and files; None is unknown
    is_central: bool = False  # the prompt, the tool and the output are its to judge too


def of(event: Event, own: Catalog) -> list[Area]:
    areas: dict[tuple[Path, ...], Area] = {}

    def area_for(folders: tuple[Path, ...]) -> Area:
        if folders not in areas:
            areas[folders] = Area(nested.catalog_for(folders, own))
        return areas[folders]

    for folder, is_central in dict.fromkeys(_places(event)):
        area = area_for(own.project.nested if folder is None else event.project.nested_at(folder))
        area.folders.add(folder)
        area.is_central |= is_central
    if not any(area.is_central for area in areas.values()):
        where_the_session_is = event.project.nested_at(str(event.cwd)) or own.project.nested
        area_for(where_the_session_is).is_central = True
    return list(areas.values())


def _places(event: Event) -> Iterator[tuple[str | None, bool]]:
    """Each folder in which something is done, and whether that is what the event is about."""
    for file in event.named_files:
        yield os.path.dirname(file.path), bool(event.call.tool)
    if not event.call.command:
        return
    for command in event.action.commands:
        yield command.folder, bool(command.words) and command.words[0] not in _MOVES
        for file in command.files:
            yield os.path.dirname(file.path), False
