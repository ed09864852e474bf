"""Which commits hold work that is nowhere else."""

import re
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


def default_branch(repository: Repository, remote: str = "origin") -> str | None:
    """The ref that work is merged into, the remote's copy for choice."""
    usual = ("main", "master", "trunk")
    names = [f"refs/remotes/{remote}/{name}" for name in ("HEAD", *usual)]
    names += [f"refs/heads/{name}" for name in usual]
    rows = repository.read("for-each-ref", "--format=%(refname) %(symref)", *names)
    leads_to = dict(row.split(" ") for row in rows.splitlines())
    return next((leads_to[name] or name for name in names if name in leads_to), None)


def refs_but(repository: Repository, *names: str) -> list[str]:
    """For `commits`: every branch and tag, except these and those that the call has deleted by now."""
    gone = [*names, "*/HEAD"]
    for git in repository.steps():
        if git.verb == "branch" and git.has("-d", "-D", "--delete"):
            gone += git.operands
        elif git.verb == "push" and git.has("-d", "--delete"):
            gone += [f"{git.operands[0]}/{name}" for name in git.operands[1:]]
    left_out = [f"--exclude={name}" for name in gone]
    return [*left_out, "--branches", *left_out, "--remotes", "--tags"]


def short_name(ref: str) -> str:
    return re.sub("^refs/(heads|remotes/[^/]+)/", "", ref)


def lives_on(repository: Repository, tip: str, target: str | None) -> bool:
    """Whether `target`, or else HEAD or the default branch, has the same changes, as after a squash merge."""
    for base in [target] if target else ["HEAD", default_branch(repository) or "HEAD"]:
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
