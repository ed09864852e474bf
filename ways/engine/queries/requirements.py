"""What each way of every layer lists under `requires:`."""

from pathlib import Path
from typing import Any

from ways.catalog.layers import Catalog
from ways.catalog.way import CHECK_SUFFIX, Way
from ways.engine.request import Request


def answer(request: Request, catalog: Catalog, cwd: Path) -> dict[str, Any]:
    ways = [
        way for key, winner in catalog.winners.items() for way in (winner, *catalog.shadowed.get(key, ()))
    ]
    problems = [problem for problem in catalog.problems if problem.message.startswith("requires:")]
    problems += [way.problems[0] for way in catalog.winners.values() if way.problems and not way.digest]
    return {
        "ways": [
            {
                "id": w.id,
                "layer": w.layer,
                "path": str(w.path),
                "requires": w.requires,
                "idle": _idle(w, catalog),
            }
            for w in ways
            if w.requires
        ],
        "problems": list(map(str, problems)),
    }


def _idle(way: Way, catalog: Catalog) -> str:
    if catalog.winners[way.id] is not way:
        return "shadowed"
    return "disabled" if catalog.config.why_off(way.id.removesuffix(CHECK_SUFFIX)) else ""
