"""The check `discard`: the work that a git command throws away."""

import os
import re
from collections.abc import Callable, Sequence

from ways.base import worktree
from ways.checks import discard_files, repository, uncommitted, wording
from ways.checks.git_command import GitCommand, git_command
from ways.checks.repository import Repository, is_within
from ways.checks.tally import Tally
from ways.checks.targets import Target, Targets
from ways.checks.uncommitted import TRACKED, UNTRACKED
from ways.session.findings import Loss
from ways.shell import SimpleCommand

_FORCE = ("-f", "--force", "--discard-changes")
_IN_PROGRESS = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-apply/next")
_ONLY_HERE = "commits that are on no other branch or remote"


def looks_at_command(command: SimpleCommand) -> bool:
    return command.program == "git" and _kind_of(git_command(command)) is not None


def look(tally: Tally) -> None:
    git = git_command(tally.call.command)
    if not (discard := _kind_of(git)):
        return
    if not git.is_settled and not (git.folder and git.verb == "reset"):
        name = f"`git {git.verb}`"
        tally.add_unknown(f"What {name} would discard is unknown: the command does not spell it out.")
    elif checkout := repository.around(tally.call, git.folder):
        discard(_Discard(tally, checkout, git))


def _kind_of(git: GitCommand) -> Callable[["_Discard"], None] | None:
    """None where the command, with these options, discards nothing."""
    is_forced, action = git.has(*_FORCE), git.operand(0)
    may_name_paths = bool(git.operands) or git.arguments.dashes is not None or git.has("--pathspec-from-file")
    resets_branch = git.has("-B", "-C", "--force-create")
    is_stopped = git.has("--abort", "--skip")
    applies, discard = {
        "reset": (git.has("--hard", "--merge", "--keep"), _Discard.reset),
        "checkout": (is_forced or resets_branch or (may_name_paths and not git.has("-b")), _Discard.checkout),
        "switch": (is_forced or resets_branch, _Discard.switch),
        "restore": (git.has("-W", "--worktree") or not git.has("-S", "--staged"), _Discard.restore),
        "checkout-index": (is_forced, _Discard.checkout_index),
        "read-tree": (git.has("--reset") and git.has("-u"), _Discard.reset),
        "rm": (is_forced and not git.has("--cached"), _Discard.remove),
        "mv": (is_forced, _Discard.move),
        "clean": (is_forced and not git.has("-i", "--interactive"), _Discard.clean),
        "stash": (action in ("drop", "clear"), _Discard.stash),
        "branch": ((is_forced or git.has("-D", "-M", "-C")) and not git.has("-r"), _Discard.branch),
        "update-ref": (action.startswith("refs/heads/"), _Discard.update_ref),
        "worktree": (action == "remove", _Discard.remove_worktree),
        "submodule": (is_forced or git.has("--hard") or action == "foreach", _Discard.submodule),
        "filter-repo": (is_forced, _Discard.filter_repo),
        "reflog": (action == "expire", _Discard.expire_reflog),
        **dict.fromkeys(("merge", "rebase", "cherry-pick", "revert", "am"), (is_stopped, _Discard.abort)),
    }.get(git.verb, (False, None))
    return discard if applies and not git.has("-p", "--patch") else None


