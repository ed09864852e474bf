"""What a pack holds, and what differs between two of its commits."""

from pathlib import Path
from typing import NamedTuple

from ways.base import tree
from ways.catalog import discovery
from ways.catalog.packs import Pack
from ways.trust import pins


class Change(NamedTuple):
    how: str  # added, removed or changed
    kind: str  # way, script or file
    name: str


def ways_in(pack: Pack) -> dict[str, Path]:
    return {way.id: way.path for way in discovery.scan(pack.layer).ways.values()}


def between(old: Pack, new: Pack) -> list[Change]:
    """A commit that is not in the store counts as empty."""
    before, after = _contents(old), _contents(new)
    changes = []
    for kind, name in {**before, **after}:
        if (kind, name) not in before:
            changes.append(Change("added", kind, name))
        elif (kind, name) not in after:
            changes.append(Change("removed", kind, name))
        elif before[kind, name] != after[kind, name]:
            changes.append(Change("changed", kind, name))
    return sorted(changes, key=lambda change: (change.kind != "way", change.name))


def _contents(pack: Pack) -> dict[tuple[str, str], str]:
    """The digest of each way, script, and other file that is not prose."""
    contents = {("way", way_id): pins.digest(path) for way_id, path in ways_in(pack).items()}
    for name in pins.contents(pack.entry):
        if tree.has_suffix(name, ".md"):
            continue
        path = pack.entry / name
        kind = "script" if pins.is_entry_point(name) else "file"
        contents[kind, str(path.relative_to(pack.layer.path))] = pins.digest(path)
    return contents
