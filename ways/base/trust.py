"""The one gate before any execution of a project's file. Nothing inside a project can open it."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from shlex import quote
from typing import Literal, NamedTuple

from ways.base import files, pins, places
from ways.base.errors import WaysError
from ways.base.layer import Layer, of_project

# A comment to other readers of the list. It outlasts the pins, so that losing them holds every script.
_PINNED = "# pinned: "


class Refusal(NamedTuple):
    state: Literal["untrusted", "held", "failed"]
    note: str  # for the model, in the place of the script's output
    cause: str
    fix: str

    @property
    def notice(self) -> str:
        """For the person."""
        return f"{self.cause}. {self.fix[0].upper()}{self.fix[1:]}."


def refusal(script: Path, layer: Layer, compared: pins.Comparison | None = None) -> Refusal | None:
    """Why a script of this layer may not run, or None if it may."""
    if layer.trusted_by_default:
        return None
    project = layer.folder
    if project is None:
        cause = f"{places.pretty(script)} was not run, because nothing vouches for its folder"
        return Refusal(
            "untrusted", "Note: this way's macro is not trusted.", cause, "move it to your own ways"
        )
    name = os.path.relpath(script, project)
    fix = f"read it, then run `ways trust {quote(str(project))}`"
    if not is_listed(project):
        listing = places.pretty(places.trust_list())
        note = f"Note: Project-local macro skipped (add {project} to {listing} to enable)"
        return Refusal("untrusted", note, f"{name} was not run, because this project is not trusted", fix)
    if not pins.is_pinned(project):
        if not _is_marked(project):
            return None
        note = "Note: Project-local macro skipped (the record of what was trusted is missing)"
        cause = f"{name} is held: its pins are not in {places.pretty(pins.folder())}"
        return Refusal("held", note, cause, fix)
    compared = compared or pins.Comparison(project)
    changed = compared.changed_for(script)
    if changed:
        note = "Note: Project-local macro skipped (it changed after the project was trusted)"
        return Refusal("held", note, f"{name} is held: {changed} changed since you trusted this project", fix)
    adopt_older_pins([project])
    return None


def project_layer(folder: Path) -> Layer:
    return of_project(folder, trusted=is_listed(folder))


def is_listed(project: Path) -> bool:
    return any(_names(line, project) for line in _lines())


def _is_marked(project: Path) -> bool:
    return any(_marks(line, project) for line in _lines())


def _lines() -> list[str]:
    try:
        return files.read_text(places.trust_list()).split("\n")
    except (OSError, WaysError):
        return []


def _marks(line: str, project: Path) -> bool:
    return line.startswith(_PINNED) and _names(line.removeprefix(_PINNED), project)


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
    real = os.path.realpath(project)
    if "\n" in real or "\r" in real or real != real.strip():
        raise WaysError(f"{real!r} cannot be a line of the trust list; rename the folder")
    # Pins first: a listed project with neither pins nor a mark is trusted whatever it holds.
    if pin:
        pins.save(project)
    _edit(project, listed=True, pinned=pin)
    if not pin:
        pins.forget(project)


def adopt_older_pins(projects: Iterable[Path] | None = None) -> None:
    """Pins of format 1 have no mark in the list, and no digest of a way's frontmatter. Give them both."""
    with suppress(OSError, WaysError):  # they go on working as they are
        for project in pins.projects() if projects is None else projects:
            if is_listed(project) and not _is_marked(project):
                pins.upgrade(project)
                _edit(project, listed=True, pinned=True)


def revoke(project: Path) -> bool:
    """Returns whether the project had been trusted."""
    was_listed = is_listed(project)
    if was_listed:
        _edit(project, listed=False, pinned=False)
    pins.forget(project)
    return was_listed


def _edit(project: Path, listed: bool, pinned: bool) -> None:
    path = places.trust_list()
    path.parent.mkdir(parents=True, exist_ok=True)
    real = os.fsencode(os.path.realpath(project))
    with files.locked(path):
        lines = _lines_to_keep(path, project, listed)
        added = []
        if listed and not is_listed(project):
            added.append(real + b"\n")
        if pinned:
            added.append(_PINNED.encode() + real + b"\n")
        if added and lines and not lines[-1].endswith(b"\n"):
            lines.append(b"\n")
        files.write(path, b"".join(lines + added), 0o600)


def _lines_to_keep(path: Path, project: Path, listed: bool) -> list[bytes]:
    """The list as saved, without the project's mark, and without the project unless it stays listed."""
    if not path.exists():
        return []
    kept = []
    for line in path.read_bytes().splitlines(keepends=True):
        text = line.decode("utf-8-sig", "replace")
        if _marks(text, project):
            continue
        if listed or not _names(text, project):
            kept.append(line)
    return kept
