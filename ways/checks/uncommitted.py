"""What `git status` would say, once the earlier commands of the call have staged, committed and stashed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ways.base.paths import true_name
from ways.checks import git_command
from ways.checks.git_command import GitCommand
from ways.checks.repository import Repository, top_of

Reach = Literal["tracked", "untracked", "ignored"]  # each takes in those before it
_LISTING = {
    "tracked": ("--untracked-files=no",),
    "untracked": ("--untracked-files=all",),
    "ignored": ("--untracked-files=all", "--ignored=matching"),
}


class Change(NamedTuple):
    staged: str  # the two letters of `git status`
    unstaged: str
    is_restaged: bool = False  # the call itself has put the file into the index

    @property
    def is_tracked(self) -> bool:
        return self.staged not in "?!"

    @property
    def is_in_conflict(self) -> bool:
        return "U" in (self.staged, self.unstaged) or self.staged + self.unstaged in ("AA", "DD")

    @property
    def has_staged_work(self) -> bool:
        return self.staged in "MAT" and not self.is_in_conflict

    @property
    def has_unstaged_work(self) -> bool:
        """A deletion is none."""
        return self.unstaged in "MAT?!" and not self.is_in_conflict


Changes = dict[str, Change]  # by real path; a whole folder, if it is ignored or another checkout


def status(repository: Repository, pathspecs: Sequence[str], reach: Reach) -> Changes:
    options = ("--porcelain", "-z", "--no-renames", "--ignore-submodules=all", *_LISTING[reach])
    rows = repository.read("status", *options, "--", *pathspecs).split("\0")[:-1]
    return {true_name(f"{repository.top}/{row[3:]}".rstrip("/")): Change(row[0], row[1]) for row in rows}


def unsaved(
    repository: Repository, pathspecs: Sequence[str], reach: Reach, commits_last: bool = True
) -> Changes:
    """A command that saves work counts only if it has surely succeeded. Any other always does."""
    rehearsal = Rehearsal(repository, status(repository, pathspecs, reach))
    steps = [step for step in repository.steps() if step.is_sure or not _saves(step)]
    rehearsal.run(step for step in steps if commits_last or step.verb != "commit")
    patched = set(_patched(repository))
    return {
        path: change
        for path, change in rehearsal.changes.items()
        if path not in patched or (change.has_staged_work and change.has_unstaged_work)  # two versions
    }


def _patched(checkout: Repository) -> Iterator[str]:
    """The files whose changes `git diff` has written to a file. It leaves out binary ones."""
    for command in checkout.call.succeeded:
        git = git_command.read(command)
        if git.verb != "diff" or git.operands[:1] not in ([], ["HEAD"]) or git.arguments.options:
            continue
        is_redirected = any(re.match("1?>", word.value) for word in command.written.redirects)
        is_written = is_redirected and command.emptied
        if is_written and git.folder and git.is_settled and top_of(git.folder) == checkout.top:
            listing = ("diff", "--numstat", "-z", "--no-renames", *git.operands[:1], "--", *git.operands[1:])
            rows = (checkout.call.git(git.folder, *listing) or "").split("\0")
            names = [row.split("\t", 2)[2] for row in rows if row[:1].isdigit()]
            yield from checkout.paths("".join(f"{name}\0" for name in names))


def _saves(git: GitCommand) -> bool:
    return git.verb in ("add", "stage", "commit") or stash_action(git) in ("push", "save")


def stash_action(git: GitCommand) -> str:
    if git.verb != "stash":
        return ""
    return git.operands[0] if git.operands and git.arguments.dashes != 0 else "push"


class Rehearsal:
    def __init__(self, repository: Repository, changes: Changes) -> None:
        self.repository = repository
        self.changes = changes
        self.stashes: list[Changes] = []  # that the call has made, the newest last

    def run(self, commands: Iterable[GitCommand]) -> None:
        for git in commands:
            if not git.is_settled or git.has("-p", "--patch", "--interactive"):
                continue
            if git.verb in ("add", "stage"):
                self._add(git)
            elif git.verb == "commit":
                self.commit(git)
            elif git.verb == "stash":
                self._stash(git)
            elif git.verb == "reset" and not git.has("--soft", "--hard"):
                self._unstage(git, self._reset_paths(git))
            elif git.verb == "restore" and git.has("-S", "--staged"):
                self._unstage(git, git.operands)
            elif git.verb == "rm":
                self._untrack(git)

    def commit(self, git: GitCommand) -> Changes:
        """Returns what goes into it."""
        is_only = git.has("-o", "--only") or (bool(git.operands) and not git.has("-i", "--include"))
        named = self._matching(git, git.operands) if git.operands or git.has("-a", "--all") else {}
        self._stage(named, lambda change: change.is_tracked)
        candidates = named if is_only else self.changes
        taken = {path: self.changes[path] for path in candidates if self.changes[path].staged not in " ?!"}
        self.changes |= {path: Change(" ", change.unstaged) for path, change in taken.items()}
        return taken

    def _matching(self, git: GitCommand, pathspecs: Sequence[str]) -> Changes:
        matches = self.repository.matcher(git, pathspecs)
        return {path: change for path, change in self.changes.items() if matches(path)}

    def _stage(self, changes: Changes, is_taken: Callable[[Change], bool]) -> None:
        for path, change in changes.items():
            if change.unstaged != " " and is_taken(change):
                staged = "A" if change.staged in "A?!" or change.unstaged == "A" else "M"
                self.changes[path] = Change("D" if change.unstaged == "D" else staged, " ", True)

    def _add(self, git: GitCommand) -> None:
        if git.has("-N", "--intent-to-add") or not (git.operands or git.has("-A", "--all", "-u", "--update")):
            return
        left = "?!" if git.has("-u", "--update") else "!"
        if left == "!" and git.has("-f", "--force"):
            left = ""
            self._open_ignored_folders(git)
        self._stage(self._matching(git, git.operands), lambda change: change.staged not in left)

    def _open_ignored_folders(self, git: GitCommand) -> None:
        listing = ("ls-files", "-z", "--full-name", "--others", "--ignored", "--exclude-standard")
        names = self.repository.call.git(git.folder or "", *listing, "--", *git.operands)
        self.changes |= dict.fromkeys(self.repository.paths(names), Change("!", "!"))

    def _reset_paths(self, git: GitCommand) -> list[str]:
        if git.arguments.dashes is not None:
            return git.operands[git.arguments.dashes :]
        first = git.operands[0] if git.operands else "."
        is_path = git.is_file(first) or "*" in first
        return git.operands if is_path else git.operands[1:]

    def _unstage(self, git: GitCommand, pathspecs: Sequence[str]) -> None:
        for path, change in self._matching(git, pathspecs).items():
            if change.staged == "A":
                self.changes[path] = Change("?", "?")
            elif change.staged in "MTD":
                self.changes[path] = Change(" ", change.staged)

    def _untrack(self, git: GitCommand) -> None:
        left = Change("?", "?") if git.has("--cached") else Change("D", " ")
        tracked = [path for path, one in self._matching(git, git.operands).items() if one.is_tracked]
        self.changes |= dict.fromkeys(tracked, left)

    def _stash(self, git: GitCommand) -> None:
        action = stash_action(git)
        if action in ("pop", "apply") and self.stashes:
            self.changes |= self.stashes.pop()
        elif action in ("push", "save"):
            pathspecs = git.operands[git.operands[:1] == ["push"] :] if action == "push" else []
            taken = self._matching(git, pathspecs)
            if not git.has("-a", "--all"):
                left = "!" if git.has("-u", "--include-untracked") else "?!"
                taken = {path: one for path, one in taken.items() if one.staged not in left}
            if git.has("-S", "--staged"):
                taken = {path: one for path, one in taken.items() if one.unstaged == " "}
            self.stashes.append(taken)
            self.changes = {path: one for path, one in self.changes.items() if path not in taken}
