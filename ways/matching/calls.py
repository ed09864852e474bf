"""The triggers on a tool call: its tool, its commands, and its files whether or not a shell reaches them."""

import os
from collections.abc import Container, Iterable
from dataclasses import replace

from ways.base.file_use import FileUse
from ways.catalog.trigger import Trigger
from ways.hosts.event import Event
from ways.matching import paths
from ways.matching.index import Index
from ways.matching.match import Match

_FILE_KEYS = ("files", "reads", "globs", "content")
Folders = Container[str | None] | None


def on_action(index: Index, event: Event, folders: Folders = None) -> list[Match]:
    """With `folders`, only the commands that run in one of them and the files that lie in one."""
    found = paths.find(index, event.project, _within(event.files, folders))
    if not event.call.command:
        return found
    if index.uses("commands"):
        found += _on_commands(index, event, folders)
    if any(map(index.uses, _FILE_KEYS)):
        for command in event.action.commands:
            for match in paths.find(index, event.project, _within(command.files, folders)):
                found.append(replace(match, commands=(command,)))
    return found


def _on_commands(index: Index, event: Event, folders: Folders) -> list[Match]:
    from ways.matching import commands  # the shell parser is slow to import

    found = []
    for match in commands.find(index, event.action):
        here = tuple(command for command in match.commands if folders is None or command.folder in folders)
        if here or not match.commands:
            found.append(replace(match, commands=here))
    return found


def _within(files: Iterable[FileUse], folders: Folders) -> list[FileUse]:
    return [file for file in files if folders is None or os.path.dirname(file.path) in folders]


def on_tool(index: Index, event: Event) -> list[Match]:
    """`tool_name:`, `urls:` and `output:`."""
    found = [match for match in by_name(index, event) if event.kind in match.way.triggers.tool_event]
    if event.kind == "pre":
        return found + index.hits(Trigger.URLS, event.call.url)
    return found + index.hits(Trigger.OUTPUT, event.call.output)


def by_name(index: Index, event: Event) -> list[Match]:
    return [match for name in event.call.tool_names for match in index.hits(Trigger.TOOL_NAME, name)]
