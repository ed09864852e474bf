"""The ways of folders that a session is not in.

Each nested folder has a catalog of its own, in which the nearest way wins an id. A session can meet several
ways of one id, so those that are not in its own catalog go by a qualified one: `packages/api:testing`.
"""

import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ways.catalog import layers
from ways.catalog.layers import Catalog
from ways.catalog.way import Way


def catalog_for(folders: tuple[Path, ...], own: Catalog) -> Catalog:
    """`folders` are nested ones, nearest first, and `own` is the session's catalog."""
    if folders == own.project.nested:
        return own
    return layers.load(replace(own.project, nested=folders))


def as_known(way: Way, there: Catalog, own: Catalog) -> Way:
    """A way of the catalog `there`, under the id by which the session remembers it."""
    if there is own:
        return way
    base = there.live.get(way.way_id, way)  # a check or a hold goes by its way's id
    namesake = own.live.get(base.id)
    if namesake and namesake.path == base.path:
        return way
    return _qualified(way, f"{base.layer.under or '.'}:")


@lru_cache(4096)
def _qualified(way: Way, qualifier: str) -> Way:
    return replace(way, qualifier=qualifier)


def live_way(way_id: str, own: Catalog) -> Way | None:
    """The way that a session knows by this id, if it can still fire."""
    if way_id in own.live:
        return own.live[way_id]
    under, colon, name = way_id.rpartition(":")
    if not colon:
        return None
    folder = os.path.normpath(own.project.checkout / under)
    there = catalog_for(own.project.nested_at(folder), own)
    known = as_known(there.live[name], there, own) if name in there.live else None
    return known if known and known.id == way_id else None
