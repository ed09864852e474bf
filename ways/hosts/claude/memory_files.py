"""The CLAUDE.md files, rules and imports that Claude Code is sure to load."""

import os
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ways.base import files, places
from ways.hosts.claude import launch, settings
from ways.hosts.event import Event
from ways.hosts.fields import is_on

_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_NOT_PROSE = re.compile(r"(```|~~~).*?(?:\1|\Z)|<!--.*?(?:-->|\Z)|`[^`\n]*`|^(?: {4}|\t)[^\n]*", re.S | re.M)
_IMPORT = re.compile(r"(?<!\S)@([\w.][\w./-]*\.md)(?!\S)")
_MOST_HOPS = 3
_MOST_FILES = 200


def are_on(event: Event) -> bool:
    """False if anything may have switched some of them off."""
    if is_on(event.environment, "CLAUDE_CODE_DISABLE_CLAUDE_MDS"):
        return False
    if "--setting-sources" in launch.launch_options(event):
        return False
    in_force = settings.read_all(event.project.root, event.agent.started_in)
    return not any(found.values.get("claudeMdExcludes") for found in in_force)


def at_start(started_in: Path) -> set[Path]:
    found = [places.claude() / "CLAUDE.md"]
    for folder in (started_in, *started_in.parents):
        found += [folder / name for name in _NAMES]
        if os.path.lexists(folder / ".git"):  # a worktree inside a checkout does not load that one's
            break
    for rule in islice((started_in / ".claude/rules").glob("**/*.md"), _MOST_FILES):
        if not files.text_or_empty(rule).lstrip().startswith("---"):  # frontmatter may tie it to paths
            found.append(rule)
    return _with_imports(found, started_in)


def above(file: Path, started_in: Path, takes_agents_md: bool) -> set[Path]:
    """Those of the folders between the session's and a file."""
    found = []
    agents_files = set()
    for folder in file.parents:
        if started_in not in folder.parents:
            break
        own = [folder / name for name in _NAMES if os.path.isfile(folder / name)]
        found += own
        if takes_agents_md and not own:
            agents_files.add(folder / "AGENTS.md")
    return _with_imports(found, started_in) | agents_files


def _with_imports(paths: Iterable[Path], started_in: Path) -> set[Path]:
    """As real paths. An import from outside the session's folder needs the user's approval."""
    inside = os.path.realpath(started_in)
    found = {Path(os.path.realpath(path)) for path in paths if os.path.isfile(path)}
    newest = set(found)
    for _ in range(_MOST_HOPS):
        imported = set()
        for path in islice(sorted(newest), _MOST_FILES):
            for name in _IMPORT.findall(_NOT_PROSE.sub("x", files.text_or_empty(path)))[:_MOST_FILES]:
                imported.add(Path(os.path.realpath(path.parent / name)))
        newest = {path for path in imported - found if path.is_relative_to(inside)}
        found |= newest
    return found
