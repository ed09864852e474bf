"""Which commits hold work that is nowhere else."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ways.checks.repository import Repository

_MOST_COMMITS = 500
_PATCH = ("-U0", "--text", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-prefix", "--full-index")


class Commit(NamedTuple):
    id: str
    email: str
    written_at: str  # which amending and rebasing keep
    label: str


def commits(repository: Repository, *revisions: str) -> list[Commit]:
    """The newest first. None for a revision that does not exist, since git would refuse the command too."""
    fields = "--format=%H%x00%aE%x00%at%x00%h %aN: %s"
    said = repository.ask("log", f"-n{_MOST_COMMITS}", fields, *revisions, "--")
    return [Commit(*row.split("\0", 3)) for row in (said or "").split("\n") if row]


def default_branch(repository: Repository) -> str | None:
    rows = repository.read("for-each-ref", "--format=%(refname) %(symref)", *_candidates("origin"))
    return default_among(dict(row.split(" ") for row in rows.splitlines()), "origin")


def default_among(refs: Mapping[str, str], remote: str) -> str | None:
    """The ref that work is merged into, the remote's copy for choice. `refs` says where each leads."""
    return next((refs[name] or name for name in _candidates(remote) if name in refs), None)


def _candidates(remote: str) -> list[str]:
    usual = ("main", "master", "trunk")
    theirs = [f"refs/remotes/{remote}/{name}" for name in ("HEAD", *usual)]
    return theirs + [f"refs/heads/{name}" for name in usual]


def short_name(ref: str) -> str:
    return re.sub("^refs/(heads|remotes/[^/]+)/", "", ref)


def lives_on(repository: Repository, tip: str, bases: Sequence[str]) -> bool:
    """Whether one of `bases` has made the same changes, as after a squash merge or a rebase."""
    for base in bases:
        theirs = changed_lines(repository, "log", "-p", "--format=", f"-n{_MOST_COMMITS}", base, f"^{tip}")
        if theirs and (own := changed_lines(repository, "diff", f"{base}...{tip}")) and own <= theirs:
            return True
    return False


def changed_lines(repository: Repository, verb: str, *revisions: str) -> set[tuple[str, str]]:
    """Each line that is added or removed, with its file."""
    lines, file = set(), ""
    for line in (repository.ask(verb, *_PATCH, *revisions, "--") or "").split("\n"):
        if line.startswith("diff --git "):
            file = line
        elif line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- ")):
            lines.add((file, line))
    return lines
