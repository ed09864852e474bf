"""Claude Code as a Host."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ways.base.file_use import FileUse
from ways.base.project import Project
from ways.hosts.answer import CAP, clip, size
from ways.hosts.claude import payload
from ways.hosts.claude.answer import encode
from ways.hosts.claude.attachments import attached
from ways.hosts.claude.context import changes, forked_from, rewound_to
from ways.hosts.claude.env_files import preamble
from ways.hosts.claude.launch import launch_options, origin
from ways.hosts.claude.settings import enabled_plugins
from ways.hosts.claude.transcript import last_reply, same_response, transcript_of, usage, wait_for_transcript
from ways.hosts.claude.typed import typed_part
from ways.hosts.claude.window import window
from ways.hosts.event import Event
from ways.hosts.host import HasLoaded, Host

if TYPE_CHECKING:
    from ways.hosts.recording import Entry, OnRead

__all__ = [
    "CAP", "HAS_OWN_ENVIRONMENT", "PASSES_TASKS", "SANDBOX_WRITES_WAYS", "attached", "changes",
    "clip", "enabled_plugins", "encode", "for_script", "forked_from", "has_loaded", "last_reply",
    "launch_options", "origin", "parse", "play_back", "preamble", "recordings", "rewound_to",
    "same_response", "size", "transcript_of", "typed_part", "usage", "wait_for_transcript", "window",
]  # fmt: skip

PASSES_TASKS = True
SANDBOX_WRITES_WAYS = False
HAS_OWN_ENVIRONMENT = True


def parse(sent: dict[str, Any], environment: dict[str, str]) -> Event | None:
    return payload.parse(sent, environment, cast(Host, sys.modules[__name__]))


def for_script(event: Event, file: FileUse | None) -> dict[str, Any]:
    return event.payload


def has_loaded(event: Event) -> HasLoaded:
    from ways.hosts.claude import loaded  # only a way with `include:` needs it

    return loaded.Loaded(event).has


def recordings(project: Project, name: str) -> dict[Path, int]:
    """The past sessions that a file, folder or id names, or else the project's; each with its bytes."""
    from ways.hosts.claude import archive  # no hook should wait for this import

    paths = archive.named(name) if name else archive.of_project(project)
    return {path: archive.size(path) for path in paths}


def play_back(recording: Path, project: Project, on_read: "OnRead") -> Iterator["Entry"]:
    """A past session's events, as if it had been in this project."""
    from ways.hosts.claude.playback import Playback

    return Playback(recording, project, cast(Host, sys.modules[__name__]), on_read).entries()
