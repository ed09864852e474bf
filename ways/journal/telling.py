"""The line that tells of a loss."""

from contextlib import suppress
from dataclasses import replace

from ways.base import screen
from ways.journal import undo
from ways.journal.losses import Lost
from ways.journal.notes import Notes, Span
from ways.journal.undo import Entry
from ways.journal.versions import PERSON
from ways.journal.whose import Whose


def record(root: str, tool: str, span: Span, lost: Lost, notes: Notes) -> str:
    """Everything goes on the list of `ways undo`. The line is about what was not this agent's own."""
    entry = Entry(root, tool, lost.staged | lost.files, lost.tips)
    way_back = "no copy could be kept"
    with suppress(OSError):
        if earlier := {path: version for path, version in lost.staged.items() if path in lost.files}:
            undo.add(Entry(root, f"{tool}, as staged", earlier))
        undo.add(entry)
        way_back = _way_back(entry)
    own = [span.agent]
    files = {path: version for path, version in entry.files.items() if version.owners != own}
    tips = [tip for tip in entry.tips if tip.owners != own]
    if not files and not tips:
        return ""
    owners = [*(version.owners for version in files.values()), *(tip.owners for tip in tips)]
    whose = Whose.PERSON if any(PERSON in each for each in owners) else Whose.OTHER_AGENT
    names = replace(entry, files=files, tips=tips).names()
    for folder in notes.crowded:
        if any(path.startswith(f"{folder}/") for path in files):
            way_back += f"; more may be gone, since {entry.shown(folder)} had too many files to keep"
    had_company = any(not other.is_plain for other in notes.company_of(span))
    caller = "This call, or one that ran beside it," if had_company else "This call"
    return screen.line(f"{caller} removed {whose} work that is nowhere else: {names}; {way_back}.")


def _way_back(entry: Entry) -> str:
    unkept = {path: version for path, version in entry.files.items() if not version.is_kept}
    if not unkept:
        return "`ways undo 1` brings it back"
    if len(unkept) == len(entry.files) and not entry.tips:
        return undo.NO_COPY
    names = replace(entry, files=unkept, tips=[]).names()
    return f"`ways undo 1` brings back all but {names}, for which there was no room"
