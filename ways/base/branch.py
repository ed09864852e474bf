"""The branch that is checked out, from git's own files. Running git would cost more than the whole hook."""

from functools import lru_cache
from pathlib import Path

from ways.base.worktree import checkout_around, text_of

_BRANCHES = "refs/heads/"
_IN_REFTABLE = "refs/heads/.invalid"  # what the HEAD file names when the real HEAD is in a reftable


def current(folder: Path) -> str | None:
    """None outside a checkout, and when HEAD is detached."""
    checkout = checkout_around(folder)
    if not checkout:
        return None
    target = text_of(checkout.git_folder / "HEAD").removeprefix("ref: ")
    if target == _IN_REFTABLE:
        target = _head_in_reftable(checkout.top, text_of(checkout.git_folder / "reftable/tables.list"))
        if not target:  # git may only have been slow this time
            _head_in_reftable.cache_clear()
    return target.removeprefix(_BRANCHES) if target.startswith(_BRANCHES) else None


@lru_cache(64)
def _head_in_reftable(top: Path, _tables: str) -> str:
    """Only git can read these. A table never changes, so the answer holds until the list of them does."""
    from ways.base import git  # running a process needs slow imports

    return git.run(top, "symbolic-ref", "--quiet", "HEAD", timeout=5).stdout.strip()
