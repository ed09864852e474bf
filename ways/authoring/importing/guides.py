"""AGENTS.md files, and sections of CLAUDE.md and its like, as ways."""

import os
from pathlib import Path
from textwrap import shorten

from ways.authoring.importing import patterns, references
from ways.authoring.importing.destination import Destination, users_file
from ways.authoring.importing.rule import NoEquivalent, Rule, one_line, text_of
from ways.base import files, tree
from ways.base.errors import WaysError
from ways.catalog import sections

_ENTERING = r"^(cd|pushd) |(-C|--prefix|--cwd|--dir|--directory)[ =]"
_DESCRIPTION_LENGTH = 160


def of_folder(rule: Rule, destination: Destination) -> None:
    """A nested AGENTS.md, as a way that includes it for its folder."""
    if not destination.is_shared(rule.path):
        raise NoEquivalent("git ignores it, so no way includes it")
    if not files.read_text(rule.path).strip():
        raise NoEquivalent("it has no text")
    # With no text of its own, the way is silent when Claude Code has loaded the file.
    rule.values = {
        "globs": f"{patterns.in_glob(rule.subfolder)}/**",
        "commands": rf"""({_ENTERING})["']?(\./|/[^"' ]*/)?{patterns.in_regex(rule.subfolder)}([/"' ]|$)""",
        **destination.only_here(),
        "include": destination.include_path(rule.path),
    }


def of_section(rule: Rule, destination: Destination) -> None:
    """A way that is matched by its meaning. The rule gets the section's real file and full name."""
    path = _readable(rule.path, destination)
    if not rule.part:
        raise NoEquivalent(f"name one of its sections, as in '{rule.path.name}#Heading'")
    every = sections.split(text_of(path))
    section = sections.find(every, rule.part)
    text = one_line(section.text.partition("\n")[2])
    if not text:
        raise NoEquivalent("it has no text")
    rule.path, rule.name, rule.part = path, section.title, _full_name(every, section)
    description = shorten(f"{one_line(section.title)}: {text}", _DESCRIPTION_LENGTH, placeholder="")
    rule.values = {"description": description, "vocabulary": patterns.vocabulary(section.title, section.text)}
    if path != users_file():
        rule.values |= destination.only_here()
    if section.parents[1:]:  # a heading such as "Details" says little by itself
        rule.body = f"Under {' > '.join(section.parents)}:\n\n"
    if path == users_file() or path.resolve() in destination.loaded:  # an include of it would be silent
        rule.body += section.text
        references.expand(rule, destination)
    else:
        rule.values["include"] = f"{destination.include_path(path)}#{sections.name_of(every, section)}"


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
