"""Which files a `git commit` would take, by `git status` and the earlier commands of its call."""

import os
from pathlib import Path
from typing import NamedTuple

from ways.base import git as git_door
from ways.base.paths import own_place, real_path
from ways.checks import repository, targets
from ways.checks.call import Call
from ways.checks.git_command import GitCommand, git_command
from ways.checks.repository import Repository, is_within, top_of
from ways.checks.uncommitted import IGNORED, NEW, TRACKED, UNTRACKED, Change, Changes, Rehearsal, status
from ways.shell.options import Parsed


class Committed(NamedTuple):
    checkout: Repository
    files: Changes  # deletions included
    is_sure: bool  # otherwise these are all that it could take
    named: set[str]  # the paths that its git commands spell out


def committed_by(call: Call) -> Committed | None:
    """None unless the call's command is a `git commit` in a checkout that we can find."""
    git = git_command(call.command)
    if git.verb != "commit" or not git.folder:
        return None
    checkout = _started_by(call, real_path(git.folder)) or repository.around(call, git.folder)
    if not checkout:
        return None
    written = [*checkout.steps(), git]
    steps = list(map(_at_its_widest, written))
    if adds := [step for step in steps if step.verb in ("add", "stage")]:
        reach = IGNORED if any(add.has("-f", "--force") for add in adds) else UNTRACKED
        changes = _about_to_be_made(checkout) | status(checkout, [], reach)
    else:
        changes = status(checkout, [], TRACKED)
    moves = [step for step in steps if step.verb == "mv" and step.is_settled and step.operands]
    files = {move.path(move.operands[-1]): Change("A", " ") for move in moves}
    files |= Rehearsal(checkout, changes, steps[:-1]).commit(steps[-1])
    named = {step.path(word) for step in steps for word in step.operands}
    return Committed(checkout, files, steps == written, named)


def _started_by(call: Call, folder: str) -> Repository | None:
    """For a `git init` of the call, git is shown an empty repository."""
    inits = [git for git in map(git_command, call.earlier) if git.verb == "init" and git.folder]
    tops = [real_path(git.path(git.operand(-1))) for git in inits]
    if folder not in tops or not os.path.isdir(folder) or top_of(folder) == folder:
        return None
    empty = git_door.view_of_new_repository(Path(folder))
    return Repository(call, folder, env={"GIT_DIR": str(empty.folder), "GIT_WORK_TREE": folder})


def _at_its_widest(command: GitCommand) -> GitCommand:
    if command.is_settled or command.verb not in ("add", "stage", "commit"):
        return command
    options = tuple(option for option in command.arguments.options if option.name != "--pathspec-from-file")
    return command._replace(arguments=Parsed(options, (".",)))


def _about_to_be_made(checkout: Repository) -> Changes:
    """By the redirects and copies that come earlier in the call."""
    paths: list[str] = []
    for command in checkout.call.earlier:
        paths += map(own_place, command.emptied)
        if command.program in ("cp", "mv"):
            paths += (to for _, to in targets.copies(command))
    new = [path for path in paths if is_within(path, checkout.top) and not os.path.lexists(path)]
    asked = "".join(f"{path}\0" for path in new)
    ignored = checkout.ask("check-ignore", "-z", "--stdin", stdin=asked) if new else ""
    return {path: NEW for path in new if f"{path}\0" not in (ignored or "")}
