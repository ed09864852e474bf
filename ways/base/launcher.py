"""Starting this installation of `ways` from elsewhere, whatever is on the PATH."""

import os
import sys

from ways.base import files, places
from ways.client import installation_key


def argv(*arguments: str) -> list[str]:
    """A command line for `ways ARGUMENTS`. Isolated mode keeps a project's modules out of it."""
    code = f"import sys;sys.path.append({str(places.PACKAGE.parent)!r});from ways.cli import main;main()"
    return [sys.executable, "-I", "-c", code, *arguments]


def script() -> str:
    from shlex import join

    return f'#!/bin/sh\nexec {join(argv())} "$@"\n'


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
