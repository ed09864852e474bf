"""Claude Code as a Host."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ways.base.project import Project
from ways.hosts import answer
from ways.hosts.claude import (
    attachments,
    context,
    env_files,
    launch,
    payload,
    settings,
    transcript,
    typed,
    window,
)
from ways.hosts.event import Event, Reply
from ways.hosts.host import HasLoaded, Host, Launch, Transcript, Wire

if TYPE_CHECKING:
    from ways.hosts.recording import Entry, OnRead


def _encode(event: Event | None, reply: Reply) -> bytes:
    said = answer.of(event, reply, is_watched=event is not None and _is_watched(event))
    if event and reply.watched_words is not None:
        said["askAfter"] = reply.watched_words
    if event and event.call.task and reply.for_task:
        prompt = f"{event.call.task.text}\n\n{reply.for_task}"
        answer.specific(said, event)["updatedInput"] = {**event.payload["tool_input"], "prompt": prompt}
    return answer.encoded(said)


def _is_watched(event: Event) -> bool:
    started_by = event.environment.get("CLAUDE_CODE_ENTRYPOINT", "")
    return bool(started_by) and not started_by.startswith("sdk")


def _has_loaded(event: Event) -> HasLoaded:
    from ways.hosts.claude import loaded  # only a way with `include:` needs it

    return loaded.Loaded(event).has


class Claude(Host):
    wire = Wire(payload.parse, _encode, typed.typed_part, attachments.attached)
    transcript = Transcript(
        find=transcript.transcript_of,
        usage=transcript.usage,
        last_reply=transcript.last_reply,
        changes=context.changes,
        has_loaded=_has_loaded,
        same_response=transcript.same_response,
        forked_from=context.forked_from,
        wait=transcript.wait_for_transcript,
        rewound_to=context.rewound_to,
    )
    launch = Launch(
        window.window, launch.launch_options, launch.origin, env_files.preamble, settings.enabled_plugins
    )
    passes_tasks = True
    sandbox_writes_ways = False
    has_own_environment = True


def recordings(project: Project, name: str) -> dict[Path, int]:
    """The past sessions that a file, folder or id names, or else the project's; each with its bytes."""
    from ways.hosts.claude import archive  # no hook should wait for this import

    paths = archive.named(name) if name else archive.of_project(project)
    return {path: archive.size(path) for path in paths}


def play_back(recording: Path, project: Project, on_read: "OnRead") -> Iterator["Entry"]:
    """A past session's events, as if it had been in this project."""
    from ways.hosts.claude.playback import Playback

    return Playback(recording, project, Claude(), on_read).entries()
