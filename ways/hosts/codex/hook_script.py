"""The launcher that our handlers name. An upgrade changes it and not them, so Codex's approval lasts."""

import os
import shlex
import sys
from pathlib import Path

from ways.base import files, launcher, places
from ways.base.errors import WaysError

_NAME = "ways-hook.sh"
_MARK = "# `ways install --host codex` rewrites this file.\n"


def path() -> Path:
    """Hooks run outside Codex's sandbox, so this is where the sandbox cannot write."""
    return places.codex() / _NAME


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


def _text() -> str:
    try:
        return files.read_text(path())
    except (OSError, WaysError):
        return ""


def is_ours() -> bool:
    return _text().startswith(_MARK)


def is_current() -> bool:
    return _text() == _script()


def runs_a_copy_in(folder: Path) -> bool:
    return is_ours() and f"{folder}/" in _text()


def install() -> None:
    if os.path.lexists(path()) and not is_ours():
        raise WaysError(f"{places.pretty(path())} was not made by `ways install`; move it away and try again")
    if not is_current():
        files.write(path(), _script(), 0o644)


def uninstall() -> bool:
    """Returns whether there was anything to remove."""
    if not is_ours():
        return False
    path().unlink()
    return True
