"""The check `push`: what a forced or deleting push would take from the remote, as it was last fetched."""

import os
import re
import time
from collections import Counter
from typing import NamedTuple

from ways.base import worktree
from ways.checks import repository, wording
from ways.checks.git_command import GitCommand, git_command
from ways.checks.repository import Commit, Repository
from ways.checks.tally import Tally
from ways.session.findings import Loss

_FORCE = ("-f", "--force", "--force-with-lease")
_DELETE = ("-d", "--delete")
_FRESH_SECONDS = 600  # for which a fetch is taken to show the remote
_REWRITING = ("rebase", "filter-branch", "filter-repo")


class Ref(NamedTuple):
    commit: str = ""
    remote: str = ""  # to which it is pushed
    pushed_as: str = ""  # the remote branch that stands for it here


def look(tally: Tally) -> None:
    git = git_command(tally.call.command)
    is_marked = any(spec.startswith(("+", ":")) for spec in git.operands)
    if not is_marked and not git.has(*_FORCE, *_DELETE, "--mirror", "--prune"):
        return
    if not git.is_settled:
        tally.add_unknown("What this push would overwrite is unknown: the command does not spell it out.")
    elif checkout := repository.around(tally.call, git.folder):
        _Push(tally, checkout, git).report()


class _Push:
    def __init__(self, tally: Tally, checkout: Repository, git: GitCommand) -> None:
        self._tally, self._checkout, self._git = tally, checkout, git
        fields = "--format=%(refname) %(objectname) %(push:remotename) %(push)"
        rows = (row.split(" ") for row in checkout.read("for-each-ref", fields).splitlines())
        self._refs = {row[0]: Ref(*row[1:4]) for row in rows}
        self._unleased: list[str] = []  # the remote branches that it forces whatever they hold
        self._branch = checkout.branch()
        self._own = self._refs.get(f"refs/heads/{self._branch}", Ref())
        self._remote = git.operand(0) or git.value("--repo") or self._own.remote or "origin"
        self._shown = re.sub(r"(?<=://)[^/]*@", "", self._remote)
        self._default = checkout.default_branch(self._remote)

    def report(self) -> None:
        git, remote = self._git, wording.code(self._shown)
        if git.has("--mirror"):
            self._say(f"This push would delete every branch and tag on {remote} that is not here.")
        if git.has("--prune") and (git.has("--all", "--branches", "--tags") or "*" in "".join(git.operands)):
            self._say(f"This push would delete each matching ref on {remote} that is not here.")
        if git.has("--tags") and git.has(*_FORCE):
            self._say(f"This push would move every tag on {remote} that differs from the one here.")
        for spec in self._refspecs():
            self._report_refspec(spec)
        if self._unleased and not self._tally.lines and not self._is_freshly_fetched():
            names = wording.listed(self._unleased)
            line = f"With no lease, this push overwrites anything on {names} that has not been fetched."
            self._say(line, Loss.RECOVERABLE)

    def _say(self, line: str, loss: Loss = Loss.FINAL, state: str = "") -> None:
        self._tally.add(line, [f"{line} {state} in {self._checkout.top}"], loss)

    def _refspecs(self) -> list[str]:
        specs = self._git.operands[1:]
        branches = [name.removeprefix("refs/heads/") for name in self._refs if name.startswith("refs/heads/")]
        if specs[:1] == ["tag"]:
            return [f"refs/tags/{name}" for name in specs[1:]]
        if specs or self._git.has("--tags"):
            return specs
        prefix = f"refs/remotes/{self._remote}/"
        is_all = self._git.has("--all", "--branches", "--mirror")
        if is_all or self._checkout.ask("config", "push.default") == "matching\n":
            return [name for name in branches if prefix + name in self._refs]
        is_mapped = self._own.pushed_as.startswith(prefix)
        return [f"HEAD:{self._own.pushed_as.removeprefix(prefix)}" if is_mapped else "HEAD"]

    def _report_refspec(self, spec: str) -> None:
        source, colon, target = spec.removeprefix("+").partition(":")
        source = self._branch or "HEAD" if source in ("HEAD", "@") else source
        target = target if colon else source
        source = "" if self._git.has(*_DELETE) else source
        is_bare = spec.startswith("+") or self._git.has("-f", "--force")
        if not target or (source and not is_bare and not self._git.has(*_FORCE, "--mirror")):
            return
        if target.startswith("refs/tags/") or f"refs/tags/{target}" in self._refs:
            tag, remote = wording.code(target.removeprefix("refs/tags/")), wording.code(self._shown)
            self._say(f"This push {'may move' if source else 'would delete'} the tag {tag} on {remote}.")
        elif "*" in target or target == "HEAD":
            self._say(f"This push forces {wording.code(spec)}, and what that would overwrite is unknown.")
        else:
            self._report_branch(source, target.removeprefix("refs/heads/"), is_bare)

    def _report_branch(self, source: str, target: str, is_bare: bool) -> None:
        """An empty source deletes the target."""
        theirs, name = f"refs/remotes/{self._remote}/{target}", wording.code(f"{self._shown}/{target}")
        is_default = target == repository.short_name(self._default or "")
        if is_default and not source:
            self._say(f"This push would delete the default branch, {name}.")
        elif theirs not in self._refs and not source:
            unknown = "whose commits are unknown here: it has not been fetched"
            self._say(f"This push would delete {name}, {unknown}.")
        elif theirs in self._refs and not self._takes_in(source, target):
            self._report_commits(self._after_resets(source), theirs, name, is_default)
        if source and is_bare:
            self._unleased.append(f"{self._shown}/{target}")

    def _report_commits(self, source: str, theirs: str, name: str, is_default: bool) -> None:
        checkout, tip = self._checkout, self._refs[theirs].commit
        kept = source or self._default or "HEAD"
        is_same = self._refs.get(f"refs/heads/{kept}", Ref()).commit == tip
        replaced = [] if is_same else checkout.commits("--no-merges", theirs, f"^{kept}")
        if is_default and (replaced or self._is_rewritten(source, tip)):
            would = "would" if replaced else "may"
            line = f"This push {would} rewrite the default branch, {name}, now at `{tip[:8]}`."
            self._say(line, Loss.RECOVERABLE)
        dropped = self._without_successors(replaced, theirs, kept)
        if not dropped or checkout.lives_on(theirs, kept):
            return
        email = (checkout.ask("config", "user.email") or "").strip().lower()
        others = [commit for commit in dropped if commit.email.lower() != email]
        dropping = "This push would drop"
        self._tally.add_commits(f"{dropping} other people's commits from {name}", others, Loss.FINAL, theirs)
        moved = [self._branch or ""] if source and kept not in (self._branch, "HEAD") else []
        elsewhere = checkout.refs_but(theirs.removeprefix("refs/remotes/"), *moved)
        only_there = checkout.commits(theirs, "--not", *elsewhere)
        own = self._tally.owed([one for one in dropped if one not in others and one in only_there], True)
        headline = f"{dropping} commits from {name} that are on no other branch"
        self._tally.add_commits(headline, own, remote=theirs)

    def _without_successors(self, commits: list[Commit], theirs: str, kept: str) -> list[Commit]:
        """Amending and rebasing keep a commit's author and date, which is how its successor is known."""
        new = self._checkout.commits("--no-merges", kept, f"^{theirs}") if commits else []
        successors = Counter((commit.email, commit.written_at) for commit in new)
        dropped = []
        for commit in reversed(commits):
            successors[commit.email, commit.written_at] -= 1
            if successors[commit.email, commit.written_at] < 0:
                dropped.append(commit)
        return dropped[::-1]

    def _earlier(self, source: str) -> list[GitCommand]:
        return self._checkout.steps() if source and source in (self._branch, "HEAD") else []

    def _after_resets(self, source: str) -> str:
        """A reset that keeps the changes, and is followed by a commit, is a squash."""
        earlier = self._earlier(source)
        commits = any(git.verb == "commit" for git in earlier)
        for git in earlier:
            is_to_commit = git.operands == [git.revision]
            if git.verb == "reset" and is_to_commit and (git.has("--hard", "--keep") or not commits):
                source = git.revision
        return source

    def _takes_in(self, source: str, target: str) -> bool:
        """Whether the last change to the branch surely puts it on top of the remote's."""
        changing = ("pull", "merge", "reset", *_REWRITING)
        steps = [step for step in self._earlier(source) if step.verb in changing]
        if not steps or not steps[-1].is_sure:
            return False
        git = steps[-1]
        is_upstream = not git.operands and git.verb == "pull" and self._own.pushed_as.endswith(f"/{target}")
        return is_upstream or "/".join(git.operands) == f"{self._remote}/{target}"

    def _is_rewritten(self, source: str, tip: str) -> bool:
        earlier = self._earlier(source)
        amends = any(git.verb == "commit" and git.has("--amend") for git in earlier)
        rewrites = any(git.verb in _REWRITING or (git.verb == "reset" and git.operands) for git in earlier)
        return rewrites or (amends and self._own.commit == tip)

    def _is_freshly_fetched(self) -> bool:
        mark = f"{worktree.git_folder(self._checkout.top)}/FETCH_HEAD"
        return os.path.exists(mark) and time.time() - os.path.getmtime(mark) < _FRESH_SECONDS
