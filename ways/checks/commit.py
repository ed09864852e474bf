"""The check `commit`: what should not go into a commit, and a message that breaks the log's convention."""

from ways.checks import git_command
from ways.checks.call import Call
from ways.checks.registry import Precheck
from ways.session.findings import Finding


def _run(call: Call) -> Finding | None:
    from ways.checks import commit_files, commit_message, tally  # the shell parser is slow to import

    git = git_command.read(call.command) if call.command else None
    if not git or git.has("--short", "--porcelain"):
        return None
    return tally.finding(call, commit_files.look, commit_message.look)


PRECHECKS = {"commit": Precheck(_run, lambda command: git_command.verb(command) == "commit")}
