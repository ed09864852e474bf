"""The triggers on what a tool call does: its commands, and its files whether or not a shell reaches them."""

from dataclasses import replace

from ways.hosts.event import Event
from ways.matching import paths
from ways.matching.index import Index
from ways.matching.match import Match

_FILE_KEYS = ("files", "reads", "globs", "content")


def on_action(index: Index, event: Event) -> list[Match]:
    found = paths.find(index, event.project, event.files)
    if not event.command:
        return found
    if index.uses("commands"):
        from ways.matching import commands  # the shell parser is slow to import

        found += commands.find(index, event.action)
    if any(map(index.uses, _FILE_KEYS)):
        for command in event.action.commands:
            for match in paths.find(index, event.project, command.files):
                found.append(replace(match, commands=(command,)))
    return found
