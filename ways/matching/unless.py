"""`unless:`, whose nested triggers keep a way from firing."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ways.base.file_use import FileUse
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching import calls, paths, prompts, states
from ways.matching.index import Index
from ways.matching.match import Match, Miss
from ways.shell import success


def hits(way: Way, event: Event, percent_used: Callable[[], int | None]) -> list[Match]:
    """Before or after a call alike, since the way itself may fire at either."""
    if not way.gates.unless:
        return []
    index = _index_of(way.gates.unless)
    found = prompts.find(index, event.prompt, "normal", lambda _: False).matches
    found += calls.on_action(index, event)
    found += calls.by_name(index, event)
    found += index.hits(Trigger.URLS, event.call.url)
    found += index.hits(Trigger.OUTPUT, event.call.output)
    found += calls.on_reply(index, event)
    if way.delivery.at:  # to read a file is not to have changed it
        found = [hit for hit in found if not hit.is_glance]
    return found + states.find(index.on_state, event, percent_used, [], any_time=True)


@lru_cache(4096)
def _index_of(way: Way) -> Index:
    return Index({way.id: way})


def is_done(way: Way, hit: Match, event: Event, edits: tuple[FileUse, ...]) -> bool:
    """Whether a command that `unless:` names did its work, after whatever else of the call triggers the way.

    Any of the call's commands may have made its `edits`, so after those only the last one counts.
    """
    if not event.call.command:
        return event.kind == "post"
    if not event.call.has_succeeded or hit.trigger != Trigger.COMMANDS:
        return event.call.has_succeeded
    commands, own = event.action.commands, _index_of(way)
    changing = [one for match in calls.on_action(own, event) if not match.is_glance for one in match.commands]
    if paths.find(own, event.project, edits):
        changing += commands[-1:]
    later = commands[max(map(commands.index, changing), default=0) :]
    own_folder = event.project.checked_out(way.layer.under)
    certain = success.certain(event.call.command)
    return any(
        command in later
        and command.written in certain
        and not (way.layer.under and command.folder and _lie_apart(Path(command.folder), own_folder))
        and all(option in hit.rule for option in success.idle_options(command))
        for command in hit.commands
    )


def _lie_apart(one: Path, other: Path) -> bool:
    return not (one.is_relative_to(other) or other.is_relative_to(one))


def has_failed(hit: Match, event: Event) -> bool:
    """A command only as the call's last: in `pytest && git push`, it may be the push that failed."""
    return event.kind == "failure" and (not hit.commands or event.action.commands[-1] in hit.commands)


def applied(match: Match, event: Event, percent_used: Callable[[], int | None]) -> Match | Miss:
    """A hit on one of the way's own commands or files excuses just that one; any other excuses the event.

    So a dry run does not excuse the real command that follows it in the same call.
    """
    for hit in hits(match.way, event, percent_used):
        is_to_be_run = hit.trigger == Trigger.COMMANDS and set(hit.commands).isdisjoint(match.commands)
        if match.way.delivery.at and is_to_be_run:  # it may yet fail
            continue
        remaining = _without(match, hit)
        if not remaining:
            return Miss(match.way, "unless", f'{hit.trigger} "{hit.fragment}"')
        match = remaining
    return match


def _without(match: Match, hit: Match) -> Match | None:
    if hit.files and match.files:
        files = tuple(file for file in match.files if file not in hit.files)
        if not files or files == match.files:
            return None
        commands = tuple(command for command in match.commands if set(command.files) & set(files))
        return replace(match, files=files, commands=commands)
    commands = tuple(command for command in match.commands if command not in hit.commands)
    if not commands or commands == match.commands:
        return None
    return match.narrowed_to(commands)
