"""What a replay needs of a host. Only Claude Code's past sessions can be read."""

from pathlib import Path

from ways.hosts.claude import memory_files
from ways.hosts.claude.history.archive import recordings
from ways.hosts.claude.history.playback import Moment, Playback, Turn

__all__ = ["Moment", "Playback", "Turn", "always_loaded", "recordings"]


def always_loaded(root: Path) -> set[Path]:
    """The files of a project that an agent loads by itself, into every context."""
    own = {path for path in memory_files.at_start(root) if path.is_relative_to(root.resolve())}
    if not any(path.name == "CLAUDE.md" for path in own):
        own.add((root / "AGENTS.md").resolve())
    return own
