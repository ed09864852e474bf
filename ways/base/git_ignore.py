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
    env = {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | {"PATH": _PATH}
    # fsmonitor is the one setting through which a repository could make this command run a program.
    argv = ["git", "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--stdin", "-z"]
    name = os.fsencode(f"./{os.path.relpath(path, root)}\0")
    return process.run(argv, cwd=root, env=env, timeout=5, stdin=name).code != _NOT_IGNORED
