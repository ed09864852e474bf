"""What matching finds."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, TypeAlias

from ways.base.file_use import FileUse
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way

if TYPE_CHECKING:  # the shell parser is slow to import
    from ways.shell import SimpleCommand

FRAGMENT = 40  # characters of matched text that `ways match` shows
# Why a way stays out.
Reason: TypeAlias = Literal[
    "no match", "below the bar", "outranked", "vetoed", "out of scope", "when failed", "unless",
    "disabled", "broken", "shadowed", "already shown", "no room", "over budget", "no text",
]  # fmt: skip


@dataclass(frozen=True)
class Match:
    way: Way
    trigger: Trigger
    fragment: str = ""
    score: float = 1.0  # meaning gives a probability; every exact trigger ranks above it
    rule: str = ""  # the trigger as its author wrote it; unlike the fragment, it may be stored
    commands: tuple["SimpleCommand", ...] = ()  # the parts of a shell call that hit
    files: tuple[FileUse, ...] = ()
    rank: int = 0  # by relevance, when more match than the budget allows
    only_reads: bool = False  # nothing hit but files that are read

    @property
    def is_glance(self) -> bool:
        """A read that only `globs` matched. It brings the guidance for a later edit, and risks nothing."""
        return self.only_reads and self.trigger == Trigger.GLOBS

    def parts(self) -> list[tuple["SimpleCommand | None", FileUse | None]]:
        """Each command and file that hit; at least one pair."""
        if not self.commands:
            return [(None, file) for file in self.files] or [(None, None)]
        matched = set(self.files)
        found: list[tuple[SimpleCommand | None, FileUse | None]] = []
        for command in self.commands:
            found += [(command, file) for file in command.files if file in matched] or [(command, None)]
        return found

    def narrowed_to(self, commands: tuple["SimpleCommand", ...]) -> "Match":
        theirs = {file for command in commands for file in command.files}
        return replace(self, commands=commands, files=tuple(file for file in self.files if file in theirs))


@dataclass(frozen=True)
class Miss:
    way: Way
    reason: Reason
    detail: str = ""
    score: float | None = None
    bar: float = 0.0


@dataclass
class Found:
    matches: list[Match] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def hit(way: Way, trigger: Trigger, rule: str, matched: str) -> Match:
    """The longer the matched text, the more specific the hit."""
    fragment = matched.strip()[:FRAGMENT]
    return Match(way, trigger, fragment, 1 + len(fragment) / 100, rule[:80])
