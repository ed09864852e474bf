"""What a test describes in place of a prompt: a command, a file, an output, or the agent's reply."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

from ways.base.errors import WaysError
from ways.base.file_use import FileUse
from ways.hosts.event import Call, Event

_SHOWN = 80  # characters


@dataclass(frozen=True)
class Case:
    command: str = ""
    file: str = ""  # is written
    content: str = ""  # to that file
    read: str = ""
    output: str = ""
    reply: str = ""

    def __str__(self) -> str:
        given = vars(self).items()
        return ", ".join(f'{key} "{" ".join(value.split())[:_SHOWN]}"' for key, value in given if value)

    def events(self, blank: Event) -> list[Event]:
        """What the hook would be told. `blank` says where this happens, and to whom."""
        if self.reply:
            return [replace(blank, kind="stop", previous_reply=self.reply)]
        if self.file or self.read:
            path = os.path.normpath(blank.cwd / os.path.expanduser(self.file or self.read))
            call = Call("Write") if self.file else Call("Read", only_looks=True)
            return [replace(blank, call=call, files=(FileUse(path, bool(self.file), self.content),))]
        call = Call("Bash", command=self.command)
        events = [replace(blank, call=call)] if self.command else []
        if self.output:
            events.append(replace(blank, kind="post", call=replace(call, output=self.output)))
        return events


KEYS = tuple(field.name for field in fields(Case))


def described_by(values: Mapping[str, object], folder: str = "") -> Case | None:
    """None if they describe none. A path may start at a nested way's `folder`, or at the project's root."""
    given = {}
    for key in KEYS:
        value = values.get(key, "")
        if not isinstance(value, str) or "\0" in value:
            raise WaysError(f"`{key}` must be text")
        if key in ("file", "read") and value and not value.startswith((f"{folder}/", "~")):
            value = os.path.join(folder, value)
        given[key] = value
    call = Case(**given)
    if call.content and not call.file:
        raise WaysError("`content` is the text that is written, so it needs a `file`")
    actions = list(filter(None, (call.command or call.output, call.file, call.read, call.reply)))
    if len(actions) > 1:
        raise WaysError("give a command, a `file`, a `read` or a `reply`, each on a line of its own")
    return call if actions else None
