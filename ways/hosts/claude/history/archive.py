"""Finding the transcripts of past sessions, and reading their rows from the start."""

import glob
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from ways import link
from ways.base import places
from ways.base.errors import WaysError
from ways.base.project import Project
from ways.hosts.claude import transcript
from ways.hosts.fields import mapping_from, text

OnRead: TypeAlias = Callable[[int], object]  # is told how many more bytes have been read


def recordings(project: Project, names: list[str]) -> dict[Path, int]:
    """The past sessions that these files, folders or ids name, or else the project's; each with its bytes."""
    paths = [path for name in names for path in _named(name)] if names else _of_project(project)
    return {path.absolute(): _size(path) for path in paths}


def _of_project(project: Project) -> list[Path]:
    """Those of the sessions that were started in the project or below it."""
    own = transcript.slug(project.root)
    found = []
    for path in (places.claude() / "projects").glob(f"{own[: transcript.SLUG_LENGTH]}*/*.jsonl"):
        # The names under which app/web and app-web are filed are the same.
        if _is_session(path) and (path.parent.name == own or _started_in(path, project)):
            found.append(path)
    return _oldest_first(found)


def _named(name: str) -> list[Path]:
    """A file, all that are in a folder, or a session's by the start of its id."""
    path = Path(name)
    if path.is_dir():
        found = list(filter(_is_session, path.rglob("*.jsonl")))
        if not found:
            raise WaysError(f"{name} holds no transcript (*.jsonl)")
        return _oldest_first(found)
    if path.exists():
        return [path]
    if os.sep not in name:
        found = list((places.claude() / "projects").glob(f"*/{glob.escape(name)}*.jsonl"))
        if len({path.name for path in found}) > 1:
            raise WaysError(f'{len(found)} sessions have an id that starts with "{name}"; give more of it')
        if found:
            return _oldest_first(found)[-1:]
    raise WaysError(f'"{name}" is not a transcript, a folder or the id of a session')


def of_subagents(main: Path) -> dict[str, Path]:
    """By each agent's id."""
    paths = sorted((main.with_suffix("") / "subagents").rglob("agent-*.jsonl"))
    return {path.stem.removeprefix("agent-"): path for path in paths if path.is_file()}


def _size(main: Path) -> int:
    return sum(map(os.path.getsize, [main, *of_subagents(main).values()]))


def rows(path: Path, on_read: OnRead) -> Iterator[dict[str, Any]]:
    """A line that is damaged, or longer than the hook would take, gives an empty row."""
    with open(path, "rb") as file:
        while line := file.readline(link.MAX_PAYLOAD):
            on_read(len(line))
            if line.strip():
                yield mapping_from(line)
            while line and not line.endswith(b"\n"):
                line = file.readline(link.MAX_PAYLOAD)
                on_read(len(line))


def _is_session(path: Path) -> bool:
    return path.is_file() and not path.name.startswith("agent-") and "subagents" not in path.parts[-4:-1]


def _started_in(path: Path, project: Project) -> bool:
    with suppress(OSError):
        for row in rows(path, lambda _: None):
            if folder := text(row, "cwd"):
                return Path(folder).is_relative_to(project.root)
    return False


def _oldest_first(paths: list[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: (os.path.getmtime(path), path))
