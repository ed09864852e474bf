"""What each way of every layer lists under `requires:`."""

from typing import Any

from ways.catalog.layers import Catalog
from ways.catalog.way import Way
from ways.reports.query import Query


def answer(query: Query) -> dict[str, Any]:
    catalog = query.catalog
    ways = []
    for winner in catalog.winners.values():
        ways += [winner, *catalog.shadowed.get(winner.id, ())]
    problems = [problem for problem in catalog.problems if problem.key == "requires"]
    for way in catalog.winners.values():
        if way.problems and not way.digest:  # the file could not be read at all
            problems.append(way.problems[0])
    return {
        "ways": [_describe(way, catalog) for way in ways if way.scripts.requires],
        "problems": list(map(str, problems)),
    }


def _describe(way: Way, catalog: Catalog) -> dict[str, Any]:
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
