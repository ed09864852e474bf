"""How much of a project's text an agent loads by itself, into every context."""

from pathlib import Path

from ways.base import files
from ways.hosts.claude import memory_files


def chars(root: Path) -> int:
    own = {path for path in memory_files.at_start(root) if path.is_relative_to(root.resolve())}
    if not any(path.name == "CLAUDE.md" for path in own):
        own.add((root / "AGENTS.md").resolve())
    return sum(len(files.text_or_empty(path)) for path in own)
