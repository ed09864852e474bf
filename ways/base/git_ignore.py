"""Whether git ignores a path, by the repository's rules and the user's."""

import os
from pathlib import Path

from ways.base import process, worktree

_PASSED_ON = ("HOME", "XDG_CONFIG_HOME")
_PATH = f"{os.defpath}:/usr/local/bin:/opt/homebrew/bin"  # the daemon has no PATH of its own
_NOT_IGNORED = 1


def is_ignored(root: Path, path: Path) -> bool:
    """False outside a repository, and true where git cannot say."""
    if not worktree.git_folder(str(root)):
        return False
    name = os.fsencode(f"./{os.path.relpath(path, root)}\0")
    return _git(root, ["check-ignore", "--quiet", "--stdin", "-z"], 5, name).code != _NOT_IGNORED


def all_ignored(root: Path) -> frozenset[str]:
    """The absolute paths of ignored files and folders, without what is inside such a folder."""
    if not worktree.git_folder(str(root)):
        return frozenset()
    listing = _git(root, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"], 60)
    return frozenset(str(root / name) for name in listing.stdout.split("\0") if name)


def _git(root: Path, words: list[str], timeout: float, stdin: bytes | None = None) -> process.Result:
    env = {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | {"PATH": _PATH}
    # fsmonitor is the one setting through which a repository could make these commands run a program.
    argv = ["git", "-c", "core.fsmonitor=false", *words]
    return process.run(argv, cwd=root, env=env, timeout=timeout, stdin=stdin, limit=1 << 26)
