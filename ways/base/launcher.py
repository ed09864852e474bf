"""Starting this installation of `ways` from elsewhere, whatever is on the PATH."""

import os
import sys
from shlex import join

from ways.base import files, places
from ways.link import installation_key


def _finding_us() -> str:
    return f"sys.path.append({str(places.PACKAGE.parent)!r})"


def entering(module: str) -> list[str]:
    """A command line for the `main` of one of our modules, with the project off its path."""
    return [sys.executable, "-I", "-c", f"import sys;{_finding_us()};from {module} import main;main()"]


def argv(*arguments: str) -> list[str]:
    """A command line for `ways ARGUMENTS`."""
    return [*entering("ways.cli"), *arguments]


def script() -> str:
    return f'#!/bin/sh\nexec {join(argv())} "$@"\n'


def hook_argv(if_gone: str = "pass") -> list[str]:
    """Code rather than a script's path: Python exits 2 on a missing script, which blocks the session."""
    start = f"try: from ways.client import main\nexcept Exception: {if_gone}\nelse: main()"
    return [sys.executable, "-IS", "-c", f"import sys\n{_finding_us()}\n{start}"]


def hook_command() -> str:
    """The hook for a file that teammates and other clients may read too.

    Some clients drop `args`, and some deny a tool call whose hook fails. So this is one shell string that
    reads its input and succeeds in silence where the interpreter or the package is missing.
    """
    code = f"import sys;{_finding_us()};from ways.client import main;main()"
    return f"{join([sys.executable, '-IS', '-c', code])} 2>/dev/null || cat >/dev/null || true"


def on_path(folders: list[str]) -> str:
    """A PATH that finds our `ways` first, without putting our Python before the user's."""
    launcher = places.state() / "bin" / installation_key() / "ways"
    try:
        if not launcher.exists():
            places.state().mkdir(mode=0o700, parents=True, exist_ok=True)
            files.write(launcher, script(), 0o700)
    except OSError:
        return ":".join([*folders, os.path.dirname(sys.executable)])
    return ":".join([str(launcher.parent), *folders])
