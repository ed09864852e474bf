"""What each event means for the journal."""

import os
from collections.abc import Callable
from itertools import filterfalse
from typing import NamedTuple

from ways.base.file_use import FileUse
from ways.catalog.layers import Catalog
from ways.engine.request import Request
from ways.engine.targets import Targets, could_write
from ways.hosts.event import Event
from ways.journal import copies, journal, losses, repository, telling, versions
from ways.journal.whose import Work

_QUICK_SURVEY = 0.1  # seconds; an event waits for one that is no slower
_MOST_EDITS = 5_000  # of one call
_MOST_READ = 200  # of those, for their content
_LONGEST_EDIT = 1 << 18


class News(NamedTuple):
    edits: tuple[FileUse, ...] = ()  # that the agent's calls made and did not name
    loss: str = ""


def is_on(catalog: Catalog) -> bool:
    return catalog.own_config.journal and catalog.own_config.enabled


def work(event: Event, catalog: Catalog) -> Work:
    return Work(journal.of(event.project.root).notes, _agent_of(event)) if is_on(catalog) else Work()


def _agent_of(event: Event) -> str:
    return f"{event.agent.session}/{event.agent.id}"


class Journaling:
    """For one event."""

    def __init__(self, event: Event, request: Request) -> None:
        self._event = event
        self._afterwards = request.if_sent
        self._if_lost = request.if_lost
        self._is_resident = request.store.resident
        self._book = journal.of(event.project.root)
        self._agent = _agent_of(event)
        # Codex puts the newest response before a call's id, and that can change while it runs.
        self._call = f"{self._agent}/{event.call.id.rpartition(':')[2]}"
        self._writes = event.kind in ("pre", "post", "failure") and could_write(event)
        self._targets = Targets(event)

    def arrive(self, wants_content: bool, needs_every_edit: Callable[[], bool]) -> News:
        """Before the event is matched."""
        book, kind, loss = self._book, self._event.kind, ""
        if kind in ("start", "prompt"):
            with book.opened():
                book.begin_turn(self._agent)
        elif self._writes and kind == "pre":
            self._make_safe()
        elif self._writes:
            loss = self._after_call()
        elif not (self._is_resident and book.is_behind) and not book.notes.edits.get(self._agent):
            return News()
        is_quick = kind in ("pre", "stop") and book.survey_seconds < _QUICK_SURVEY
        if not self._is_resident or (not book.is_watched and (is_quick or needs_every_edit())):
            book.survey()
        if kind == "start":
            self._afterwards.append(book.tidy)
        self._afterwards.append(self._while_the_model_thinks)
        edited = book.take_edits(self._agent)
        self._if_lost.append(lambda: book.notes.edits.setdefault(self._agent, set()).update(edited))
        return News(self._as_edits(edited, wants_content) if edited else (), loss)

    def depart(self, is_held: bool) -> None:
        """A held call may destroy work, so its retry waits for a survey however slow that is."""
        book, targets = self._book, self._targets
        if not self._writes or self._event.kind != "pre":
            return
        with book.opened():
            if is_held:
                book.is_unsafe |= book.is_behind and not book.is_watched
            else:
                self._keep_targets()  # a call that ended while this one was checked has dropped them
                book.notes.begin_call(self._call, self._agent, targets.named, targets.are_all_named)

    def _while_the_model_thinks(self) -> None:
        book = self._book
        if book.is_unsafe or book.is_rested:
            book.survey()
        with book.opened():
            book.notes.keep()
        if self._is_resident:
            book.watch()

    def _make_safe(self) -> None:
        book, targets = self._book, self._targets
        with book.opened():
            for folder in targets.folders():
                book.add_checkout_around(folder)
            book.look(targets.named, targets.are_all_named)
        if book.is_unsafe:
            book.survey()
        with book.opened():
            book.notes.give_up_on(self._agent)
            self._keep_targets()

    def _keep_targets(self) -> None:
        book, targets = self._book, self._targets
        named = filterfalse(copies.would_go_with, targets.named)
        book.add_unsurveyed(filter(book.is_beyond_surveys, [*named, *targets.swept]))
        book.notes.keep()

    def _after_call(self) -> str:
        book, targets, call = self._book, self._targets, self._event.call
        with book.opened():
            span = book.end_call(self._call, self._agent, targets.named, targets.are_all_named)
            has_removed = any(path not in book.notes.files for path in span.files)
            for folder in targets.folders() if has_removed else ():
                book.add_checkout_around(folder)
            needs_survey = bool(book.notes.staged) or (has_removed and not book.is_watched)
        if needs_survey and not span.is_plain:
            book.survey()
        self._afterwards.append(self._close_call)
        with book.opened():
            folders = filter(span.names, map(os.path.dirname, targets.named))  # it may have renamed these
            outside = filter(book.is_beyond_surveys, targets.named if span.files else ())  # as for a patch
            book.add_unsurveyed([*targets.named, *folders, *targets.backups()] if has_removed else outside)
            book.notes.credit_commits(span)
            if span.tips and "commit" not in call.command:  # a change of branch edits nothing
                book.notes.edits.pop(span.agent, None)
            lost = losses.in_span(book.notes, span, targets.shares(), is_push="push" in call.command)
            if not any(lost) or targets.is_undo():
                return ""
            return telling.record(book.root, call.tool, span, lost, book.notes)

    def _close_call(self) -> None:
        with self._book.opened():
            self._book.notes.close_call(self._call)

    def _as_edits(self, edited: set[str], wants_content: bool) -> tuple[FileUse, ...]:
        unnamed = edited.difference(self._targets.named)
        paths = sorted(filter(self._book.notes.covers, unnamed))[:_MOST_EDITS]
        contents = _new_lines(self._book.root, paths[:_MOST_READ]) if wants_content else {}
        return tuple(FileUse(path, True, contents.get(path, "")) for path in paths)


def _new_lines(root: str, paths: list[str]) -> dict[str, str]:
    """Of each file, those that git's copy of it lacks."""
    names = {path: f"HEAD:./{os.path.relpath(path, root)}" for path in paths}
    committed = repository.contents(root, [name for name in names.values() if "./../" not in name])
    found = {}
    for path, name in names.items():
        old = set(committed.get(name, b"").splitlines())
        lines = (versions.content_of(path) or b"")[:_LONGEST_EDIT].splitlines()
        found[path] = b"\n".join(line for line in lines if line not in old).decode(errors="replace")
    return found
