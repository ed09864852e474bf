"""What the commands ask of the catalog: its ways, what they require, and which are on."""

from typing import Any

from ways.catalog import toggles
from ways.catalog.layers import Catalog
from ways.catalog.way import Delivery, Way
from ways.engine import always_on
from ways.reports.query import Query


def every_way(query: Query) -> dict[str, Any]:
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
        "hold": _hold(way.delivery),
        "precheck": way.has_precheck,
        "scope": way.gates.scope or catalog.config.default_scope,
        "shadows": [
            {"layer": lower.layer.label, "path": str(lower.path)}
            for lower in catalog.shadowed.get(way.id, ())
        ],
    }


def _hold(delivery: Delivery) -> str | bool:
    if delivery.asks:
        return "ask"
    return "each" if delivery.hold_each else delivery.hold


def requirements(query: Query) -> dict[str, Any]:
    """What each way of every layer lists under `requires:`."""
    catalog = query.catalog
    ways = []
    for winner in catalog.winners.values():
        ways += [winner, *catalog.shadowed.get(winner.id, ())]
    problems = [problem for problem in catalog.problems if problem.key == "requires"]
    for way in catalog.winners.values():
        if way.problems and not way.digest:  # the file could not be read at all
            problems.append(way.problems[0])
    return {
        "ways": [_requirement(way, catalog) for way in ways if way.scripts.requires],
        "problems": list(map(str, problems)),
    }


def _requirement(way: Way, catalog: Catalog) -> dict[str, Any]:
    idle = ""
    if catalog.winners[way.id] is not way:
        idle = "shadowed"
    elif catalog.config.why_off(way.way_id):
        idle = "disabled"
    return {
        "id": way.id,
        "layer": way.layer.name,
        "path": str(way.path),
        "requires": way.scripts.requires,
        "idle": idle,
    }


def standing_of_pattern(query: Query, pattern: str) -> dict[str, Any]:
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


def standing_of_way(query: Query, way_id: str) -> dict[str, Any]:
    """`rivals` names the layer that wins its id and the next one, if two have it."""
    catalog = query.catalog
    rivals = []
    if hidden := catalog.shadowed.get(way_id):
        rivals = [catalog.winners[way_id].layer.label, hidden[0].layer.label]
    return {"rivals": rivals, "why_off": catalog.config.why_off(way_id)}


def standing_of_always_on(query: Query) -> str:
    """A warning, if some cannot arrive in time."""
    late = always_on.late(query.catalog)
    if not late:
        return ""
    return always_on.warning(", ".join(way.id for way in late))
