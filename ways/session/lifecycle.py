"""An agent's Record from its first event to its pruning."""

import os
import time
from contextlib import suppress

from ways.base import places
from ways.base.errors import WaysError
from ways.base.project import Project
from ways.catalog.trigger import Trigger
from ways.hosts import registry
from ways.hosts.event import Event
from ways.session import agents, holds, receipts
from ways.session.ledger import State
from ways.session.record import Record
from ways.session.store import Store

KEPT_DAYS = 45  # longer than Claude Code keeps a session that can be resumed


def begin(store: Store, event: Event, counts_epochs: bool, token: str = "") -> Record:
    """Bring the agent's record up to this event. `token` names this attempt to answer it."""
    with store.edit(event.agent.session, event.agent.id) as record:
        if event.retry_of:
            record.ledger.take_back(event.retry_of)
        resets = event.context.fresh and not _twin_is_answering(record)
        if resets:
            _start_afresh(event, record)
        is_counted = bool(event.retry_of) and event.retry_of == record.last_counted
        if counts_epochs and not is_counted:
            count_epoch(event, record)
            record.last_counted = token
        if event.kind == "prompt" and (event.prompt_id != record.turn or not event.prompt_id):
            _start_turn(event, record)
        if event.kind == "batch-end" or (event.kind == "prompt" and not event.prompt_id):
            record.ledger.end_holds()  # a prompt with an id may be queued in the middle of a response
        if event.kind == "prompt":
            record.is_relayed = event.is_relayed
        _identify(store, event, record)
        _measure_window(event, record)
        receipts.update(record.ledger, event, record.turn)
    if resets and not event.agent.id:
        clear_folder(event.agent.session)
    return _catch_up(store, event, record)


def count_epoch(event: Event, record: Record) -> None:
    if event.prompt or (event.kind == "pre" and not event.only_reads_files):
        record.ledger.count_epoch()


def _twin_is_answering(record: Record) -> bool:
    """A hook that is wired twice gets each start twice, and the first one's reset stands."""
    return any(
        entry.trigger == Trigger.CORE and entry.is_being_sent for entry in record.ledger.entries.values()
    )


def _start_afresh(event: Event, record: Record) -> None:
    record.ledger.empty(keep_counts=event.context.compacted)
    stale = event.host.transcript.usage(event.agent.transcript) if event.context.compacted else None
    record.stale_turn = stale.turn if stale else ""


def _start_turn(event: Event, record: Record) -> None:
    """An interrupted turn has no end, and only a way of the session's start waits for the next one's.

    Once another hook blocks a prompt, the host does not wait for ours, whose claims are then void.
    """
    ledger = record.ledger
    ledger.hear_person()
    ledger.end_turn(keep=Trigger.SESSION_START)
    if event.prompt_id == record.turn:  # this host gives prompts no ids
        return
    record.turn = event.prompt_id
    ledger.end_holds()
    claimed = ledger.in_state(State.CLAIMED)
    ledger.drop([key for key, entry in claimed.items() if entry.trigger.is_of_prompt and entry.is_being_sent])


def _identify(store: Store, event: Event, record: Record) -> None:
    if not record.project:
        agents.inherit(store, event, record)
    project = str(event.project.root)
    record.has_moved = record.project not in ("", project)
    record.project = project
    if event.agent.transcript:
        if event.agent.transcript.name != os.path.basename(record.transcript):  # it goes on in a new file
            record.ledger.cursor = 0
        record.transcript = str(event.agent.transcript)
    if event.kind == "start" and not event.agent.id:
        record.options = event.host.launch.options(event)
    if not record.scope:
        agents.link_to_task(store, event, record)


def _measure_window(event: Event, record: Record) -> None:
    """Settings are read when the model changes and between turns, which is when the user can change them."""
    model = event.context.model or record.model
    maximum = event.context.model_window
    if model == record.model:
        maximum = maximum or record.model_window
    if event.call.tool and record.window and (model, maximum) == (record.model, record.model_window):
        return
    record.model, record.model_window = model, maximum
    record.window = event.host.launch.window(event, model, maximum, record.options)


def _catch_up(store: Store, event: Event, record: Record) -> Record:
    """What may have to wait for the transcript, and so is done outside a transaction."""
    begins_response = holds.begins_response(event, record.ledger)
    if begins_response or receipts.first_rows_arrived(record.ledger, event):
        ended = record.ledger.open_holds()
        with store.edit(event.agent.session, event.agent.id) as record:
            if begins_response and record.ledger.open_holds() == ended:  # unless a call beside it was first
                record.ledger.begin_response(event.call.id)
            receipts.update(record.ledger, event, record.turn)
    return record


def look_up(store: Store, session: str, project: Project, agent: str = "") -> Record:
    """A copy of a record for a command, with the transcript found even if no hook has seen the session."""
    if not session:
        return Record()
    record = store.read(session, agent)
    if not record.transcript:
        main = store.read(session, "").transcript
        host = registry.of_transcript(main)
        record.transcript = str(host.transcript.find(session, agent, project, main) or "")
    return record


def forget(store: Store, session: str) -> None:
    for (agent,) in store.rows("SELECT agent FROM records WHERE session = ?", [session]):
        with store.edit(session, agent) as record:
            record.ledger.empty()
            record.told = ()
    clear_folder(session)


def clear_folder(name: str) -> None:
    """Of a session's scripts."""
    if os.path.lexists(folder := places.sessions_root() / name):
        from shutil import rmtree

        rmtree(folder, ignore_errors=True)


def prune(store: Store, most: int = 200) -> None:
    """Drop some sessions that have long been silent. Called once an answer has gone out."""
    clear_folder(".ways-output")  # where 0.2.0 left the text of calls
    cutoff = int(time.time() // 86400) - KEPT_DAYS
    with suppress(WaysError):
        old = store.rows(
            "SELECT DISTINCT session FROM records AS old WHERE day < ?1 AND NOT EXISTS "
            "(SELECT 1 FROM records WHERE session = old.session AND day >= ?1) LIMIT ?2",
            [cutoff, most],
        )
        for (session,) in old:
            store.rows("DELETE FROM records WHERE session = ?", [session])
            clear_folder(session)
