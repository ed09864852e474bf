"""Which files a `git commit` would take, by `git status` and the earlier commands of its call."""

import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from ways.base import git as git_door
from ways.base.paths import real_path
from ways.checks import git_command, repository, targets, uncommitted
from ways.checks.call import Call, CutShort
from ways.checks.git_command import GitCommand
from ways.checks.repository import Repository, is_within, own_place
from ways.checks.uncommitted import Change, Changes, Reach
from ways.shell.options import Parsed

_NEW = Change("?", "?")


@dataclass(frozen=True)
class Committed:
    checkout: Repository
    files: Changes  # deletions included
    is_sure: bool = True  # otherwise these are all that it could take
    named: set[str] = field(default_factory=set)  # the paths that its git commands spell out


def by(call: Call) -> Committed | None:
    """None unless the call's command is a `git commit` in a checkout that we can find."""
    git = git_command.read(call.command)
    if git.verb != "commit" or not git.folder:
        return None
    folder = real_path(git.folder)
    is_new = _is_made_by(call, folder)
    checkout = Repository(call, folder, folder) if is_new else repository.around(call, folder)
    if not checkout:
        return None
    written = checkout.steps()
    steps = [_at_its_widest(one) for one in (*written, git)]
    adds = [step for step in steps if step.verb in ("add", "stage")]
    reach: Reach = "untracked" if adds else "tracked"
    if any(add.has("-f", "--force") for add in adds):
        reach = "ignored"
    changes = _in_new_repository(checkout) if is_new else uncommitted.status(checkout, [], reach)
    rehearsal = uncommitted.Rehearsal(checkout, _about_to_be_made(checkout) | changes if adds else changes)
    rehearsal.run(steps[:-1])
    files = _renamed(written) | rehearsal.commit(steps[-1])
    named = {own_place(f"{step.folder}/{word}") for step in steps for word in step.operands}
    return Committed(checkout, files, steps == [*written, git], named)


def _is_made_by(call: Call, folder: str) -> bool:
    inits = [git for git in map(git_command.read, call.earlier) if git.verb == "init" and git.folder]
    tops = [real_path(os.path.join(git.folder or "", *git.operands[-1:])) for git in inits]
    return folder in tops and os.path.isdir(folder) and repository.top_of(folder) != folder


def _at_its_widest(command: GitCommand) -> GitCommand:
    if command.is_settled or command.verb not in ("add", "stage", "commit"):
        return command
    options = tuple(option for option in command.arguments.options if option.name != "--pathspec-from-file")
    return command._replace(arguments=Parsed(options, (".",)))


def _in_new_repository(checkout: Repository) -> Changes:
    """Git is shown an empty repository, so that it applies the ignore files."""
    empty = git_door.view_of_new_repository(Path(checkout.top))
    place = {"GIT_DIR": str(empty.folder), "GIT_WORK_TREE": checkout.top}
    listing = ("ls-files", "-z", "--others", "--exclude-standard")
    said = git_door.run(checkout.top, *listing, env=place, timeout=checkout.call.deadline - time.monotonic())
    if said.code != 0:
        raise CutShort("could not list the files of the new repository")
    return dict.fromkeys(checkout.paths(said.stdout), _NEW)


def _about_to_be_made(checkout: Repository) -> Changes:
    """By the redirects and copies that come earlier in the call."""
    paths: list[str] = []
    for command in checkout.call.earlier:
        paths += map(own_place, command.emptied)
        if command.program in ("cp", "mv"):
            paths += (to for _, to in targets.copies(command))
    new = [path for path in paths if is_within(path, checkout.top) and not os.path.lexists(path)]
    asked = "".join(f"{path}\0" for path in new)
    ignored = checkout.call.git(checkout.top, "check-ignore", "-z", "--stdin", stdin=asked) if new else ""
    return {path: _NEW for path in new if f"{path}\0" not in (ignored or "")}


def _renamed(steps: list[GitCommand]) -> Changes:
    moves = [git for git in steps if git.verb == "mv" and git.is_settled and git.operands]
    return {own_place(f"{git.folder}/{git.operands[-1]}"): Change("A", " ") for git in moves}