class _Discard:
    def __init__(self, tally: Tally, checkout: Repository, git: GitCommand) -> None:
        self._tally, self._checkout, self._git = tally, checkout, git
        self._name = f"`git {git.verb}`"
        self._named = set(map(git.path, git.operands))
        self._first = git.operand(0)

    # Files.

    def reset(self) -> None:
        target = self._first or "HEAD"
        if self._git.has("--hard") or self._git.verb == "read-tree":
            self._whole_tree(target)
        elif self._git.has("--merge"):
            changes = uncommitted.unsaved(self._checkout, [], TRACKED)
            self._report([path for path, change in changes.items() if change.has_staged_work])
        if target != "HEAD" and self._git.verb == "reset":
            branch = self._checkout.branch()
            self._move([branch] if branch else [], target, are_named=False)

    def checkout(self) -> None:
        git, dashes = self._git, self._git.arguments.dashes
        if dashes is None and git.operands and (git.operands != [git.revision] or self._first[:1] == ":"):
            is_tree = self._checkout.ask("rev-parse", "-q", "--verify", f"{self._first}^{{tree}}")
            dashes = 1 if is_tree else 0
        if dashes is None or not git.operands[dashes:]:
            self.switch()
        elif dashes:
            self._from_commit(self._first, git.operands[dashes:])
        else:
            self._changes(git.operands, with_staged=False)

    def switch(self) -> None:
        target = self._first or "HEAD"
        if self._git.has(*_FORCE):
            self._whole_tree(target)
        if branch := self._git.value("-B", "-C", "--force-create"):
            self._move([branch], target, are_named=True)

    def restore(self) -> None:
        source, both = self._git.value("-s", "--source"), self._git.has("-S", "--staged")
        if self._git.operands:
            self._from_commit(source or "HEAD", self._git.operands, with_staged=both)

    def checkout_index(self) -> None:
        if not self._git.has("--prefix", "--temp") and (self._git.operands or self._git.has("-a", "--all")):
            self._changes(self._git.operands or ["."], with_staged=False)

    def remove(self) -> None:
        if self._git.operands:
            self._changes(self._git.operands)

    def move(self) -> None:
        if len(self._git.operands) == 2:
            source, to = map(self._git.path, self._git.operands)
            to = os.path.join(to, os.path.basename(source)) if os.path.isdir(to) else to
            discard_files.report(self._tally, self._name, Targets([Target(to, source=source)]))

    def abort(self) -> None:
        """What was done to the files after git stopped. Only a rebase also takes unstaged changes."""
        marks = [f"{worktree.git_folder(self._checkout.top)}/{name}" for name in _IN_PROGRESS]
        stopped = max((os.stat(mark).st_mtime_ns for mark in marks if os.path.exists(mark)), default=0)
        changes = uncommitted.unsaved(self._checkout, [], TRACKED) if stopped else {}
        taken = [path for path, one in changes.items() if one.staged != " " or self._git.verb == "rebase"]
        self._report([path for path in taken if os.path.exists(path) and os.stat(path).st_mtime_ns > stopped])

    def clean(self) -> None:
        """Git's own dry run says what goes."""
        git, checkout = self._git, self._checkout
        flags = [flag for flag in ("-d", "-x", "-X") if git.has(flag)]
        flags += ["-f"] * len(git.arguments.values("-f", "--force"))
        flags += [f"--exclude={pattern}" for pattern in git.arguments.values("-e", "--exclude") if pattern]
        said = checkout.read("clean", "-n", *flags, "--", *git.operands)
        names = map(_unquoted, re.findall("(?m)^Would remove (.*)", said))
        paths = [git.path(name.rstrip("/")) for name in names]
        if not git.has("-X") and any(step.verb in ("reset", "restore", "rm") for step in checkout.steps()):
            unstaged = uncommitted.unsaved(checkout, git.operands or ["."], TRACKED)
            paths += [path for path, change in unstaged.items() if not change.is_tracked]
        aimed = [Target(path, is_named=path in self._named) for path in paths]
        discard_files.report(self._tally, self._name, Targets(aimed))

    def remove_worktree(self) -> None:
        """Git also takes the end of a worktree's path for its name. Unforced, it removes only a clean one."""
        name = self._git.operands[-1].rstrip("/")
        tops = re.findall("(?m)^worktree (.*)", self._checkout.read("worktree", "list", "--porcelain"))[1:]
        for top in [top for top in tops if top in self._named or top.endswith(f"/{name}")][:1]:
            inner = repository.around(self._tally.call, top)
            if inner and (self._git.has(*_FORCE) or not uncommitted.status(inner, [], UNTRACKED)):
                discard_files.report(self._tally, "`git worktree remove`", Targets([Target(top)]))

    def submodule(self) -> None:
        options = [option.name for option in self._git.arguments.options]
        words = " ".join([*options, *self._git.operands]).split()
        is_each = self._first == "foreach"
        cleans = self._first == "deinit" or (is_each and "clean" in words)
        resets = not is_each or "--hard" in words or ("checkout" in words and words[-1] == ".")
        named = list(map(self._git.path, self._git.operands[1:]))
        for inner in self._checkout.submodules() if cleans or resets else ():
            if is_each or not named or is_within(inner.top, *named):
                self._in_submodule(inner, UNTRACKED if cleans else TRACKED, resets)

    def _in_submodule(self, inner: Repository, reach: str, resets: bool = True) -> None:
        changes = uncommitted.unsaved(inner, [], reach)
        modified = [path for path, change in changes.items() if resets and change.has_work()]
        self._report(modified + [path for path, change in changes.items() if not change.is_tracked])

    def _whole_tree(self, target: str) -> None:
        self._from_commit(target, [])
        inside = [] if self._git.has("--no-recurse-submodules") else self._checkout.submodules()
        is_set = inside and self._checkout.ask("config", "--bool", "noted.submodule.recurse") == "true\n"
        if is_set or self._git.has("--recurse-submodules"):
            for inner in inside:
                self._in_submodule(inner, TRACKED)

    def _from_commit(self, source: str, pathspecs: Sequence[str], with_staged: bool = True) -> None:
        """Its files also take the place of untracked ones."""
        commits_last = source == "HEAD" or self._git.verb != "reset" or self._is_kept_earlier("HEAD")
        self._changes(pathspecs, with_staged, commits_last)
        if source != "HEAD":
            listing = ("diff-index", "--cached", "--name-only", "--diff-filter=D", "--end-of-options")
            paths = self._checkout.paths(*listing, source, "--", *pathspecs)
            aimed = [Target(path, path in self._named, text="") for path in paths]
            discard_files.report(self._tally, self._name, Targets(aimed))

    def _changes(self, pathspecs: Sequence[str], with_staged: bool = True, commits_last: bool = True) -> None:
        changes = uncommitted.unsaved(self._checkout, pathspecs, TRACKED, commits_last)
        self._report([path for path, change in changes.items() if change.has_work(with_staged)])

    def _report(self, paths: list[str]) -> None:
        self._tally.add_lost_files(f"{self._name} would discard", paths, self._named.__contains__)

    # Commits.

    def branch(self) -> None:
        names = self._git.operands
        if not names:
            return
        if self._git.has("-D", "-d", "--delete"):
            self._move(names, None, are_named=True)
        elif self._git.has("-M", "-m", "--move", "-C", "-c", "--copy"):
            self._move(names[-1:], names[0] if names[1:] else "HEAD", are_named=True)
        else:
            self._move(names[:1], self._git.operand(1, "HEAD"), are_named=True)

    def update_ref(self) -> None:
        target = None if self._git.has("-d") else self._git.operands[-1]
        self._move([self._first.removeprefix("refs/heads/")], target, are_named=True)

    def _move(self, branches: Sequence[str], target: str | None, are_named: bool) -> None:
        """With no branch it is a detached HEAD that moves, and with no target the branches go."""
        others = self._checkout.refs_but(*branches)
        for name in branches or ["HEAD"]:
            tip = f"refs/heads/{name}" if branches else name
            only_here = (tip, "--not", *others, *filter(None, [target]))
            owed = self._tally.owed(self._checkout.commits(*only_here), are_named)
            if owed and (stashes := self._lasting_stashes()):
                owed = self._tally.owed(self._checkout.commits(*only_here, *stashes), are_named)
            if owed and not self._is_kept_earlier(name) and not self._checkout.lives_on(tip, target):
                effect = f"{self._name} would drop from {wording.code(name)}"
                self._tally.add_lost_commits(effect, _ONLY_HERE, owed)

    def _lasting_stashes(self) -> list[str]:
        """A stash keeps the commits that it was made on. The agent's own is about to be popped."""
        stashes = self._checkout.commits("--walk-reflogs", "refs/stash")
        return [stash.id for stash in self._tally.owed(stashes, are_named=True)]

    def _is_kept_earlier(self, name: str) -> bool:
        """Whether an earlier command has surely put another ref at this branch's tip."""
        current = {"HEAD", self._checkout.branch()}
        names = current if name in current else {name}
        return any(step.is_sure and names.intersection(_kept_by(step)) for step in self._checkout.steps())

    def stash(self) -> None:
        checkout, is_one = self._checkout, self._first == "drop"
        place = self._git.operand(1, "0").removeprefix("stash@{").removesuffix("}")
        steps = checkout.steps()
        applies = [git for git in steps if git.is_sure and git.stashes("apply")]
        if is_one and any(git.operands[1:] == self._git.operands[1:] for git in applies):
            return
        if place == "0" and any(git.stashes("push", "save") for git in steps):
            rehearsal = uncommitted.Rehearsal(checkout, uncommitted.status(checkout, [], UNTRACKED), steps)
            made = rehearsal.stashes[-1] if rehearsal.stashes else {}
            self._report([path for path, one in made.items() if one.has_work() or not one.is_tracked])
            if made and is_one:
                return
        stashes = checkout.commits("--walk-reflogs", "refs/stash")
        chosen = [one for at, one in enumerate(stashes) if not is_one or str(at) == place]
        owed = [one for one in self._tally.owed(chosen, is_one) if not self._is_applied(one.id)]
        effect = f"`git stash {self._first}` would delete"
        self._tally.add_lost_commits(effect, "stashed work that is not in the work tree", owed)

    def _is_applied(self, stash: str) -> bool:
        untracked = self._checkout.paths("ls-tree", "-r", "--name-only", "--full-tree", f"{stash}^3")
        stashed = self._checkout.changed_lines("diff", f"{stash}^", stash)
        present = self._checkout.changed_lines("diff", f"{stash}^")
        return stashed <= present and all(map(os.path.lexists, untracked))

    def filter_repo(self) -> None:
        self._changes([])
        commits = self._tally.owed(self._checkout.commits("--all", "--not", "--remotes"), False)
        effect = f"{self._name} would rewrite, and keep no copy of,"
        self._tally.add_lost_commits(effect, "commits that are on no remote", commits, Loss.FINAL)

    def expire_reflog(self) -> None:
        if self._git.value("--expire", "--expire-unreachable") in ("now", "all"):
            commits = self._tally.owed(self._checkout.commits("--reflog", "--not", "--all"), False)
            effect = "`git reflog expire` may remove the last trace of"
            self._tally.add_lost_commits(effect, "commits that no branch has", commits)


def _kept_by(git: GitCommand) -> list[str]:
    """The revisions whose commits this command puts on another ref."""
    if git.has("-d", "-D", "--delete", "-l", "--list") or (git.verb == "branch" and git.has("-m", "-M")):
        return []
    if git.verb in ("branch", "tag") and git.operands:
        return git.operands[1:] or ["HEAD"]
    if git.verb in ("checkout", "switch") and git.has("-b", "-c", "--create"):
        return git.operands or ["HEAD"]
    if git.verb == "push":
        return [spec.lstrip("+").partition(":")[0] for spec in git.operands[1:]] or ["HEAD"]
    return git.operands if git.verb == "merge" else []


def _unquoted(name: str) -> str:
    if not name.startswith('"'):
        return name
    return os.fsdecode(os.fsencode(name[1:-1]).decode("unicode_escape").encode("latin-1"))
