"""A throwaway copy of a commit, in which sessions can be replayed for comparison."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ways.base import git
from ways.base.errors import WaysError
from ways.base.project import Project

_SECONDS = 300


@contextmanager
def copy_of(commit: str, project: Project) -> Iterator[Project]:
    """All its files, since a way can include any of them or depend on one being there."""
    with tempfile.TemporaryDirectory(prefix="ways-replay-") as scratch:
        root = Path(scratch).resolve() / project.root.name
        (root / ".claude").mkdir(parents=True)  # makes it a project
        env = {"GIT_INDEX_FILE": f"{root}.index"}
        for words in (("read-tree", "--", commit), ("checkout-index", "-af", f"--prefix={root}/")):
            done = git.run(project.checkout, *words, env=env, timeout=_SECONDS)
            if done.code != 0:
                raise WaysError(f"cannot read the commit {commit}: {done.stderr.strip()}")
        yield Project(root)
