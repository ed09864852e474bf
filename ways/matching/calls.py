"""The triggers on a tool call: its tool, its commands, and its files whether or not a shell reaches them."""

import os
from collections.abc import Container, Iterable
from dataclasses import replace

from ways.base.file_use import FileUse
from ways.catalog.trigger import Trigger
from ways.hosts import mcp
from ways.hosts.event import Event
from ways.matching import commands, paths
from ways.matching.index import Index
from ways.matching.match import Match

_FILE_KEYS = ("files", "reads", "globs", "content")
Folders = Container[str | None] | None


def on_action(index: Index, event: Event, folders: Folders = None) -> list[Match]:
    """With `folders`, only the commands that run in one of them and the files that lie in one."""
    found = paths.find(index, event.project, _within(event.named_files, folders))
    if not event.call.command:
        return found
    if index.uses("commands"):
        for match in commands.find(index, event.action):
            here = tuple(one for one in match.commands if folders is None or one.folder in folders)
            if here or not match.commands:
                found.append(replace(match, commands=here))
    if any(map(index.uses, _FILE_KEYS)):
        for command in event.action.commands:
            for match in paths.find(index, event.project, _within(command.files, folders)):
                found.append(replace(match, commands=(command,)))
    return found


def _within(files: Iterable[FileUse], folders: Folders) -> list[FileUse]:
    return [file for file in files if folders is None or os.path.dirname(file.path) in folders]


def on_tool(index: Index, event: Event) -> list[Match]:
    """`tool_name:`, `urls:` and `output:`."""
    found = [match for match in by_name(index, event) if event.kind in match.way.triggers.tool_event]
    if found and event.call.tool.startswith("mcp__"):
        found = _with_their_content(found, index, event)
    if event.kind == "pre":
        return found + index.hits(Trigger.URLS, event.call.url)
    return found + index.hits(Trigger.OUTPUT, event.call.output)


def _with_their_content(matches: list[Match], index: Index, event: Event) -> list[Match]:
    """A way that also has `content:` needs that in the call's arguments."""
    arguments = "\n".join(text for _, text in mcp.texts(event.call.arguments))
    hit = {match.way for match in index.hits(Trigger.CONTENT, arguments)}
    return [match for match in matches if match.way in hit or "content" not in match.way.triggers.regexes]


def on_reply(index: Index, event: Event) -> list[Match]:
    return index.hits(Trigger.REPLY, event.previous_reply or "") if event.kind == "stop" else []


def by_name(index: Index, event: Event) -> list[Match]:
    return [match for name in event.call.tool_names for match in index.hits(Trigger.TOOL_NAME, name)]
