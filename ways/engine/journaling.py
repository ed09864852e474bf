"""What each event means for the journal."""

import os
from functools import partial
from typing import NamedTuple

from ways.base.file_use import FileUse
from ways.catalog.layers import Catalog
from ways.engine import targets
from ways.engine.request import Request
from ways.hosts.event import Event
from ways.journal import journal, losses, repository, telling, versions
from ways.journal.journal import Journal
from ways.journal.whose import Work
from ways.matching import index

_QUICK_SURVEY = 0.1  # seconds; an event waits for one that is no slower
_MOST_EDITS = 200
_LONGEST_EDIT = 1 << 18


class News(NamedTuple):
    edits: tuple[FileUse, ...] = ()  # that the agent's calls made and did not name
    loss: str = ""


def is_on(catalog: Catalog) -> bool:
    return catalog.own_config.journal and catalog.own_config.enabled


def work(event: Event, catalog: Catalog) -> Work:
    return Work(journal.of(event.project.root), agent_of(event)) if is_on(catalog) else Work()


def agent_of(event: Event) -> str:
    return f"{event.agent.session}/{event.agent.id}"


def arrive(event: Event, request: Request, catalog: Catalog) -> News:
    """Before an event is matched."""
    book, agent, is_resident = journal.of(event.project.root), agent_of(event), request.store.resident
    loss = ""
    if event.kind in ("start", "prompt"):
        with book.opened():
            book.begin_turn(agent)
    elif event.kind == "pre" and targets.could_write(event):
        _make_safe(book, event)
    elif event.kind in ("post", "failure") and targets.could_write(event):
        loss = _after_call(book, event, request)
    elif not book.notes.edits.get(agent) and not (is_resident and book.is_stale):
        return News()
    is_awaited = event.kind in ("pre", "stop") and not book.is_watched and book.survey_seconds < _QUICK_SURVEY
    if is_awaited or not is_resident:
        book.survey()
    if event.kind == "start":
        request.if_sent.append(book.tidy)
    request.if_sent.append(partial(_while_the_model_thinks, book, is_resident))
    edited = set(book.notes.edits.get(agent, ()))
    request.if_sent.append(lambda: book.notes.edits.get(agent, set()).difference_update(edited))
    unnamed = edited.difference(targets.named(event)) if edited else edited
    return News(_as_edits(book, unnamed, index.of(catalog).uses("content")) if unnamed else (), loss)


def go_ahead(event: Event) -> None:
    """For a call that we have not held."""
    if event.kind == "pre" and targets.could_write(event):
        book = journal.of(event.project.root)
        with book.opened():
            book.notes.begin_call(
                _call_key(event), agent_of(event), targets.named(event), targets.is_plain(event)
            )


def _while_the_model_thinks(book: Journal, is_resident: bool) -> None:
    with book.opened():
        book.notes.keep()
    if book.is_unsafe or book.is_rested:
        book.survey()
    if is_resident:
        book.watch()


def _call_key(event: Event) -> str:
    """Codex puts the newest response before a call's id, and that can change while it runs."""
    return f"{agent_of(event)}/{event.call.id.rpartition(':')[2]}"


def _make_safe(book: Journal, event: Event) -> None:
    named = targets.named(event)
    with book.opened():
        for folder in targets.folders(event):
            book.add_checkout_around(folder)
        book.before_call(named, targets.is_plain(event))
    if book.is_unsafe:
        book.survey()
    with book.opened():
        book.notes.give_up_on(agent_of(event))
        book.add_unsurveyed(filter(book.is_beyond_surveys, [*named, *targets.swept(event)]))
        book.notes.keep()


def _after_call(book: Journal, event: Event, request: Request) -> str:
    named, key = targets.named(event), _call_key(event)
    with book.opened():
        span = book.end_call(key, agent_of(event), named, targets.is_plain(event))
        has_removed = any(path not in book.notes.files for path in span.files)
        for folder in targets.folders(event) if has_removed else ():
            book.add_checkout_around(folder)
        needs_survey = bool(book.notes.staged) or (has_removed and not book.is_watched)
    if needs_survey and not span.is_plain:
        book.survey()
    with book.opened():
        if has_removed:  # it may have moved them, or renamed their folder
            book.add_unsurveyed([*named, *filter(span.names, map(os.path.dirname, named))])
        book.notes.credit_commits(span)
        if span.tips and "commit" not in event.call.command:  # a change of branch edits nothing
            book.notes.edits.pop(span.agent, None)
        lost = losses.in_span(book.notes, span, targets.shares(event))
        had_company = bool(lost) and any(not other.is_plain for other in book.notes.company_of(span))
    if "push" not in event.call.command:  # then it is the remote that has dropped them
        lost.tips = [tip for tip in lost.tips if not tip.name.startswith("refs/remotes/")]
    request.if_sent.append(partial(_close_call, book, key))
    return (
        "" if targets.is_undo(event) else telling.record(book.root, event.call.tool, span, lost, had_company)
    )


def _close_call(book: Journal, key: str) -> None:
    with book.opened():
        book.notes.close_call(key)


def _as_edits(book: Journal, paths: set[str], wants_content: bool) -> tuple[FileUse, ...]:
    """A file's content is the lines that git's copy of it lacks."""
    inside = sorted(filter(book.notes.covers, paths))[:_MOST_EDITS]
    if not wants_content:
        return tuple(FileUse(path, writes=True) for path in inside)
    names = {path: f"HEAD:./{os.path.relpath(path, book.root)}" for path in inside}
    committed = repository.contents(book.root, [name for name in names.values() if "./../" not in name])
    edits = []
    for path in inside:
        old = set(committed.get(names[path], b"").splitlines())
        lines = (versions.content_of(path) or b"")[:_LONGEST_EDIT].splitlines()
        edits.append(
            FileUse(
                path, True, b"\n".join(line for line in lines if line not in old).decode(errors="replace")
            )
        )
    return tuple(edits)
