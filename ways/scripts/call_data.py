"""What a script is told of the call that triggered it. It is data, never exported as itself."""

import json
import shlex
from collections.abc import Iterable, Sequence
from typing import Any

from ways.base.file_use import FileUse
from ways.hosts.event import Event
from ways.scripts.environment import VARIABLE_PREFIX
from ways.shell import SimpleCommand

MAX_VALUE = 30_000  # characters; Linux refuses to start a program with a variable over 128 KB
UNKNOWN = "<unknown>"
ANY_VARIABLE = f"{VARIABLE_PREFIX}*"  # stands for each variable that the call does not name
_END = "<end>"
_MAX_EARLIER = MAX_VALUE // 10  # characters of one earlier command


def of_part(
    event: Event, command: SimpleCommand | None = None, file: FileUse | None = None
) -> dict[str, str]:
    file = file or next(iter(event.files), None)
    texts = {
        "FILE": file.path if file else "",
        "WAYS_COMMAND": event.call.command,
        "WAYS_PROMPT": event.prompt,
    }
    values = {name: text[:MAX_VALUE] for name, text in texts.items() if text}
    if command:
        return values | _of_command(command, event.action.commands)
    if event.call.command:  # its output hit, and that does not say which of its commands printed it
        values["WAYS_COMMAND_DIR"] = _shared_folder(event.action.commands) or UNKNOWN
    return values


def as_json(event: Event, command: SimpleCommand | None, file: FileUse | None) -> str:
    """For a `precheck.py`. What the call's text does not settle is null."""
    commands = event.action.commands if command else ()
    earlier = commands[: commands.index(command)] if command else ()
    call = {
        "tool": event.call.tool,
        "input": event.host.wire.for_script(event, file).get("tool_input", {}),
        "cwd": str(event.cwd),
        "file": vars(file) if file else None,
        "files": list(map(vars, event.files)),
        "command": _described(command, event) if command else None,
        "earlier": [_described(other, event) for other in earlier],
    }
    return json.dumps(call)


def _described(command: SimpleCommand, event: Event) -> dict[str, Any]:
    return {
        "words": command.words,
        "folder": command.folder,
        "variables": dict(command.variables),
        "hides_variables": command.hides_variables or not event.host.has_own_environment,
        "stdin": command.stdin,
        "files": list(map(vars, command.files)),
    }


def _of_command(command: SimpleCommand, commands: Sequence[SimpleCommand]) -> dict[str, str]:
    earlier = commands[: commands.index(command)]
    values = {
        "WAYS_COMMAND_DIR": _known(command.folder),
        "WAYS_COMMAND_WORDS": _quoted(command.words),
        "WAYS_COMMAND_INPUT": _known(command.stdin),
        "WAYS_COMMAND_EARLIER": _listed(earlier),
    }
    values = {name: value for name, value in values.items() if value}
    for name, value in command.variables.items():
        values[VARIABLE_PREFIX + name] = _known(value)
    if command.hides_variables:
        values[ANY_VARIABLE] = UNKNOWN
    return values


def _shared_folder(commands: Iterable[SimpleCommand]) -> str | None:
    folders = {command.folder for command in commands if command.words[:1] not in (("cd",), ("pushd",))}
    return folders.pop() if len(folders) == 1 else None


def _known(text: str | None) -> str:
    return UNKNOWN if text is None or len(text) > MAX_VALUE else text


def _quoted(words: Iterable[str | None], room: int = MAX_VALUE) -> str:
    """Shell words. What there is no room for is unknown, and is never cut in the middle of a quote."""
    quoted = []
    for word in words:
        text = shlex.quote(_known(word))
        if len(text) >= room:
            text = shlex.quote(UNKNOWN)
        quoted.append(text)
        room -= len(text) + 1
        if room < 0:
            break
    return " ".join(quoted)


def _listed(commands: Sequence[SimpleCommand]) -> str:
    """The latest commands that fit. One unknown command stands for the rest."""
    listed, room = [], MAX_VALUE
    for command in reversed(commands):
        text = f"{_quoted((command.folder, *command.words), _MAX_EARLIER)} {shlex.quote(_END)}"
        room -= len(text) + 1
        if room < 0:
            listed.append(shlex.join((UNKNOWN, UNKNOWN, _END)))
            break
        listed.append(text)
    return " ".join(reversed(listed))
