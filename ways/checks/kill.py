"""The check `kill`: ending processes by a name that many unrelated ones have."""

import re
from typing import TYPE_CHECKING

from ways.checks import git_command, wording
from ways.checks.call import Call
from ways.checks.registry import Precheck
from ways.session.findings import Finding

if TYPE_CHECKING:
    from ways.shell import SimpleCommand

_BROAD = (
    r"(?i)\^?(node|nodejs|npm|npx|pnpm|yarn|bun|deno|python[\d.]*|java|ruby|php|dotnet|(ba|z)?sh|ssh|tmux"
    r"|(google )?chrome|chromium|firefox|electron|code|claude|codex)(\.exe)?\$?"
)
_VALUED = ("-u", "-U", "--user", "--signal")
# With one of these a command picks by more than the name, or ends nothing.
_NARROWING = ("-P", "--parent", "-g", "--pgroup", "-t", "--terminal", "-F", "--pidfile", "-n", "--newest")
_HARMLESS = ("-0", "-l", "-a", "-h", "--help", "-WhatIf")


def _looks_at_command(command: "SimpleCommand") -> bool:
    program = git_command.program(command).lower()
    return program in ("pkill", "killall", "kill", "taskkill", "stop-process") and not command.is_remote


def _run(call: Call) -> Finding | None:
    from ways.shell import options  # the shell parser is slow to import

    command = call.command
    if command and git_command.program(command) == "kill":
        command = _source_of_ids(call, command)
    if not command:
        return None
    arguments = options.parse(command.words[1:], _VALUED, clusters=False)
    names = [name for name in arguments.operands if name and re.fullmatch(_BROAD, name)]
    is_by_session = git_command.program(command) != "killall" and arguments.has("-s", "--session")
    if not names or is_by_session or arguments.has(*_NARROWING, *_HARMLESS):
        return None
    return Finding(
        f"This signals every process that matches {wording.listed(names)}, not only those that you started. "
        "The user's editor, servers and other agents may be among them.",
        tuple(f"processes named {name}" for name in names),
    )


def _source_of_ids(call: Call, kill: "SimpleCommand") -> "SimpleCommand | None":
    """The search in `kill $(pgrep node)` or `pgrep node | xargs kill`."""
    if None not in kill.words or "-0" in kill.words or not call.earlier:
        return None
    return call.earlier[-1] if git_command.program(call.earlier[-1]) in ("pgrep", "pidof") else None


PRECHECKS = {"kill": Precheck(_run, _looks_at_command)}
