"""What the journal knows of one project, and the file in which that is stored."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from ways.journal.repository import Tips
from ways.journal.versions import Version

FORMAT = 1
Versions = dict[str, Version]  # by absolute path


@dataclass
class Span:
    """The time in which a call ran, and how things stood before whatever changed in it."""

    agent: str
    start: float
    end: float = 0.0  # 0 while it runs
    named: list[int] = field(default_factory=list)  # checksums of the paths that it plainly writes
    is_plain: bool = False  # it writes nothing else
    files: Versions = field(default_factory=dict)
    staged: Versions = field(default_factory=dict)
    tips: dict[str, Tips] = field(default_factory=dict)  # by checkout


@dataclass
class Notes:
    files: Versions = field(default_factory=dict)  # that git may be unable to restore
    staged: Versions = field(default_factory=dict)  # what the index has, where the file has changed since
    outside: list[str] = field(default_factory=list)  # noted only for a call that names them
    tips: dict[str, Tips] = field(default_factory=dict)  # by checkout
    commits: dict[str, tuple[list[str], float]] = field(default_factory=dict)  # agents' own: owners and time
    former: dict[str, list[str]] = field(default_factory=dict)  # the owners of copies whose files have gone
    spans: dict[str, Span] = field(default_factory=dict)  # by call
    turns: dict[str, float] = field(default_factory=dict)  # when each agent's turn began
    survey_seconds: float = 0.0  # that the last one took


def encoded(notes: Notes) -> str:
    return json.dumps({"format": FORMAT, **vars(notes)}, default=vars)


def decoded(data: bytes) -> Notes:
    """A file that is damaged, or from a later release, gives new notes."""
    try:
        stored = json.loads(data)
        if stored.pop("format") != FORMAT:
            return Notes()
        notes = Notes(**stored)
        spans = {call: Span(**span) for call, span in stored["spans"].items()}
        for holder in (notes, *spans.values()):
            assert isinstance(holder, Notes | Span)
            holder.files, holder.staged = versions_from(holder.files), versions_from(holder.staged)
        return replace(notes, spans=spans)
    except (ValueError, TypeError, KeyError, AttributeError):
        return Notes()


def versions_from(stored: dict[str, Any]) -> Versions:
    found = {path: Version(*row) for path, row in stored.items()}
    return {path: version._replace(owners=tuple(version.owners)) for path, version in found.items()}
