"""What each event means for the journal, and the line that tells of a loss."""

import os
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ways.base import screen
from ways.base.file_use import FileUse
from ways.base.project import project_around
from ways.catalog.layers import Catalog
from ways.engine.request import Request
from ways.hosts.event import Event
from ways.journal import copies, journal, losses, repository, survival, undo, versions
from ways.journal.journal import Journal
from ways.journal.notes import Span
from ways.journal.versions import PERSON
from ways.journal.whose import Work
from ways.matching import index

_QUICK_SURVEY = 0.1  # seconds; an event waits for one that is no slower
_MOST_OUTSIDE = 5_000  # files that one call names
_MOST_EDITS = 200
_LONGEST_EDIT = 1 << 18
_EDITING = ("sed", "perl", "yq")


class News(NamedTuple):
    edits: tuple[FileUse, ...] = ()  # that the agent's calls made and did not name
    loss: str = ""


def is_on(catalog: Catalog) -> bool:
    return catalog.own_config.journal and catalog.own_config.enabled


def work(event: Event, catalog: Catalog) -> Work:
    return Work(journal.of(event.project.root), agent_of(event)) if is_on(catalog) else Work()


def agent_of(event: Event) -> str:
    return f"{event.agent.session}/{event.agent.id}"


def could_write(event: Event) -> bool:
    """An agent's task is not such a call, since the agent's own calls are."""
    if event.call.command:
        from ways.shell import harmless  # the shell parser is slow to import

        return not harmless.only_looks(event.action)
    return event.call.tool.startswith("mcp__") or any(file.writes for file in event.files)


def arrive(event: Event, request: Request, catalog: Catalog) -> News:
    """Before an event is matched."""
    book, agent, is_resident = journal.of(event.project.root), agent_of(event), request.store.resident
    loss = ""
    if event.kind in ("start", "prompt"):
        with book.opened():
            book.begin_turn(agent)
    elif event.kind == "pre" and could_write(event):
        _make_safe(book, event, is_resident)
    elif event.kind in ("post", "failure") and could_write(event):
        loss = _after_call(book, event, request)
    elif not book.edits.get(agent) and not (is_resident and book.is_stale):
        return News()
    is_awaited = (
        event.kind in ("pre", "stop") and not book.is_watched and book.notes.survey_seconds < _QUICK_SURVEY
    )
    if is_awaited or not is_resident:
        book.survey()
    if event.kind == "start":
        request.if_sent.append(copies.tidy)
    request.if_sent.append(partial(_while_the_model_thinks, book, is_resident))
    edited = set(book.edits.get(agent, ()))
    request.if_sent.append(lambda: book.edits.get(agent, set()).difference_update(edited))
    unnamed = edited.difference(_named(event)) if edited else edited
    return News(_as_edits(book, unnamed, index.of(catalog).uses("content")) if unnamed else (), loss)


def go_ahead(event: Event, request: Request) -> None:
    """For a call that we have not held."""
    if event.kind == "pre" and could_write(event):
        book = journal.of(event.project.root)
        with book.opened():
            book.begin_call(_call_key(event), agent_of(event), _named(event), _is_plain(event))
            if not request.store.resident:
                book.save()


def _while_the_model_thinks(book: Journal, is_resident: bool) -> None:
    with book.opened():
        book.keep()
        book.save()
    if book.is_unsafe or book.is_rested:
        book.survey()
    if is_resident:
        book.watch()


def _call_key(event: Event) -> str:
    """Codex puts the newest response before a call's id, and that can change while it runs."""
    return f"{agent_of(event)}/{event.call.id.rpartition(':')[2]}"


def _is_plain(event: Event) -> bool:
    return bool(event.files) and not event.call.command


def _uses(event: Event) -> list[FileUse]:
    commands = event.action.commands if event.call.command else ()
    return [*event.files, *(file for command in commands for file in command.files)]


def _real(path: str) -> str:
    """Of a link, its own place."""
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def _named(event: Event) -> list[str]:
    """What the call plainly writes or deletes, by a link's own name and by where that leads."""
    paths = [file.path for file in _uses(event) if file.writes]
    return list(dict.fromkeys([*map(_real, paths), *filter(os.path.isfile, map(os.path.realpath, paths))]))


def _make_safe(book: Journal, event: Event, is_resident: bool) -> None:
    named = _named(event)
    with book.opened():
        for folder in _folders(event, named):
            if not book.covers(f"{folder}/") or os.path.lexists(f"{folder}/.git"):
                book.add_checkout(os.path.realpath(project_around(Path(folder)).root))
        book.look(named)
    if book.is_unsafe or (not is_resident and event.call.command):
        book.survey()
    with book.opened():
        book.add_outside(_beyond_surveys(book, [*named, *_swept(event)]))
        book.keep()


def _folders(event: Event, named: list[str]) -> set[str]:
    """Where the call works. Any of these may be in another checkout."""
    folders = {str(event.project.checkout)}
    for command in event.action.commands if event.call.command else ():
        if command.folder and command.words[:1] == ("git",) and "worktree" in command.words:
            folders |= {os.path.join(command.folder, word) for word in command.words if word}
        folders.add(command.folder or str(event.cwd))
    return set(map(os.path.realpath, filter(os.path.isdir, folders)))


