"""A nested AGENTS.md, as a way that includes it for its folder."""

from pathlib import Path

from ways.authoring.importing import literal
from ways.authoring.importing.destination import Destination
from ways.authoring.importing.rule import NoEquivalent, WayDraft
from ways.base import files

_ENTERING = r"^(cd|pushd) |(-C|--prefix|--cwd|--dir|--directory)[ =]"


def convert(path: Path, subfolder: str, destination: Destination) -> WayDraft:
    if not destination.is_shared(path):
        raise NoEquivalent("git ignores it, so no way includes it")
    if not files.read_text(path).strip():
        raise NoEquivalent("it has no text")
    # With no text of its own, the way is silent when Claude Code has loaded the file.
    draft = WayDraft()
    draft.values = {
        "globs": f"{literal.in_glob(subfolder)}/**",
        "commands": rf"""({_ENTERING})["']?(\./|/[^"' ]*/)?{literal.in_regex(subfolder)}([/"' ]|$)""",
        **destination.only_here(),
        "include": destination.include_path(path),
    }
    return draft
