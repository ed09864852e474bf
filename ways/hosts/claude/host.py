"""Claude Code as a Host."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ways.base.project import Project
from ways.hosts.claude import payload
from ways.hosts.claude.answer import CAP, clip, encode, size
from ways.hosts.claude.attachments import attached
from ways.hosts.claude.context import changes, forked_from, rewound_to
from ways.hosts.claude.env_files import preamble
from ways.hosts.claude.launch import launch_options, origin
from ways.hosts.claude.settings import enabled_plugins
from ways.hosts.claude.transcript import last_reply, same_response, transcript_of, usage, wait_for_transcript
from ways.hosts.claude.typed import typed_part
from ways.hosts.claude.window import window
from ways.hosts.event import Event
from ways.hosts.host import Host

if TYPE_CHECKING:
    from ways.hosts.recording import Entry, OnRead

__all__ = [
    "CAP",
    "NAME",
    "PASSES_TASKS",
    "attached",
    "changes",
    "clip",
    "enabled_plugins",
    "encode",
    "forked_from",
    "has_loaded",
    "last_reply",
    "launch_options",
    "origin",
    "parse",
    "play_back",
    "preamble",
    "recordings",
    "rewound_to",
    "same_response",
    "size",
    "transcript_of",
    "typed_part",
    "usage",
    "wait_for_transcript",
    "window",
]  # fmt: skip

NAME = "claude"
PASSES_TASKS = True


def parse(data: bytes, environment: dict[str, str]) -> Event | None:
    return payload.parse(data, environment, cast(Host, sys.modules[__name__]))


def has_loaded(event: Event, path: Path, text: str, before_call: bool) -> bool:
    from ways.hosts.claude import loaded  # only a way with `include:` needs it

    return loaded.has_loaded(event, path, text, before_call)


def recordings(project: Project, name: str) -> dict[Path, int]:
    from ways.hosts.claude import archive  # no hook should wait for this import

    paths = archive.named(name) if name else archive.of_project(project)
    return {path: archive.size(path) for path in paths}


def play_back(recording: Path, project: Project, on_read: "OnRead") -> Iterator["Entry"]:
    from ways.hosts.claude.playback import Playback

    return Playback(recording, project, cast(Host, sys.modules[__name__]), on_read).entries()