def _swept(event: Event) -> list[str]:
    """The folders in which `find` or `rsync` is told to delete."""
    paths = []
    for command in event.action.commands if event.call.command else ():
        words = [word for word in command.words if word]
        if command.folder and words[:1] in (["find"], ["rsync"]) and any("-delete" in word for word in words):
            paths += [os.path.realpath(os.path.join(command.folder, word)) for word in words[1:]]
    return list(filter(os.path.isdir, paths))


def _beyond_surveys(book: Journal, paths: list[str]) -> list[str]:
    """Outside every checkout, or in one that would go whole, and so take git's own copies with it."""
    found: list[str] = []
    for path in paths:
        repositories = [f"{top}/.git" for top in book.notes.tips if f"{top}/.git/".startswith(f"{path}/")]
        if book.covers(path) and not repositories:
            continue
        if os.path.islink(path) or not os.path.isdir(path):
            found.append(path)
        elif not versions.holds_dependencies(path):
            walked = (file for _, files in versions.walk(path, with_git=True) for file in files)
            found += islice(walked, max(0, _MOST_OUTSIDE - len(found)))
    return found


def _after_call(book: Journal, event: Event, request: Request) -> str:
    named, key = _named(event), _call_key(event)
    with book.opened():
        span = book.end_call(key, agent_of(event), named, _is_plain(event))
        book.add_outside(_beyond_surveys(book, named) if span.files else ())  # where they may have moved
        may_have_moved = not book.is_watched and any(path not in book.notes.files for path in span.files)
        needs_survey = not span.is_plain and (may_have_moved or bool(book.notes.staged))
        span.staged = book.notes.staged | span.staged
    if needs_survey:
        book.survey()
    with book.opened():
        book.credit_commits(span)
        if span.tips and "commit" not in event.call.command:  # a change of branch edits nothing
            book.edits.pop(span.agent, None)
        lost = losses.Lost() if _is_undo(event) else losses.in_span(book, span, _shares(event))
    request.if_sent.append(partial(_close_call, book, key))
    return _recorded(book, span, lost, event)


def _close_call(book: Journal, key: str) -> None:
    with book.opened():
        book.close_call(key)


def _is_undo(event: Event) -> bool:
    """It keeps what it overwrites itself."""
    commands = event.action.commands if event.call.command else ()
    return [command.words[:2] for command in commands if command.words[:1] != ("cd",)] == [("ways", "undo")]


def _shares(event: Event) -> dict[str, float]:
    """How much of a file's work must be left: none after an edit, and all if it is written unread."""
    if not event.call.command:
        return dict.fromkeys(_named(event), survival.MOST if "Write" in event.call.tool_names else 0.0)
    read = {file.path for file in _uses(event) if not file.writes}
    shares: dict[str, float] = {}
    for command in event.action.commands:
        for file in command.files:
            if (
                file.writes
                and command.words
                and os.path.basename(command.words[0] or "") in _EDITING
                and not command.written.redirects
            ):
                shares[_real(file.path)] = 0.0
            elif file.writes and file.path not in read:
                shares[_real(file.path)] = survival.ALL
    return shares


def _recorded(book: Journal, span: Span, lost: losses.Lost, event: Event) -> str:
    """Everything goes on the list of `ways undo`. The line is about what was not this agent's own."""
    if "push" not in event.call.command:  # then it is the remote that has dropped them
        lost.tips = [tip for tip in lost.tips if not tip.name.startswith("refs/remotes/")]
    earlier = {path: version for path, version in lost.staged.items() if path in lost.files}
    entry = undo.Entry(book.root, event.call.tool, lost.staged | lost.files, lost.tips)
    if not entry.files and not entry.tips:
        return ""
    way_back = "no copy could be kept"
    with suppress(OSError):
        if earlier:
            undo.add(undo.Entry(book.root, f"{event.call.tool}, as staged", earlier))
        undo.add(entry)
        way_back = _way_back(entry)
    own = (span.agent,)
    files = {path: version for path, version in entry.files.items() if version.owners != own}
    tips = [tip for tip in entry.tips if tuple(tip.owners) != own]
    if not files and not tips:
        return ""
    owners = [*(version.owners for version in files.values()), *(tip.owners for tip in tips)]
    whose = "the user's" if any(PERSON in each for each in owners) else "another agent's"
    names = undo.Entry(book.root, "", files, tips).names()
    caller = (
        "This call, or one that ran beside it,"
        if any(not other.is_plain for other in book.company_of(span))
        else "This call"
    )
    return screen.line(f"{caller} removed {whose} work that is nowhere else: {names}; {way_back}.")


def _way_back(entry: undo.Entry) -> str:
    unkept = {path: version for path, version in entry.files.items() if not version.is_kept}
    if not unkept:
        return "`ways undo 1` brings it back"
    if len(unkept) == len(entry.files) and not entry.tips:
        return "no copy was kept, for lack of room"
    names = undo.Entry(entry.project, "", unkept).names()
    return f"`ways undo 1` brings back all but {names}, for which there was no room"


def _as_edits(book: Journal, paths: set[str], wants_content: bool) -> tuple[FileUse, ...]:
    """A file's content is the lines that git's copy of it lacks."""
    inside = sorted(filter(book.covers, paths))[:_MOST_EDITS]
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
