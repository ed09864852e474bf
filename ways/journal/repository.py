"""What the journal asks git."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ways.base import git, worktree
from ways.base.watch import Stamp, stamp
from ways.journal import versions

MAX_FILES = 10_000  # of one folder that git does not track
STASH = "stash "  # begins the name of a stash among the tips
Tips = dict[str, str]  # by the name of a ref, its commit


@dataclass
class Survey:
    """All that git cannot restore, in some checkouts and those inside them."""

    checkouts: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    staged: dict[str, tuple[str, str]] = field(default_factory=dict)  # where the file differs: checkout, blob
    deleted: set[str] = field(default_factory=set)  # of those that git tracks
    skipped: set[str] = field(default_factory=set)  # ignored build output
    crowded: list[str] = field(default_factory=list)  # the folders of which only the first files are listed
    is_whole: bool = True  # git has answered


def survey(checkouts: Iterable[str]) -> Survey:
    found = Survey()
    pending = list(checkouts)
    while pending:
        top = pending.pop()
        if top not in found.checkouts and worktree.git_folder(top):
            found.checkouts.append(top)
            pending += _add_checkout(found, top) + _submodules(top)
    return found


def _add_checkout(found: Survey, top: str) -> list[str]:
    """Returns the checkouts inside it."""
    options = ("--untracked-files=normal", "--ignored=matching", "--ignore-submodules=all", "--no-renames")
    status = git.run(top, "status", "--porcelain=v2", "-z", *options, timeout=60)
    found.is_whole &= status.code == 0
    untracked: dict[str, bool] = {}  # whether each is ignored
    for row in filter(None, status.stdout.split("\0")):
        *words, name = row.split(" ", {"1": 8, "u": 10}.get(row[0], 1))
        path = f"{top}/{name}".rstrip("/")
        if row[0] == "!" and versions.is_named_like_output(path):
            found.skipped.add(path)
        elif row[0] in "?!":
            untracked[path] = row[0] == "!"
        else:
            found.files.append(path)
            if "D" in words[1] and not os.path.lexists(path):
                found.deleted.add(path)
            if row[0] == "1" and "." not in words[1] and words[1][0] != "D":
                found.staged[path] = top, words[7]
    inner = []
    for path, is_ignored in untracked.items():
        if not versions.is_folder(path):
            found.files.append(path)
        elif not versions.holds_dependencies(path):
            inner += _add_folder(found, path, is_ignored)
    return inner


def _add_folder(found: Survey, top: str, is_ignored: bool) -> list[str]:
    """Each has a limit of its own, so that a huge one leaves room for the others."""
    inner: list[str] = []
    most = len(found.files) + MAX_FILES
    for folder, files in versions.walk(top, found.skipped, is_ignored):
        if worktree.git_folder(folder):
            inner.append(folder)
        elif not any(folder.startswith(f"{checkout}/") for checkout in inner):
            found.files += files
        if len(found.files) > most:
            del found.files[most:]
            found.crowded.append(top)
            break
    return inner


def _submodules(top: str) -> list[str]:
    if not os.path.isfile(f"{top}/.gitmodules"):
        return []
    rows = git.run(top, "ls-files", "-z", "--stage").stdout.split("\0")
    return [os.path.join(top, row.partition("\t")[2]) for row in rows if row.startswith("160000")]


def stamps(top: str) -> tuple[Stamp, list[Stamp]]:
    """One that changes with the index, and some that change with any tip. They cost less than asking git."""
    own = worktree.git_folder(top) or top
    common = os.path.join(own, worktree.text_of(Path(own, "commondir")))
    paths = [f"{own}/HEAD", f"{own}/logs/HEAD", f"{own}/reftable"]
    paths += [f"{common}/{name}" for name in ("packed-refs", "reftable", "refs", "logs/refs/stash")]
    for kind in ("heads", "remotes"):
        paths += [folder for folder, _, _ in os.walk(f"{common}/refs/{kind}")]
    return stamp(f"{own}/index"), list(map(stamp, paths))


def tips(top: str) -> Tips:
    """Of HEAD, the branches, the remote branches and the stashes."""
    rows = git.run(top, "show-ref", "--head").stdout.splitlines()
    every = {name: commit for commit, name in (row.split(" ", 1) for row in rows)}
    found = {name: every[name] for name in every if name.startswith(("HEAD", "refs/heads/", "refs/remotes/"))}
    if "refs/stash" in every:
        stashes = git.run(top, "rev-list", "--walk-reflogs", "refs/stash", "--").stdout.split()
        found |= {STASH + commit: commit for commit in stashes}
    return found


def commits(top: str, reached_from: Iterable[str], but_not: Iterable[str], *options: str) -> list[str]:
    """One line for each, newest first."""
    revisions = "".join([*(f"{one}\n" for one in reached_from), *(f"^{one}\n" for one in but_not)])
    said = git.run(top, "rev-list", "--ignore-missing", "--stdin", *options, stdin=revisions.encode())
    return said.stdout.splitlines()


def dated(top: str, reached_from: Iterable[str], but_not: Iterable[str]) -> dict[str, int]:
    """When each of the newest commits was written, which amending and rebasing do not change."""
    rows = commits(top, reached_from, but_not, "--format=%H %at", "-n50")
    return {commit: int(at) for commit, at in map(str.split, rows) if commit != "commit"}


def changed_by(top: str, commit_ids: Iterable[str]) -> list[str]:
    """The files that these commits touch, as paths from the top."""
    options = ("--stdin", "-r", "-z", "--root", "--name-only", "--no-commit-id", "--diff-merges=first-parent")
    said = git.run(top, "diff-tree", *options, stdin="".join(f"{one}\n" for one in commit_ids).encode())
    return list(dict.fromkeys(filter(None, said.stdout.split("\0"))))


def contents(top: str, names: Iterable[str]) -> dict[str, bytes]:
    """Of those blobs that exist, each named by its id or as `COMMIT:PATH`."""
    asked = [name for name in dict.fromkeys(names) if "\n" not in name]
    if not asked:
        return {}
    said = git.run(top, "cat-file", "--batch", stdin=os.fsencode("".join(f"{name}\n" for name in asked)))
    data, at, found = os.fsencode(said.stdout), 0, {}
    for name in asked:
        end = data.find(b"\n", at)
        if end < 0:
            break
        *head, size = data[at:end].split(b" ")
        at = end + 1
        if size.isdigit():
            if head[-1] == b"blob":
                found[name] = data[at : at + int(size)]
            at += int(size) + 1
    return found
