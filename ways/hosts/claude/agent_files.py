"""Where an agent type is defined: a markdown file with frontmatter."""

from pathlib import Path

from ways.base import places


def personal(agent_type: str) -> Path:
    return places.claude() / "agents" / f"{agent_type}.md"


def in_project(folder: Path, agent_type: str) -> Path:
    return folder / ".claude" / "agents" / f"{agent_type}.md"
