"""The check `kill`: ending processes by a name that many unrelated ones have."""

import re
from collections.abc import Sequence

from ways.checks import wording
from ways.checks.call import Call
from ways.session.findings import Finding
from ways.shell import SimpleCommand

_KILLERS = ("pkill", "killall", "kill", "taskkill", "stop-process")
_BROAD = (
    r"(?i)\^?(node|nodejs|npm|npx|pnpm|yarn|bun|deno|python[\d.]*|java|ruby|php|dotnet|(ba|z)?sh|ssh|tmux"
    r"|(google )?chrome|chromium|firefox|electron|code|claude|codex)(\.exe)?\$?"
)
_VALUED = "-u -U --user --signal"
# With one of these a command picks by more than the name, or ends nothing.
_NARROWING = ("-P", "--parent", "-g", "--pgroup", "-t", "--terminal", "-F", "--pidfile", "-n", "--newest")
_HARMLESS = ("-0", "-l", "-a", "-h", "--help", "-WhatIf")


def looks_at_command(command: SimpleCommand) -> bool:
    return command.program.lower() in _KILLERS and not command.is_remote


def run(call: Call) -> Finding | None:
    if _is_for_all(call.command):
        return Finding("This signals every process of a user, and not only those that you started.")
    patterns = _searched_for(call) if call.command.program == "kill" else _patterns(call.command)
    choices = (name.strip("()") for pattern in patterns for name in (pattern or "").split("|"))
    names = [name for name in choices if re.fullmatch(_BROAD, name)]
    if not names:
        return None
    return Finding(
        f"This signals every process that matches {wording.listed(names)}, not only those that you started. "
        "The user's editor, servers and other agents may be among them.",
        tuple(f"processes named {name}" for name in names),
    )


def _is_for_all(command: SimpleCommand) -> bool:
    """As `kill -9 -1` and `pkill -u NAME` are."""
    arguments = command.arguments(_VALUED, clusters=False)
    if arguments.has(*_NARROWING, *_HARMLESS):
        return False
    if command.program == "kill":
        return len(command.words) > 2 and command.words[-1] == "-1"
    return arguments.has("-u", "-U", "--user") and not arguments.operands


def _patterns(command: SimpleCommand) -> Sequence[str | None]:
    arguments = command.arguments(_VALUED, clusters=False)
    is_by_session = command.program != "killall" and arguments.has("-s", "--session")
    return () if is_by_session or arguments.has(*_NARROWING, *_HARMLESS) else arguments.operands


def _searched_for(call: Call) -> Sequence[str | None]:
    """As in `kill $(pgrep node)`, or `ps aux | grep node | awk '{print $2}' | xargs kill`."""
    captured = (command for command in reversed(call.earlier) if command.is_captured)
    stage = call.command.piped_from or next(captured, None)
    if None not in call.command.words or "-0" in call.command.words:
        return ()
    patterns: list[str] = []
    while stage and stage.program in ("awk", "cut", "grep", "tr"):
        arguments = stage.arguments()
        if stage.program == "awk" and "/" in str(stage.words[-1]):  # it may pick among the lines
            return ()
        if stage.program == "grep" and not arguments.has("-v"):
            patterns += (re.sub(r"[\[\]]", "", word or "") for word in arguments.operands)  # `[n]ode`
        stage = stage.piped_from
    if stage and stage.program in ("pgrep", "pidof") and not patterns:
        return _patterns(stage)
    lists_all = stage and stage.program == "ps" and not stage.arguments().has("-p", "--ppid")
    return patterns if lists_all and len(patterns) == 1 else ()
