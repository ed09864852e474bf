"""Views of repositories for the shell library, which makes none itself."""

import os
import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ways.base import git, worktree

_SECONDS_AHEAD = 1  # the hook waits for this; a script that gets no view asks again within its own limit
_SECONDS = 10


def prepared(folders: Iterable[str]) -> str:
    """The value of WAYS_GIT_VIEWS, which spares a script from starting Python."""
    records = []
    for folder in dict.fromkeys(folders):
        if os.path.isabs(folder) and worktree.checkout_around(Path(folder)):
            with suppress(git.NoView):
                records.append(_record(folder, git.view_of(folder, {}, _SECONDS_AHEAD)))
    return shlex.join(records)


def main() -> int:
    """`ways git-view` prints the record for the current folder."""
    folder = os.getcwd()
    try:
        view = git.view_of(folder, os.environ, _SECONDS)
    except git.NoView as error:
        print(error.result.stderr.rstrip(), file=sys.stderr)
        return 128
    sys.stdout.buffer.write(os.fsencode(_record(folder, view)))
    return 0


def _record(folder: str, view: git.View) -> str:
    """Shell words, in the order in which `load_view` reads them."""
    paths = (folder, view.folder, view.git_dir, view.work_tree or "")
    variables = (f"{name}={value}" for name, value in view.variables().items())
    return shlex.join((*map(str, paths), *variables))
