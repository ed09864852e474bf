"""The sections of a root CLAUDE.md or AGENTS.md that could be ways."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ways.authoring.importing import code, mentions, references, rule
from ways.authoring.importing.destination import Destination
from ways.authoring.importing.rule import NoEquivalent, WayDraft
from ways.authoring.importing.sources import RuleFile
from ways.base import files, places, tree
from ways.base.errors import WaysError
from ways.catalog import sections
from ways.catalog.sections import Section
from ways.hosts import answer

LONG = 4_000  # characters, from which a file's sections are offered unasked
_TEXT_PER_TRIGGER = 600  # a section with fewer triggers is mostly about something else
_POINTS_ELSEWHERE = re.compile(r"(?i)#* *(see also|(cross.)?references|further reading|related)\b")
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")


@dataclass(frozen=True)
class Offer:
    found: RuleFile
    section: Section
    heading: str  # the name by which to ask for it
    is_loaded: bool  # Claude Code reads its file in every session

    @property
    def lines(self) -> tuple[int, int]:
        return self.section.line, self.section.line + self.section.text.count("\n")

    def repeats(self, other: "Offer") -> bool:
        """Whether they share lines of one file, or two files have the same text."""
        if self.found.path != other.found.path:
            return self.section.text == other.section.text
        return self.lines[0] <= other.lines[1] and other.lines[0] <= self.lines[1]


def root_files(destination: Destination) -> list[Path]:
    """The project's, and for personal ways the user's own too."""
    paths = [destination.project / name for name in (*_CLAUDE_FILES, "AGENTS.md")]
    if destination.is_personal:
        paths.append(places.claude() / "CLAUDE.md")
    return [path for path in paths if os.path.isfile(path)]


def unasked(destination: Destination) -> list[Offer]:
    """Those of the long files. CLAUDE.md's come first, since it is the one that is sure to be loaded."""
    found = []
    for path in root_files(destination):
        if _is_users(path) != destination.is_personal:
            continue
        with suppress(OSError, WaysError):
            if len(files.read_text(path)) >= LONG:
                found += of_file(path, "", destination)
    return found


def of_file(path: Path, heading: str, destination: Destination) -> list[Offer]:
    """With a heading, that section, however few triggers it has."""
    if not _is_users(path):
        real = Path(os.path.realpath(path))
        if not destination.is_shared(path) or not tree.has_suffix(real.name, ".md"):
            raise WaysError("git ignores it, or it is a link to a private file, so it is not copied")
        if real in root_files(destination):
            path = real
    every = sections.split(rule.text_of(path))
    chosen = [sections.find(every, heading)] if heading else list(_fitting(every, path, destination))
    if not chosen:
        raise NoEquivalent("none of its sections is about particular commands or paths")
    is_loaded = _is_loaded(path, destination)
    offers = []
    repeats: Counter[str] = Counter()
    for section in every:
        # By all its parents, so that moving a namesake out of the file does not change it.
        part = " > ".join((*section.parents, section.title))
        repeats[part] += 1
        if repeats[part] > 1:
            part += f" ({repeats[part]})"
        if section in chosen:
            found = RuleFile(path, "sections", section.title, part=part)
            offers.append(Offer(found, section, sections.name_of(every, section), is_loaded))
    return offers


def convert(offer: Offer, destination: Destination) -> WayDraft:
    """A loaded section is copied, since it saves nothing until it leaves its file. Any other is included."""
    path = offer.found.path
    commands, globs = _triggers(offer.section.text, path, destination)
    if not commands and not globs:
        raise NoEquivalent("it names no command, and no path of this project")
    commands = list(dict.fromkeys([*commands, *mentions.in_heading(offer.section.title)]))
    draft = WayDraft({"commands": commands, "globs": globs})
    if not _is_users(path):
        draft.values |= destination.only_here()
    if offer.section.parents[1:]:  # a heading such as "Details" says little by itself
        draft.body = f"Under {' > '.join(offer.section.parents)}:\n\n"
    if offer.is_loaded:
        draft.body += offer.section.text
        references.expand(draft, RuleFile(path, "claude"), destination)
    else:
        draft.values["include"] = f"{destination.include_path(path)}#{offer.heading}"
    return draft


def _is_users(path: Path) -> bool:
    return path == places.claude() / "CLAUDE.md"


def _is_loaded(path: Path, destination: Destination) -> bool:
    """Claude Code reads AGENTS.md where there is no CLAUDE.md, or where that links to it or imports it."""
    own = [destination.project / name for name in _CLAUDE_FILES if (destination.project / name).is_file()]
    if _is_users(path) or not own:
        return True
    for file in own:
        with suppress(OSError, WaysError):
            if file.samefile(path) or path.resolve() in references.imports(file, destination):
                return True
    return False


def _fitting(every: Sequence[Section], path: Path, destination: Destination) -> Iterator[Section]:
    """The largest sections that fit in one answer, and whose every subsection has triggers of its own."""
    is_specific = [_is_specific(text, path, destination) for text in _own_texts(every)]
    has_title = sum(not section.parents for section in every) == 1 and len(every) > 1
    at = int(has_title)
    while at < len(every):
        section = every[at]
        end = at + 1
        while end < len(every) and every[end].level > section.level:
            end += 1
        fits = answer.size(section.text) < answer.CAP - 500
        if fits and all(is_specific[at:end]) and any(_triggers(section.text, path, destination)):
            yield section
            at = end
        else:
            at += 1


def _own_texts(every: Sequence[Section]) -> Iterator[str]:
    """Each section's text up to its first subsection."""
    for section, following in zip(every, [*every[1:], None], strict=False):
        if following:
            length = following.line - section.line
            yield "\n".join(section.text.split("\n", length)[:length])
        else:
            yield section.text


def _is_specific(text: str, path: Path, destination: Destination) -> bool:
    if not text.partition("\n")[2].strip():
        return True  # a bare heading stands or falls with its subsections
    if _POINTS_ELSEWHERE.match(text):
        return False
    commands, globs = _triggers(text, path, destination)
    return (len(commands) + len(globs)) * _TEXT_PER_TRIGGER >= len(text)


def _triggers(text: str, path: Path, destination: Destination) -> tuple[list[str], list[str]]:
    parts = code.read(text)
    if _is_users(path):
        return mentions.commands(parts, None), []
    return mentions.commands(parts, destination.project), mentions.paths(parts, destination)
