"""Every way, with its layer, triggers and state."""

from typing import Any

from ways.catalog.layers import Catalog
from ways.catalog.way import Way
from ways.reports.query import Query


def answer(query: Query) -> dict[str, Any]:
    catalog = query.catalog
    return {
        "ways": [describe(way, catalog) for way in catalog.ways()],
        "problems": [str(problem) for problem in catalog.problems],
    }


def describe(way: Way, catalog: Catalog) -> dict[str, Any]:
    return {
        "id": way.id,
        "layer": way.layer.name,
        "pack": way.layer.pack or None,
        "path": str(way.path),
        "state": "on" if way.id in catalog.live else "broken" if way.broken else "disabled",
        "triggers": way.written_triggers(),
        "macro": way.scripts.macro or None,
        "hold": "each" if way.delivery.hold_each else way.delivery.hold,
        "precheck": bool(way.scripts.precheck),
        "scope": way.gates.scope or catalog.config.default_scope,
        "shadows": [
            {"layer": lower.layer.label, "path": str(lower.path)}
            for lower in catalog.shadowed.get(way.id, ())
        ],
    }
