"""What an agent was given before its first event."""

from ways.hosts.event import Event
from ways.session.record import Record
from ways.session.store import Store


def task_key(call: str, teammate: str = "") -> str:
    """Names the record of an agent that has been asked for and has no id yet."""
    return f"task:@{teammate}" if teammate else f"task:{call}"


def inherit(store: Store, event: Event, record: Record) -> None:
    """At an agent's first event: a fork has what its parent had, and a subagent has the same host."""
    if event.agent.id:
        session = event.agent.session
    else:
        session = event.host.transcript.forked_from(event) if event.agent.is_fork else ""
    if not session:
        return
    parent = store.read(session, "")
    record.options = parent.options
    if not event.agent.is_fork:
        return
    record.model, record.model_window = parent.model, parent.model_window
    record.ledger.inherit(parent.ledger, look_again=event.agent.copies_rows)
    if event.agent.id and not event.agent.copies_rows:  # its transcript has none of its parent's rows
        record.ledger.stop_watching()


def link_to_task(store: Store, event: Event, record: Record) -> None:
    """What an agent was given in its task counts as shown to it."""
    origin = event.host.launch.origin(event, record.options)
    if not origin:
        return
    task = store.read(origin.session, task_key(origin.call, origin.teammate))
    record.scope = "teammate" if origin.teammate else task.scope or "subagent"
    if event.context.compacted:
        record.ledger.counts |= task.ledger.counts
        return
    for way_id, entry in task.ledger.pending().items():
        if not record.ledger.given(way_id):
            record.ledger.enter(way_id, entry)
    record.ledger.inherit(task.ledger, look_again=True)
