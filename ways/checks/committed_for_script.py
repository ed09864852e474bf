"""Starts a script with the files that its call's commits would take, in the script's own time limit."""

import os
import sys
import time
from pathlib import Path

from ways.checks.call import Call, CutShort
from ways.checks.committed import committed_by
from ways.hosts import registry
from ways.journal.whose import Work
from ways.scripts.call_data import MAX_VALUE, UNKNOWN
from ways.scripts.environment import COMMIT_FILES

_SECONDS = 60
_MAX_BYTES = 120_000  # Linux refuses to start a program with a variable over 128 KB


def main() -> None:
    """The arguments are the call's folder and then the script's command line."""
    cwd, *script = sys.argv[1:]
    os.environ[COMMIT_FILES] = _listed(os.environ["WAYS_COMMAND"], Path(cwd))
    os.execvp(script[0], script)


def _listed(text: str, cwd: Path) -> str:
    event = registry.DEFAULT.parse(registry.DEFAULT.shell_call(text, cwd, "none"), dict(os.environ))
    assert event
    if len(text) >= MAX_VALUE or event.action.cut_short:
        return UNKNOWN
    deadline = time.monotonic() + _SECONDS
    try:
        commits = [committed_by(Call(event, command, Work(), deadline)) for command in event.action.commands]
    except CutShort:
        return UNKNOWN
    names = {os.path.relpath(path, one.checkout.top) for one in commits if one for path in one.files}
    listed = "\n".join(sorted(names))
    return listed if len(os.fsencode(listed)) < _MAX_BYTES else UNKNOWN
