"""Claude Code's past sessions as a History."""

from collections.abc import Iterator
from pathlib import Path

from ways.base.project import Project
from ways.hosts.claude.history import archive
from ways.hosts.claude.history.playback import Playback
from ways.hosts.claude.host import Claude
from ways.hosts.recording import Entry, OnRead


def recordings(project: Project, name: str) -> dict[Path, int]:
    paths = archive.named(name) if name else archive.of_project(project)
    return {path: archive.size(path) for path in paths}


def play_back(recording: Path, project: Project, on_read: OnRead) -> Iterator[Entry]:
    return Playback(recording, project, Claude(), on_read).entries()
