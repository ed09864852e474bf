"""An agent's Record from its first event to its pruning."""

import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

from ways import places
from ways.errors import WaysError
from ways.event import Event
from ways.host import transcript
from ways.session.record import Record, in_flight
from ways.session.store import Store

KEPT_DAYS = 45  # longer than Claude Code keeps a session that can be resumed
PERSON = "#person"  # the record of what the person has been told


def task_agent(call: str) -> str:
    """The record of an agent that has been asked for and has no id yet."""
    return f"task:{call}"


def begin(store: Store, event: Event, counts_epochs: bool, retry_of: str = "") -> Record:
    """Bring the agent's record up to this event."""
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
        if event.kind in ("prompt", "turn-end"):
            record.holds.clear()
        if counts_epochs and (event.prompt or (event.kind == "pre" and not event.reading)):
            record.epoch += 1
        record.window = event.window or record.window
        record.transcript, record.project = str(event.transcript or record.transcript), str(event.project)
        if event.agent and not record.scope:
            _link_to_task(store, event, record)
    if resets and not event.agent:
        clear_folders(event.session)
    return record


def _link_to_task(store: Store, event: Event, record: Record) -> None:
    """What a subagent was given in its task counts as shown to it."""
    record.window = record.window or store.read(event.session, "").window
    if call := transcript.launching_call(event.transcript):
        task = store.read(event.session, task_agent(call))
        record.scope = task.scope or "subagent"
        if not event.fresh:
            record.owed |= {key: debt for key, debt in task.owed.items() if key not in record.shown}
            record.shown |= task.shown
        record.counts |= task.counts


def look_up(store: Store, session: str, project: Path, agent: str = "") -> Record:
    """A copy of a record for a command, with the transcript found even if no hook has seen the session."""
    record = store.read(session, agent) if session else Record()
    if session and not record.transcript:
        main = store.read(session, "").transcript or str(transcript.of_project(project) / f"{session}.jsonl")
        record.transcript = str(transcript.locate(main, agent) or "")
    return record


def scopes(event: Event, record: Record) -> tuple[str, ...]:
    """Which ways an event can bring. The first is what a macro sees as WAYS_SCOPE."""
    if not event.agent:
        return ("agent",)
    if record.scope == "teammate":
        return ("teammate",)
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
