"""What a call plainly says about where it writes. The journal finds the rest by looking."""

import os
from typing import TYPE_CHECKING

from ways.base.file_use import FileUse
from ways.hosts.event import Event
from ways.journal import survival

if TYPE_CHECKING:
    from ways.shell.command import SimpleCommand

_EDITING = ("sed", "perl", "yq")


def could_write(event: Event) -> bool:
    """An agent's task is not such a call, since the agent's own calls are."""
    if event.call.command:
        from ways.shell import harmless  # the shell parser is slow to import

        return not harmless.only_looks(event.action)
    return event.call.tool.startswith("mcp__") or any(file.writes for file in event.files)


def is_plain(event: Event) -> bool:
    return bool(event.files) and not event.call.command


def is_undo(event: Event) -> bool:
    """It keeps what it overwrites itself."""
    return [command.words[:2] for command in _commands(event) if command.words[:1] != ("cd",)] == [
        ("ways", "undo")
    ]


def named(event: Event) -> list[str]:
    """What the call plainly writes or deletes, by a link's own name and by where that leads."""
    paths = [file.path for file in _uses(event) if file.writes]
    return list(dict.fromkeys([*map(_real, paths), *filter(os.path.isfile, map(os.path.realpath, paths))]))


def _commands(event: Event) -> "tuple[SimpleCommand, ...]":
    return event.action.commands if event.call.command else ()


def _uses(event: Event) -> list[FileUse]:
    return [*event.files, *(file for command in _commands(event) for file in command.files)]


def _real(path: str) -> str:
    """Of a link, its own place."""
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def folders(event: Event) -> set[str]:
    """Where the call works. Any of these may be in another checkout."""
    found = {str(event.project.checkout)}
    for command in _commands(event):
        if command.folder and command.words[:1] == ("git",) and "worktree" in command.words:
            found |= {os.path.join(command.folder, word) for word in command.words if word}
        found.add(command.folder or str(event.cwd))
    return set(map(os.path.realpath, filter(os.path.isdir, found)))


def swept(event: Event) -> list[str]:
    """The folders in which `find` or `rsync` is told to delete."""
    paths = []
    for command in _commands(event):
        words = [word for word in command.words if word]
        if command.folder and words[:1] in (["find"], ["rsync"]) and any("-delete" in word for word in words):
            paths += [os.path.realpath(os.path.join(command.folder, word)) for word in words[1:]]
    return list(filter(os.path.isdir, paths))


def shares(event: Event) -> dict[str, float]:
    """How much of a file's work must be left: none after an edit, and all if it is written unread."""
    if not event.call.command:
        return dict.fromkeys(named(event), survival.MOST if "Write" in event.call.tool_names else 0.0)
    read = {file.path for file in _uses(event) if not file.writes}
    found: dict[str, float] = {}
    for command in event.action.commands:
        program = os.path.basename(command.words[0] or "") if command.words else ""
        for file in command.files:
            if file.writes and program in _EDITING and not command.written.redirects:
                found[_real(file.path)] = 0.0
            elif file.writes and file.path not in read:
                found[_real(file.path)] = survival.ALL
    return found
