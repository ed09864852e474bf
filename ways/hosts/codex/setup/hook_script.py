"""The launcher that our handlers name. An upgrade changes it and not them, so Codex's approval lasts."""

import os
import shlex
import sys
from pathlib import Path

from ways.base import files, launcher, places
from ways.base.errors import WaysError

_NAME = "ways-hook.sh"
_MARK = "# `ways install --host codex` rewrites this file.\n"


def codex_home() -> Path:
    return places.from_variable("CODEX_HOME", ".codex")


def path() -> Path:
    """Hooks run outside Codex's sandbox, so this is where the sandbox cannot write."""
    return codex_home() / _NAME


def command(file: Path | None = None) -> str:
    """For bash, zsh, dash or fish. Reading the launcher into that shell saves starting a second one."""
    quoted = shlex.quote(str(file or path()))
    return f"test -r {quoted} && . {quoted}; cat >/dev/null"


def is_command(text: str) -> bool:
    """Also for a launcher in another home, as in a file that came from another machine."""
    try:
        file = Path(shlex.split(text)[2])
    except (ValueError, IndexError):
        return False
    return file.name == _NAME and text == command(file)


def _script() -> str:
    return f"{_MARK}test -x {shlex.quote(sys.executable)} && exec {shlex.join(launcher.hook_argv())}\n"


def is_ours() -> bool:
    return files.text_or_empty(path()).startswith(_MARK)


def is_current() -> bool:
    return files.text_or_empty(path()) == _script()


def runs_a_copy_in(folder: Path) -> bool:
    return is_ours() and f"{folder}/" in files.text_or_empty(path())


def install() -> None:
    if os.path.lexists(path()) and not is_ours():
        raise WaysError(f"{places.pretty(path())} was not made by `ways install`; move it away and try again")
    if not is_current():
        files.write(path(), _script(), 0o644)
