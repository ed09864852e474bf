"""What `git status` would say, once the earlier commands of the call have staged, committed and stashed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ways.base.paths import true_name
from ways.checks.git_command import GitCommand, git_command
from ways.checks.repository import Repository, is_within, top_of

# How far a listing reaches. Each takes in those before it.
TRACKED = "--untracked-files=no"
UNTRACKED = "--untracked-files=all"
IGNORED = "--untracked-files=all --ignored=matching"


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

    def has_work(self, with_staged: bool = True) -> bool:
        """In a tracked file. A deletion is none."""
        return (self.unstaged in "MAT" and not self.is_in_conflict) or (with_staged and self.has_staged_work)


Changes = dict[str, Change]  # by real path; a whole folder, if it is ignored or another checkout
NEW = Change("?", "?")


def status(checkout: Repository, pathspecs: Sequence[str], reach: str) -> Changes:
    options = ("--porcelain", "-z", "--no-renames", "--ignore-submodules=all", *reach.split())
    rows = checkout.read("status", *options, "--", *pathspecs).split("\0")[:-1]
    return {true_name(f"{checkout.top}/{row[3:]}".rstrip("/")): Change(row[0], row[1]) for row in rows}


def unsaved(checkout: Repository, pathspecs: Sequence[str], reach: str, commits_last: bool = True) -> Changes:
    """A command that saves work counts only if it has surely succeeded. Any other always does."""
    steps = [step for step in checkout.steps() if step.is_sure or not _saves(step)]
    steps = [step for step in steps if commits_last or step.verb != "commit"]
    patched = set(_patched(checkout))  # a patch holds only one version of a file
    return {
        path: change
        for path, change in Rehearsal(checkout, status(checkout, pathspecs, reach), steps).changes.items()
        if path not in patched or (change.has_staged_work and change.has_work(with_staged=False))
    }


def _patched(checkout: Repository) -> Iterator[str]:
    """The files whose changes `git diff` has written to a file. It leaves out binary ones."""
    for command in checkout.call.succeeded:
        git = git_command(command)
        if git.verb != "diff" or git.operands[:1] not in ([], ["HEAD"]) or git.arguments.options:
            continue
        is_redirected = any(re.match("1?>", word.value) for word in command.written.redirects)
        is_written = is_redirected and command.emptied
        if is_written and git.folder and git.is_settled and top_of(git.folder) == checkout.top:
            listing = ("diff", "--numstat", "-z", "--no-renames", *git.operands[:1], "--", *git.operands[1:])
            rows = (checkout.seen_by(git).ask(*listing) or "").split("\0")
            names = [row.split("\t", 2)[2] for row in rows if row[:1].isdigit()]
            yield from (true_name(f"{checkout.top}/{name}") for name in names)


def _saves(git: GitCommand) -> bool:
    return git.verb in ("add", "stage", "commit") or git.stashes("push", "save")


class Rehearsal:
    """The changes as these commands leave them."""

    def __init__(self, checkout: Repository, changes: Changes, steps: Iterable[GitCommand]) -> None:
        self._checkout = checkout
        self.changes = changes
        self.stashes: list[Changes] = []  # that the call has made, the newest last
        for git in steps:
            if not git.is_settled or git.has("-p", "--patch", "--interactive"):
                continue
            if git.verb in ("add", "stage"):
                self._add(git)
            elif git.verb == "commit":
                self.commit(git)
            elif git.verb == "stash":
                self._stash(git)
            elif git.verb == "reset" and not git.has("--soft", "--hard"):
                self._unstage(git, git.operands[1:] if git.revision else git.operands)
            elif git.verb == "restore" and git.has("-S", "--staged"):
                self._unstage(git, git.operands)
            elif git.verb == "rm":
                left = NEW if git.has("--cached") else Change("D", " ")
                self.changes |= dict.fromkeys(self._matching(git, git.operands, but="?!"), left)

    def commit(self, git: GitCommand) -> Changes:
        """Returns what goes into it."""
        is_only = git.has("-o", "--only") or (bool(git.operands) and not git.has("-i", "--include"))
        named = self._matching(git, git.operands, but="?!") if git.operands or git.has("-a", "--all") else {}
        self._stage(named)
        candidates = named if is_only else self.changes
        taken = {path: self.changes[path] for path in candidates if self.changes[path].staged not in " ?!"}
        self.changes |= {path: Change(" ", change.unstaged) for path, change in taken.items()}
        return taken

    def _matching(self, git: GitCommand, pathspecs: Sequence[str], but: str = "") -> Changes:
        """`but` has the marks of those to leave. No pathspec matches all. Git is asked only about globs."""
        changes = {path: change for path, change in self.changes.items() if change.staged not in but}
        if any(set(spec) & set(":*?[\\") for spec in pathspecs):
            listed = set(self._listed(git, "--cached", "--", *pathspecs))
            return {path: change for path, change in changes.items() if path in listed}
        tops = list(map(git.path, pathspecs)) or [self._checkout.top]
        return {path: change for path, change in changes.items() if is_within(path, *tops)}

    def _listed(self, git: GitCommand, *words: str) -> list[str]:
        listing = ("ls-files", "--full-name", "--others", "--exclude-standard")
        return self._checkout.seen_by(git).paths(*listing, *words)

    def _stage(self, changes: Changes) -> None:
        for path, change in changes.items():
            if change.unstaged != " ":
                staged = "A" if change.staged in "A?!" or change.unstaged == "A" else "M"
                self.changes[path] = Change("D" if change.unstaged == "D" else staged, " ", True)

    def _add(self, git: GitCommand) -> None:
        if git.has("-N", "--intent-to-add") or not (git.operands or git.has("-A", "--all", "-u", "--update")):
            return
        left = "?!" if git.has("-u", "--update") else "!"
        if left == "!" and git.has("-f", "--force"):
            left = ""
            ignored = self._listed(git, "--ignored", "--", *git.operands)  # and not only their folders
            self.changes |= dict.fromkeys(ignored, Change("!", "!"))
        self._stage(self._matching(git, git.operands, but=left))

    def _unstage(self, git: GitCommand, pathspecs: Sequence[str]) -> None:
        for path, change in self._matching(git, pathspecs).items():
            if change.staged == "A":
                self.changes[path] = NEW
            elif change.staged in "MTD":
                self.changes[path] = Change(" ", change.staged)

    def _stash(self, git: GitCommand) -> None:
        if git.stashes("pop", "apply") and self.stashes:
            self.changes |= self.stashes.pop()
        elif git.stashes("push", "save"):
            left = "!" if git.has("-u", "--include-untracked") else "?!"
            pathspecs = git.operands[1:] if git.stashes("push") else []
            taken = self._matching(git, pathspecs, but="" if git.has("-a", "--all") else left)
            if git.has("-S", "--staged"):
                taken = {path: one for path, one in taken.items() if one.unstaged == " "}
            self.stashes.append(taken)
            self.changes = {path: one for path, one in self.changes.items() if path not in taken}
