"""One way as the model would get it, macro included, with nothing marked as shown."""

from pathlib import Path
from typing import Any

from ways.base.errors import WaysError
from ways.catalog.layers import Catalog
from ways.catalog.way import CORE_ID
from ways.engine import budget
from ways.engine.queries import way_named
from ways.engine.request import Request
from ways.hosts.event import Event
from ways.matching.match import Match
from ways.scripts import outputs
from ways.scripts.variables import Occasion
from ways.session import lifecycle
from ways.session.claims import Claim
from ways.session.gauge import Gauge


def answer(
    request: Request, catalog: Catalog, cwd: Path, way_id: str, session: str, file: str = ""
) -> dict[str, Any]:
    way = way_named(catalog, way_id)
    if way.broken:
        raise WaysError("\n".join(map(str, way.problems)))
    event = Event("prompt", catalog.project, cwd, session or "none", file=file)
    occasion = Occasion(event, "agent", Gauge(lifecycle.look_up(request.store, session, catalog.project)))
    claim = Claim(Match(way, "show"))
    output = outputs.produce([claim], occasion, catalog.config, request.run).get(way.id, outputs.Output())
    return {
        "id": "core" if way.id == CORE_ID else way.id,
        "text": budget.render(way, way.body, output.text),
        "notices": [*map(str, way.problems), *filter(None, [output.notice])],
        "macro": output.status or None,
        "given": sorted(output.job.given) if output.job else [],
        "rules": output.job.rules if output.job else {},
        "stderr": output.result.stderr if output.result else "",
        "seconds": output.result.seconds if output.result else 0,
    }
