"""`trigger:` on the state of the session or project, whatever was said or done."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ways.base import places, tree
from ways.base.project import Project
from ways.catalog import conditions
from ways.catalog.regex import Globs
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching.match import Match

MAX_SEARCHED = 20_000  # entries that one glob may look at


def find(
    ways: list[Way],
    event: Event,
    percent_used: Callable[[], int | None],
    notices: list[str],
    any_time: bool = False,
) -> list[Match]:
    starting = event.kind in ("start", "agent-start")
    between_turns = any_time or starting or event.kind == "prompt"
    found = []
    for way in ways:
        named, threshold = way.triggers.named, way.triggers.threshold
        if named == Trigger.SESSION_START and starting:
            found.append(Match(way, named))
        elif named == Trigger.FILE_EXISTS and between_turns:
            root = event.project.checked_out(way.layer.under)
            if path := first_existing(way, way.triggers.paths, root, notices):
                found.append(Match(way, named, path, rule=path))
        elif named == Trigger.CONTEXT_THRESHOLD and threshold:
            used = percent_used() or 0
            if used >= threshold:
                found.append(Match(way, named, f"{used}% used", rule=f"{threshold:g}%"))
    return found


def on_entering(ways: list[Way], session: Project, event: Event, notices: list[str]) -> list[Match]:
    """For a folder that the session did not start in, the start is the first thing done there."""
    started_in = {"", *map(session.under, session.nested)}
    newly_met = [way for way in ways if way.layer.under not in started_in]
    found = find(newly_met, replace(event, kind="start"), lambda: None, notices) if newly_met else []
    return [Match(match.way, Trigger.FOLDER, match.way.layer.under, rule=match.trigger) for match in found]


def first_existing(way: Way, patterns: tuple[str, ...], root: Path, notices: list[str]) -> str | None:
    """The first of a way's paths or globs that names something. If none does, a search cut short is told."""
    cut_short = []
    for pattern in patterns:
        for search in conditions.file_searches(pattern):
            start = root / os.path.expanduser(search.start)
            exists = _search(start, search.globs, search.depth) if search.globs else os.path.exists(start)
            if exists:
                return pattern
            if exists is None:
                cut_short.append(pattern)
    if cut_short:
        notices.append(
            f'{places.pretty(way.path)}: gave up looking for "{cut_short[0][:80]}" after {MAX_SEARCHED:,} '
            "entries, so the way does not fire; begin the glob with a folder, or name a file"
        )
    return None


def _search(start: Path, globs: Globs, depth: int | None) -> bool | None:
    """Whether anything under `start` matches; None if there was too much to look at."""
    searched = 0
    for folder in tree.walk(start, sys.maxsize):
        if searched > MAX_SEARCHED:
            return None
        names = [child.name for child in folder.files]
        names += [f"{child.name}/" for child in folder.folders]
        if any(globs.match(folder.prefix + name) for name in names):
            return True
        searched += len(names)
        folder.drop_linked_folders()
        folder.drop_generated()
        if depth is not None and folder.prefix.count("/") + 1 >= depth:
            folder.folders = []
    return False
