"""Telling a markdown file's frontmatter from its body."""

import re

from ways.base.errors import WaysError

_OPENING = re.compile(r"\s*?^[ \t]*---[ \t]*\n", re.MULTILINE)
_CLOSING = re.compile(r"^---[ \t]*$\n?", re.MULTILINE)


def split(text: str) -> tuple[str, int, str] | None:
    """A markdown file's frontmatter, that block's first line number, and the body."""
    blank = len(text) - len(text.lstrip())
    if not (opening := _OPENING.match(text, text.rfind("\n", 0, blank) + 1)):
        return None
    if not (closing := _CLOSING.search(text, opening.end())):
        raise WaysError("the frontmatter is never closed; add a line `---` after it")
    first_line = text.count("\n", 0, opening.end()) + 1
    return text[opening.end() : closing.start()], first_line, text[closing.end() :]
