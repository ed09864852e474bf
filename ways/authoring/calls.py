"""A tool call that a test describes: a command, a file that is read or written, or an output."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ways.base.errors import WaysError
from ways.base.file_use import FileUse
from ways.hosts.event import Call, Event

KEYS = ("command", "file", "content", "read", "output")
_SHOWN = 80  # characters


@dataclass(frozen=True)
class Case:
    command: str = ""
    file: str = ""  # is written
    content: str = ""  # to that file
    read: str = ""
    output: str = ""

    def __str__(self) -> str:
        named = [(key, getattr(self, key)) for key in KEYS]
        return ", ".join(f'{key} "{" ".join(value.split())[:_SHOWN]}"' for key, value in named if value)

    def under(self, folder: str) -> "Case":
        """A nested way's case may give its path from that folder, or from the project's root."""

        def rooted(path: str) -> str:
            is_placed = not path or path.startswith((f"{folder}/", "~"))
            return path if is_placed else os.path.join(folder, path)

        return replace(self, file=rooted(self.file), read=rooted(self.read))

    def events(self, blank: Event) -> list[Event]:
        """What the hook would be told of this call. `blank` says where it is made, and by whom."""
        if self.file:
            return [
                replace(
                    blank, call=Call("Write"), files=(FileUse(_at(blank, self.file), True, self.content),)
                )
            ]
        if self.read:
            read = FileUse(_at(blank, self.read), writes=False)
            return [replace(blank, call=Call("Read", only_looks=True), files=(read,))]
        before = replace(blank, call=Call("Bash", command=self.command))
        events = [before] if self.command else []
        if self.output:
            events.append(replace(before, kind="post", call=replace(before.call, output=self.output)))
        return events


def described_by(values: Mapping[str, object], source: str) -> Case | None:
    """None if the values describe no call."""
    given = {}
    for key in KEYS:
        value = values.get(key, "")
        if not isinstance(value, str) or "\0" in value:
            raise WaysError(f"{source}: `{key}` must be text")
        given[key] = value
    call = Case(**given)
    if call.content and not call.file:
        raise WaysError(f"{source}: `content` is the text that is written, so it needs a `file`")
    actions = list(filter(None, (call.command or call.output, call.file, call.read)))
    if len(actions) > 1:
        raise WaysError(f"{source}: give a command, a `file` or a `read`, each on a line of its own")
    return call if actions else None


def _at(event: Event, path: str) -> str:
    return os.path.normpath(event.cwd / os.path.expanduser(path))
