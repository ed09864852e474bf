"""One way as the model would get it, macro included, with nothing marked as shown."""

from dataclasses import replace
from typing import Any

from ways.base.errors import WaysError
from ways.base.file_use import FileUse
from ways.catalog.way import CORE_ID
from ways.engine import delivery, packing, planning
from ways.engine.plan import Inputs
from ways.hosts import registry
from ways.hosts.event import Agent, Event
from ways.reports.query import Query
from ways.scripts.outputs import Output
from ways.session import lifecycle
from ways.session.ledger import Ledger


def answer(query: Query, way_id: str, session: str, file: str = "", command: str = "") -> dict[str, Any]:
    way = query.way_named(way_id)
    if way.broken:
        raise WaysError(". ".join(map(str, way.problems)))
    files = (FileUse(file, writes=False),) if file else ()
    event = Event("prompt", registry.DEFAULT, query.project, query.cwd, Agent(session or "none"), files=files)
    if command:
        event = _before_command(command, query, session)
    record = lifecycle.look_up(query.request.store, session, query.project)
    plan = planning.for_way(Inputs(event, query.catalog, record), way)
    if command:
        checked = delivery.checked(plan, query.request.run)
        plan = planning.decide(replace(checked, matches=plan.matches), Ledger())
    draft = delivery.write(plan, query.request.run)
    output = draft.outputs.get(way.id, Output())
    return {
        "id": "core" if way.id == CORE_ID else way.id,
        "text": packing.join(
            [*plan.notes, *packing.of_findings(plan.told), *(piece.text for piece in draft.pieces)]
        ),
        "notices": [*map(str, way.problems), *plan.notices, *filter(None, [output.notice])],
        "macro": output.status or None,
        "given": sorted(output.job.given) if output.job else [],
        "rules": output.job.rules if output.job else {},
        "stderr": output.result.stderr if output.result else "",
        "seconds": output.result.seconds if output.result else 0,
    }


def _before_command(command: str, query: Query, session: str) -> Event:
    environment = query.request.environment | {"CLAUDE_PROJECT_DIR": str(query.project.nearest)}
    event = registry.DEFAULT.parse(registry.DEFAULT.shell_call(command, query.cwd, session), environment)
    assert event
    return event
