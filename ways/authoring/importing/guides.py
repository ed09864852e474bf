"""CLAUDE.md and AGENTS.md files as ways, and the text that needs none because it is loaded anyway."""

import os
import re
from dataclasses import replace
from pathlib import Path
from textwrap import shorten

from ways.authoring.importing import patterns, references, rule, vocabulary
from ways.authoring.importing.destination import Destination, users_file
from ways.authoring.importing.rule import NoEquivalent, WayDraft
from ways.authoring.importing.sources import RuleFile
from ways.authoring.placing import shown
from ways.base import files, places, tree
from ways.base.errors import WaysError
from ways.catalog import sections

_ENTERING = r"^(cd|pushd) |(-C|--prefix|--cwd|--dir|--directory)[ =]"
_DESCRIPTION_LENGTH = 160
_COPIED_SHARE = 0.9  # of a rule's text; a generated copy often gains a heading or a notice


def of_folder(path: Path, subfolder: str, destination: Destination) -> WayDraft:
    """A nested AGENTS.md, as a way that includes it for its folder."""
    if not destination.is_shared(path):
        raise NoEquivalent("git ignores it, so no way includes it")
    if not files.read_text(path).strip():
        raise NoEquivalent("it has no text")
    # With no text of its own, the way is silent when Claude Code has loaded the file.
    draft = WayDraft()
    draft.values = {
        "globs": f"{patterns.in_glob(subfolder)}/**",
        "commands": rf"""({_ENTERING})["']?(\./|/[^"' ]*/)?{patterns.in_regex(subfolder)}([/"' ]|$)""",
        **destination.only_here(),
        "include": destination.include_path(path),
    }
    return draft


def of_section(found: RuleFile, destination: Destination) -> tuple[RuleFile, WayDraft]:
    """The section under its full name, and a way that is matched by its meaning."""
    path = _readable(found.path, destination)
    if not found.part:
        raise NoEquivalent(f"name one of its sections, as in '{found.path.name}#Heading'")
    every = sections.split(rule.text_of(path))
    section = sections.find(every, found.part)
    text = rule.one_line(section.text.partition("\n")[2])
    if not text:
        raise NoEquivalent("it has no text")
    description = shorten(f"{rule.one_line(section.title)}: {text}", _DESCRIPTION_LENGTH, placeholder="")
    words = vocabulary.derive(section.title, section.text)
    draft = WayDraft({"description": description, "vocabulary": words})
    if path != users_file():
        draft.values |= destination.only_here()
    if section.parents[1:]:  # a heading such as "Details" says little by itself
        draft.body = f"Under {' > '.join(section.parents)}:\n\n"
    if path == users_file() or path.resolve() in destination.loaded:  # an include of it would be silent
        draft.body += section.text
        references.expand(draft, RuleFile(path, "claude"), destination)
    else:
        draft.values["include"] = f"{destination.include_path(path)}#{sections.name_of(every, section)}"
    return replace(found, path=path, name=section.title, part=_full_name(every, section)), draft


def _readable(path: Path, destination: Destination) -> Path:
    """The file itself, or the other root file that it links to."""
    if path == users_file():
        return path
    real = Path(os.path.realpath(path))
    if not destination.is_shared(path) or not tree.has_suffix(real.name, ".md"):
        raise WaysError("git ignores it, or it is a link to a private file, so it is not copied")
    return real if real in destination.root_files() else path


def _full_name(every: list[sections.Section], section: sections.Section) -> str:
    """By all its parents, so that moving a namesake out of the file does not change it."""
    twins = [other for other in every if (other.parents, other.title) == (section.parents, section.title)]
    name = " > ".join((*section.parents, section.title))
    return name if section == twins[0] else f"{name} ({twins.index(section) + 1})"


class Originals:
    """The files of which other tools' rules are often copies: those loaded anyway, and rulesync's."""

    def __init__(self, destination: Destination) -> None:
        if destination.is_personal:
            loaded = [users_file(), *places.claude().glob("rules/**/*.md")]
        else:
            loaded = [*destination.loaded, *destination.project.glob(".claude/rules/**/*.md")]
        self._loaded = {path: _lines(files.text_or_empty(path)) for path in loaded}
        sources = () if destination.is_personal else destination.project.glob(".rulesync/rules/**/*.md")
        self._sources = {path: _lines(files.text_or_empty(path)) for path in sources}

    def refuse_copy(self, found: RuleFile, body: str) -> None:
        lines = _lines(body)
        if path := _holder(lines, self._loaded):
            raise NoEquivalent(f"its text is in {shown(path)}, which Claude Code loads itself")
        if found.tool != "rulesync" and (path := _holder(lines, self._sources)):
            raise NoEquivalent(f"it is generated from {shown(path)}")


def _lines(text: str) -> set[str]:
    without_comments = re.sub(r"<!--[^<>]*-->", "", text)
    return set(filter(None, map(str.strip, without_comments.split("\n"))))


def _holder(lines: set[str], originals: dict[Path, set[str]]) -> Path | None:
    enough = _COPIED_SHARE * sum(map(len, lines))
    return next((path for path, known in originals.items() if sum(map(len, lines & known)) > enough), None)
