"""The one gate before any execution of a project's file. Nothing inside a project can open it."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ways import files, places
from ways.errors import WaysError

if TYPE_CHECKING:
    from ways.macros.pins import Comparison


class Refusal(NamedTuple):
    state: str  # "untrusted" or "held"
    note: str  # for the model, in the place of the script's output
    notice: str  # for the person


def refusal(project: Path, script: Path, layer: str, compared: "Comparison | None" = None) -> Refusal | None:
    """Why a script of this layer may not run, or None if it may."""
    if layer != "project":
        return None
    from shlex import quote

    name, fix = os.path.relpath(script, project), f"`ways trust {quote(str(project))}`"
    if not is_listed(project):
        listing = places.pretty(places.trust_list())
        return Refusal(
            "untrusted",
            f"Note: Project-local macro skipped (add {project} to {listing} to enable)",
            f"{name} was not run, because this project is not trusted. Read it, then run {fix}.",
        )
    from ways.macros import pins

    if changed := (compared or pins.Comparison(project)).changed_for(script):
        return Refusal(
            "held",
            "Note: Project-local macro skipped (it changed after the project was trusted)",
            f"{name} is held: {changed} changed since you trusted this project. Read it, then run {fix}.",
        )
    return None


def is_listed(project: Path) -> bool:
    try:
        lines = files.read_text(places.trust_list()).split("\n")
    except (OSError, WaysError):
        return False
    return any(_names(line, project) for line in lines)


def _names(line: str, project: Path) -> bool:
    line = line.strip()
    # A folder's name may itself hold " #", and then the part before it must not become trusted.
    if not os.path.isdir(os.path.expanduser(line)):
        line = re.split(r"\s+#", line, maxsplit=1)[0]
    if len(line) > 1 and line[0] == line[-1] and line[0] in "\"'":
        line = line[1:-1]
    path = os.path.expanduser(line)
    return os.path.isabs(path) and "\0" not in path and os.path.realpath(path) == os.path.realpath(project)


def grant(project: Path, pin: bool) -> None:
    from ways.macros import pins

    real = os.path.realpath(project)
    if "\n" in real or "\r" in real or real != real.strip():
        raise WaysError(f"{real!r} cannot be a line of the trust list; rename the folder")
    # Pins first: a listed project with none is trusted whatever it holds.
    if pin:
        pins.save(project)
    else:
        pins.forget(project)
    _edit(project, listed=True)


def revoke(project: Path) -> bool:
    """Returns whether the project had been trusted."""
    from ways.macros import pins

    if was_listed := is_listed(project):
        _edit(project, listed=False)
    pins.forget(project)
    return was_listed


def _edit(project: Path, listed: bool) -> None:
    path = places.trust_list()
    path.parent.mkdir(parents=True, exist_ok=True)
    with files.locked(path):
        lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
        others = [line for line in lines if not _names(line.decode("utf-8-sig", "replace"), project)]
        if not listed:
            files.write(path, b"".join(others))
        elif others == lines:
            gap = b"\n" if lines and not lines[-1].endswith(b"\n") else b""
            files.write(path, b"".join([*lines, gap, os.fsencode(os.path.realpath(project)), b"\n"]), 0o600)
