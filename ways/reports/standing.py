"""How ways stand after a command has changed a toggle or made ways."""

from typing import Any

from ways.catalog import toggles
from ways.engine import always_on
from ways.reports.query import Query


def of_pattern(query: Query, pattern: str) -> dict[str, Any]:
    """Why each way that the pattern covers is off, if it is."""
    catalog = query.catalog
    ids = [way.id for way in catalog.ways()]
    covered = [way_id for way_id in ids if toggles.matches(pattern, way_id)]
    return {
        "why_off": {way_id: catalog.config.why_off(way_id) for way_id in covered},
        "overruled": [way_id for way_id in covered if way_id in catalog.overruled],
        "meant": "" if covered else _meant(pattern, ids),
    }


def _meant(pattern: str, ids: list[str]) -> str:
    if any(way_id.startswith(f"{pattern}/") for way_id in ids):
        return f"{pattern}/**"
    for way_id in ids:
        if way_id.endswith(f"/{pattern}"):
            return way_id
    return ""


def of_way(query: Query, way_id: str) -> dict[str, Any]:
    """`rivals` names the layer that wins its id and the next one, if two have it."""
    catalog = query.catalog
    rivals = []
    if hidden := catalog.shadowed.get(way_id):
        rivals = [catalog.winners[way_id].layer.label, hidden[0].layer.label]
    return {"rivals": rivals, "why_off": catalog.config.why_off(way_id)}


def of_always_on(query: Query) -> str:
    """A warning, if some cannot arrive in time."""
    late = always_on.late(query.catalog)
    if not late:
        return ""
    return always_on.warning(", ".join(way.id for way in late))
