"""What a call plainly says about where it writes. The journal finds the rest by looking."""

import os
from contextlib import suppress
from functools import cached_property

from ways.base import worktree
from ways.base.paths import own_place
from ways.checks import targets as shell_targets
from ways.checks.call import CutShort
from ways.hosts.event import Event
from ways.journal import survival

_EDITING = ("sed", "perl", "yq")


def could_write(event: Event) -> bool:
    """An agent's task is not such a call, since the agent's own calls are."""
    if event.call.command:
        return not event.action.only_looks
    return event.call.tool.startswith("mcp__") or any(file.writes for file in event.files)


class Targets:
    def __init__(self, event: Event) -> None:
        self._event = event
        self._commands = event.action.commands if event.call.command else ()
        self._uses = [*event.files, *(file for command in self._commands for file in command.files)]
        self.are_all_named = bool(event.files) and not event.call.command

    @cached_property
    def named(self) -> list[str]:
        """What the call plainly writes or deletes, by a link's own name and by where that leads."""
        paths = [file.path for file in self._uses if file.writes]
        linked = filter(os.path.isfile, map(os.path.realpath, filter(os.path.islink, paths)))
        return list(dict.fromkeys([*map(own_place, paths), *linked]))

    def backups(self) -> set[str]:
        with suppress(CutShort):
            return {copy for command in self._commands for _, copy in shell_targets.backups(command)}
        return set()

    def is_undo(self) -> bool:
        """It keeps what it overwrites itself."""
        run = [command.words[:2] for command in self._commands if command.words[:1] != ("cd",)]
        return run == [("ways", "undo")]

    def folders(self) -> set[str]:
        """Where the call works. Any of these may be in another checkout."""
        found = {str(self._event.project.checkout)}
        for command in self._commands:
            if command.folder and command.words[:1] == ("git",) and "worktree" in command.words:
                found |= {os.path.join(command.folder, word) for word in command.words if word}
            found.add(command.folder or str(self._event.cwd))
        return set(map(os.path.realpath, filter(os.path.isdir, found)))

    @cached_property
    def swept(self) -> list[str]:
        """The folders in which `find` or `rsync` deletes. A checkout counts only if its history goes too."""
        found: list[shell_targets.Target] = []
        with suppress(CutShort):
            for command in self._commands:
                if command.program in ("find", "rsync"):
                    found += shell_targets.of(command, is_powershell=False).found
        sweeps = {one.path: one.takes for one in found if one.deletes and one.takes}
        return [top for top in sweeps if not worktree.git_folder(top) or sweeps[top](f"{top}/.git/HEAD")]

    def shares(self) -> dict[str, float]:
        """How much of a file's work must be left: none after an edit, and all if it is written unread."""
        if not self._commands:
            return dict.fromkeys(self.named, survival.MOST if "Write" in self._event.call.tool_names else 0.0)
        read = {file.path for file in self._uses if not file.writes}
        found: dict[str, float] = {}
        for command in self._commands:
            for file in command.files:
                if file.writes and command.program in _EDITING and not command.written.redirects:
                    found[own_place(file.path)] = 0.0
                elif file.writes and file.path not in read:
                    found[own_place(file.path)] = survival.ALL
        return found
