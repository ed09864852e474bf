"""The catalog's ways, as `ways list` and `ways match --way` describe them."""

from typing import Any

from ways.catalog.layers import Catalog
from ways.catalog.way import Delivery, Way
from ways.reports.query import Query


def every_way(query: Query) -> dict[str, Any]:
    catalog = query.catalog
    return {
        "ways": [describe(way, catalog) for way in catalog.ways()],
        "problems": [str(problem) for problem in catalog.problems],
    }


def describe(way: Way, catalog: Catalog) -> dict[str, Any]:
    why_not_on = "broken" if way.broken else "disabled"
    shadowed = catalog.shadowed.get(way.id, ())
    return {
        "id": way.id,
        "layer": way.layer.name,
        "pack": way.layer.pack or None,
        "path": str(way.path),
        "state": "on" if way.id in catalog.live else why_not_on,
        "triggers": way.written_triggers(),
        "macro": way.scripts.macro or None,
        "hold": _hold(way.delivery),
        "precheck": way.has_precheck,
        "scope": way.gates.scope or catalog.config.default_scope,
        "shadows": [{"layer": lower.layer.label, "path": str(lower.path)} for lower in shadowed],
    }


def _hold(delivery: Delivery) -> str | bool:
    if delivery.asks:
        return "ask"
    return "each" if delivery.hold_each else delivery.hold
