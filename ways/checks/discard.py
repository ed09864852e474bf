"""The check `discard`: the work that a call would delete, overwrite or throw away."""

from typing import TYPE_CHECKING

from ways.checks import git_command
from ways.checks.call import Call
from ways.checks.registry import Precheck
from ways.hosts.event import Event
from ways.session.findings import Finding

if TYPE_CHECKING:
    from ways.shell import SimpleCommand

_PROGRAMS = frozenset(
    "rm unlink shred find cp mv install ln rsync tee truncate dd remove-item ri del erase rd rmdir".split()  # noqa: SIM905
)
_VERBS = frozenset(
    "reset checkout switch restore clean rm mv stash branch worktree submodule checkout-index read-tree"  # noqa: SIM905
    " merge rebase cherry-pick revert am update-ref filter-repo reflog".split()
)


def _looks_at_command(command: "SimpleCommand") -> bool:
    if command.is_remote:
        return False
    is_known = git_command.program(command).lower() in _PROGRAMS or git_command.verb(command) in _VERBS
    return is_known or bool(command.emptied)


def _looks_at_tool(event: Event) -> bool:
    """In a patch that also edits, nothing tells which of the files are written whole."""
    return "Write" in event.call.tool_names and "Edit" not in event.call.tool_names


def _run(call: Call) -> Finding | None:
    from ways.checks import discard_files, discard_git, tally  # the shell parser is slow to import

    return tally.finding(call, discard_files.look, discard_git.look)


PRECHECKS = {"discard": Precheck(_run, _looks_at_command, _looks_at_tool)}
