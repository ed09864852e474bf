"""One way as the model would get it, macro included, with nothing marked as shown."""

from dataclasses import replace
from typing import Any

from ways.base.errors import WaysError
from ways.base.file_use import FileUse
from ways.catalog.way import CORE_ID
from ways.engine import delivery, packing, planning
from ways.engine.plan import Inputs
from ways.hosts import registry
from ways.hosts.event import Agent, Call, Event
from ways.reports.query import Query
from ways.scripts.outputs import Output
from ways.session import lifecycle
from ways.session.ledger import Ledger


def answer(
    query: Query,
    way_id: str,
    session: str,
    file: str = "",
    command: str = "",
    content: str = "",
    prompt: str = "",
    looks: bool = False,
) -> dict[str, Any]:
    """The file is taken as about to be written. With `looks`, only the macro is told of the call."""
    way = query.way_named(way_id)
    if way.broken:
        raise WaysError(". ".join(map(str, way.problems)))
    files = (FileUse(file, writes=False),) if file else ()
    host, agent, call = registry.DEFAULT, Agent(session or "none"), Call(command=command)
    event = Event("prompt", host, query.project, query.cwd, agent, prompt=prompt, call=call, files=files)
    if (command or (file and way.has_precheck)) and not looks:
        event = _before_call(command, file, content, query, session)
    record = lifecycle.look_up(query.request.store, session, query.project)
    plan = planning.for_way(Inputs(event, query.catalog, record), way)
    checked = delivery.checked(plan, query.request.run)
    crashes = [f"the precheck {run.problem}" for run in checked.runs if run.problem]
    if event.kind == "pre":
        plan = planning.decide(replace(checked, matches=plan.matches), Ledger())
    draft = delivery.write(plan, query.request.run)
    output = draft.outputs.get(way.id, Output())
    if output.status not in ("", "ok", "cut"):
        crashes.append(output.notice or output.text)
    problems = (*query.catalog.config.problems, *way.problems)
    notices = [*map(str, problems), *plan.notices, *filter(None, [output.notice])]
    all_ran = all(run.status == "ok" for run in checked.runs)
    if event.kind == "pre" and way.has_precheck and not checked.prechecks:
        notices.append(f"the precheck of {way.id} does not run on that call")
    elif checked.prechecks and not (checked.findings or checked.notes) and all_ran:
        notices.append(f"the precheck of {way.id} ran, and found nothing")
    texts = [*plan.notes, *packing.of_findings(plan.told), *(piece.text for piece in draft.pieces)]
    return {
        "id": "core" if way.id == CORE_ID else way.id,
        "text": packing.join(texts),
        "notices": notices,
        "prechecked": bool(checked.prechecks),
        "failures": crashes,
        "said": {"finding": "\n".join(found.text for found in checked.findings), "macro": output.text},
        "macro": output.status or None,
        "given": sorted(output.job.given) if output.job else [],
        "rules": output.job.rules if output.job else {},
        "stderr": output.result.stderr if output.result else "",
        "seconds": output.result.seconds if output.result else 0,
    }


def _before_call(command: str, file: str, content: str, query: Query, session: str) -> Event:
    environment = query.request.environment | {"CLAUDE_PROJECT_DIR": str(query.project.nearest)}
    payload = registry.DEFAULT.shell_call(command, query.cwd, session)
    if not command:
        payload |= {"tool_name": "Write", "tool_input": {"file_path": file, "content": content}}
    event = registry.DEFAULT.parse(payload, environment)
    assert event
    return event
