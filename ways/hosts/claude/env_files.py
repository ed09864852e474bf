"""The exports that Claude Code runs before each shell command. Hooks write them but do not inherit them."""

import os
from pathlib import Path

from ways.base import files, places
from ways.hosts.event import Event

_ORDER = ("setup", "sessionstart", "cwdchanged", "filechanged")  # of the events whose hooks write them


def preamble(event: Event) -> str:
    paths = [event.environment.get("CLAUDE_ENV_FILE", ""), *_written_by_hooks(event.agent.session)]
    return "\n".join(files.text_or_empty(Path(path)) for path in paths if path)


def _written_by_hooks(session: str) -> list[str]:
    folder = f"{places.claude()}/session-env/{session}"
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    names.sort(key=lambda name: (len(name), name))  # hook-2 before hook-10
    return [f"{folder}/{name}" for event in _ORDER for name in names if name.startswith(f"{event}-hook-")]
