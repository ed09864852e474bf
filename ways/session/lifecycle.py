"""An agent's Record from its first event to its pruning."""

import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

from ways.base import places
from ways.base.errors import WaysError
from ways.hosts.claude import context, launch, payload, settings, transcript, window
from ways.hosts.event import Event
from ways.session import receipts
from ways.session.record import Record, in_flight
from ways.session.store import Store

KEPT_DAYS = 45  # longer than Claude Code keeps a session that can be resumed
PERSON = "#person"  # the record of what the person has been told


def task_agent(call: str, teammate: str = "") -> str:
    """The record of an agent that has been asked for and has no id yet."""
    return f"task:@{teammate}" if teammate else f"task:{call}"


def begin(store: Store, event: Event, counts_epochs: bool, retry_of: str = "") -> tuple[Record, bool]:
    """Bring the agent's record up to this event. Also says whether it has just come to another project."""
    with store.edit(event.session, event.agent) as record:
        if retry_of:
            record.take_back(retry_of)
        # If a twin of this hook is already answering the same start, its reset stands.
        resets = event.fresh and not any(
            d["trigger"] == "core" and in_flight(d) for d in record.owed.values()
        )
        if resets:
            record.reset(keep_counts=event.compacted)
            stale = transcript.usage(event.transcript) if event.compacted else None
            record.stale_turn = stale.turn if stale else ""
        if event.kind == "turn-end" or (event.kind == "prompt" and not event.prompt_id):
            record.holds.clear()
        if counts_epochs and (event.prompt or (event.kind == "pre" and not event.reading)):
            record.epoch += 1
        if not record.project:
            _inherit(store, event, record)
        moved = record.project not in ("", str(event.project))
        record.transcript, record.project = str(event.transcript or record.transcript), str(event.project)
        if event.kind == "start" and not event.agent:
            record.options = launch.options(event.environment)
            if "--team-name" in record.options:
                _join_team(store, record, has_task=not event.compacted)
        if event.agent and not record.scope:
            _link_to_task(store, event, record)
        _measure_window(event, record)
        receipts.update(record, event)
    if resets and not event.agent:
        clear_folders(event.session)
    return record, moved


def _inherit(store: Store, event: Event, record: Record) -> None:
    """At an agent's first event: a fork has what its parent had, and a subagent has the same client."""
    if event.agent:
        parent = store.read(event.session, "")
        record.options = parent.options
        if event.is_fork:
            record.shown |= parent.shown  # its own transcript does not repeat them
            record.counts |= parent.counts
            record.model, record.model_window = parent.model, parent.model_window
    elif event.is_fork and (session := context.forked_from(event.transcript, event.inherited_tokens)):
        parent = store.read(session, "")
        receipts.inherit(record, parent)
        record.model, record.model_window = parent.model, parent.model_window


def _join_team(store: Store, record: Record, has_task: bool) -> None:
    """A teammate in a pane of its own is a session of its own."""
    record.scope = "teammate"
    lead = payload.safe_name(record.options.get("--parent-session-id", ""))
    name = payload.safe_name(record.options.get("--agent-name", ""))
    if has_task:
        receipts.inherit(record, store.read(lead, task_agent("", name)))


def _link_to_task(store: Store, event: Event, record: Record) -> None:
    """What a subagent was given in its task counts as shown to it."""
    origin = transcript.origin(event.transcript)
    if not origin and event.agent.startswith(f"a{event.agent_type}-"):  # only a teammate's id has its name
        origin = transcript.Origin("", event.agent_type)
    if not origin:
        return
    task = store.read(event.session, task_agent(origin.call, payload.safe_name(origin.teammate)))
    record.scope = "teammate" if origin.teammate else task.scope or "subagent"
    if event.fresh:
        record.counts |= task.counts
        return
    record.owed |= {key: debt for key, debt in task.owed.items() if key not in record.shown}
    receipts.inherit(record, task)


def _measure_window(event: Event, record: Record) -> None:
    """Settings are read when the model changes and between turns, which is when the user can change them."""
    model = event.model or record.model
    maximum = event.model_window or (record.model_window if model == record.model else 0)
    if event.tool and (model, maximum) == (record.model, record.model_window):
        return
    record.model, record.model_window = model, maximum
    files = settings.read_all(event.project, event.folder) if maximum else []
    option = record.options.get("--autocompact", "")
    record.window = window.in_force(maximum, model, files, event.environment, option)


def look_up(store: Store, session: str, project: Path, agent: str = "") -> Record:
    """A copy of a record for a command, with the transcript found even if no hook has seen the session."""
    record = store.read(session, agent) if session else Record()
    if session and not record.transcript:
        main = store.read(session, "").transcript or str(transcript.of_project(project) / f"{session}.jsonl")
        record.transcript = str(transcript.locate(main, agent) or "")
    return record


def scopes(event: Event, record: Record) -> tuple[str, ...]:
    """Which ways an event can bring. The first is what a macro sees as WAYS_SCOPE."""
    if record.scope == "teammate":
        return ("teammate",)
    if not event.agent:
        return ("agent",)
    return ("subagent",) if event.kind in ("start", "agent-start") else ("agent", "subagent")


def untold(store: Store, session: str, notices: list[str]) -> tuple[str, ...]:
    """The notices that the person has not had in this session."""
    if not notices:
        return ()
    with store.edit(session, PERSON) as record:
        keyed = {f"{zlib.crc32(notice.encode(errors='replace')):x}": notice for notice in notices}
        new = {key: notice for key, notice in keyed.items() if key not in record.told}
        record.told = [*record.told, *new][-500:]
    return tuple(new.values())


def untold_fault(store: Store, event: Event | None, notice: str) -> tuple[str, ...]:
    """When the fault is that nothing can be remembered, tool calls stay quiet and prompts repeat it."""
    try:
        return untold(store, event.session, [notice]) if event else (notice,)
    except WaysError:
        return () if event and event.tool else (notice,)


def forget(store: Store, session: str) -> None:
    for (agent,) in store.rows("SELECT agent FROM records WHERE session = ?", [session]):
        with store.edit(session, agent) as record:
            record.reset()
            record.told = []
    clear_folders(session)


def clear_folders(session: str) -> None:
    for folder in (places.sessions_root() / session, places.kept_outputs(session)):
        if os.path.lexists(folder):
            from shutil import rmtree

            rmtree(folder, ignore_errors=True)


def prune(store: Store, most: int = 200) -> None:
    """Drop some sessions that have long been silent. Called once an answer has gone out."""
    cutoff = int(time.time() // 86400) - KEPT_DAYS
    with suppress(WaysError):
        old = store.rows(
            "SELECT DISTINCT session FROM records AS old WHERE day < ?1 AND NOT EXISTS "
            "(SELECT 1 FROM records WHERE session = old.session AND day >= ?1) LIMIT ?2",
            [cutoff, most],
        )
        for (session,) in old:
            store.rows("DELETE FROM records WHERE session = ?", [session])
            clear_folders(session)
