"""A prompt or a session's start does not wait for thousands of ways to be read. It is matched afterwards.

Its ways are then owed, and go with the session's next event. A tool call waits, since a way may hold it.
"""

import threading
import time
from functools import partial
from pathlib import Path

from ways.base import places
from ways.base.project import Project
from ways.catalog import layers
from ways.catalog.deadline import StillReading
from ways.catalog.layers import Catalog
from ways.engine import delivery, planning, step_calls
from ways.engine.plan import Situation
from ways.engine.request import Request
from ways.hosts.event import Event, Reply
from ways.matching import index
from ways.session.entries import State

# Seconds. Starting a daemon and matching take up to one more, and a first prompt may queue behind the start.
PATIENCE = {"start": 0.7, "prompt": 1.6}

_put_off: dict[tuple[str, str], list[Event]] = {}  # by session and agent
_reading_on: dict[Project, tuple[Path, threading.Event]] = {}


def load(request: Request, event: Event) -> Catalog:
    """Raises StillReading, but only in a daemon: nothing else would go on reading."""
    if event.kind not in PATIENCE or not request.store.resident or step_calls.may_be_in(event):
        return layers.load(event.project)
    until = time.monotonic() + PATIENCE[event.kind]
    under_way = _reading_on.get(event.project)
    if under_way:
        folder, ready = under_way
        if not ready.wait(PATIENCE[event.kind]):
            raise StillReading(folder)
    return layers.load(event.project, until)


def put_off(request: Request, event: Event, folder: Path) -> Reply:
    waiting = _put_off.setdefault((event.session, event.agent), [])
    if event.fresh:
        waiting.clear()
    waiting.append(event)
    for afterwards in (request.if_sent, request.if_lost):
        afterwards.append(partial(_read_on, event.project, folder))
    where = places.pretty(folder)
    return Reply(notices=(f"still reading the ways in {where}; they come with the next tool call or prompt",))


def _read_on(project: Project, folder: Path) -> None:
    ready = threading.Event()
    if _reading_on.setdefault(project, (folder, ready))[1] is not ready:
        return
    try:
        index.of(layers.load(project)).warm_up()
    finally:
        del _reading_on[project]
        ready.set()


def catch_up(request: Request, event: Event, catalog: Catalog) -> None:
    """Match the events that were put off before this one."""
    for earlier in _put_off.pop((event.session, event.agent), ()):
        theirs = catalog if earlier.project == event.project else layers.load(earlier.project)
        owe(request, earlier, theirs)


def owe(request: Request, event: Event, catalog: Catalog) -> None:
    """Match an event that is past answering. Its ways go with the agent's next one."""
    plan = planning.make(Situation(event, catalog, request.store.read(event.session, event.agent)))
    with request.store.edit(event.session, event.agent) as record:
        for claim in plan.claims:
            if claim.way.id not in record.ledger.pending():
                record.ledger.enter(claim.way.id, claim.entry(State.WAITING))
        delivery.defer(plan, record.ledger)
