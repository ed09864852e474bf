"""The checks `push` and `pull-request`: what a remote would lose, and what a pull request would lack."""

from typing import TYPE_CHECKING

from ways.checks import git_command
from ways.checks.call import Call
from ways.checks.registry import Precheck
from ways.session.findings import Finding

if TYPE_CHECKING:
    from ways.shell import SimpleCommand

_REQUESTS = {"gh": "pr", "glab": "mr"}


def _push(call: Call) -> Finding | None:
    from ways.checks import forced_push, tally  # the shell parser is slow to import

    return tally.finding(call, forced_push.look)


def _pull_request(call: Call) -> Finding | None:
    from ways.checks import pull_request, tally

    return tally.finding(call, pull_request.look)


def _opens_request(command: "SimpleCommand") -> bool:
    noun = _REQUESTS.get(git_command.program(command))
    return noun is not None and command.words[1:3] in ((noun, "create"), (noun, "new"))


PRECHECKS = {
    "push": Precheck(_push, lambda command: git_command.verb(command) == "push"),
    "pull-request": Precheck(_pull_request, _opens_request),
}
