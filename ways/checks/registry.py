"""The checks that a way can name with `precheck:`, and running those of one event."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ways.base.errors import log_unexpected
from ways.catalog import prechecks
from ways.checks import (
    commit,
    database,
    discard_files,
    discard_git,
    forced_push,
    generated,
    kill,
    package_manager,
    pull_request,
    secret_values,
    tally,
    tools,
)
from ways.checks.call import Call, CutShort
from ways.checks.git_command import git_command
from ways.hosts.event import Event
from ways.journal.whose import Work
from ways.matching.match import Match
from ways.scripts.checking import Checked
from ways.session import findings
from ways.shell import SimpleCommand

_SECONDS = 3.0


class Precheck(NamedTuple):
    """The two questions are asked of every call, so they look at no file and start no process."""

    run: Callable[[Call], findings.Finding | None]
    looks_at_command: Callable[[SimpleCommand], bool]
    looks_at_tool: Callable[[Event], bool] = lambda event: False


def _is_git(verb: str, command: SimpleCommand) -> bool:
    return command.program == "git" and git_command(command).verb == verb


CHECKS = {
    "discard": Precheck(
        partial(tally.finding, [discard_files.look, discard_git.look]),
        lambda command: discard_files.looks_at_command(command) or discard_git.looks_at_command(command),
        discard_files.looks_at_tool,
    ),
    "commit": Precheck(partial(tally.finding, [commit.look]), partial(_is_git, "commit")),
    "push": Precheck(partial(tally.finding, [forced_push.look]), partial(_is_git, "push")),
    "pull-request": Precheck(partial(tally.finding, [pull_request.look]), pull_request.looks_at_command),
    "database": Precheck(database.run, database.looks_at_command, database.looks_at_tool),
    "package-manager": Precheck(package_manager.run, package_manager.looks_at_command),
    "secret-values": Precheck(secret_values.run, secret_values.looks_at_command, secret_values.looks_at_tool),
    "generated": Precheck(generated.run, generated.looks_at_command, generated.looks_at_tool),
    "kill": Precheck(kill.run, kill.looks_at_command),
} | {
    name: Precheck(partial(tools.run, name), partial(tools.looks_at_command, name))
    for name in prechecks.OF_TABLES.split()
}


def parts(name: str, event: Event) -> list[SimpleCommand | None]:
    """The commands of a call that a check looks at, or None for the call as a whole."""
    if event.call.command:
        return [command for command in event.action.commands if CHECKS[name].looks_at_command(command)]
    return [None] if CHECKS[name].looks_at_tool(event) else []


def run_all(matches: list[Match], event: Event, work: Work) -> Checked:
    checked = Checked()
    deadline = time.monotonic() + _SECONDS
    for match in matches:
        for command in match.commands or (None,):
            part = match.narrowed_to((command,)) if command else match
            try:
                call = Call(event, command, work, deadline)
                call.check_time()
                checked.add(part, CHECKS[match.way.scripts.check].run(call), event)
            except CutShort as limit:
                checked.reports.append(findings.of_cut_short(match, event, str(limit)))
            except Exception as error:  # what it guards is no safer for our fault
                checked.notices.append(log_unexpected(error))
                checked.reports.append(findings.of_cut_short(match, event, "met an internal error"))
    return checked
