"""Splitting a markdown file into frontmatter and body, and joining them, through python-frontmatter.

The library imports PyYAML, which a warm hook must not pay for, so it is imported on first use.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ways.base.errors import WaysError

# Unlike the library's own, this takes exactly one line, so that line numbers can be kept.
_BOUNDARY = re.compile(r"^---[ \t]*\n|(?<=\n)---[ \t]*\Z", re.MULTILINE)
_LEADING_SPACE = re.compile(r"\A(?:\s*\n)?[ \t]*")


class Parts(NamedTuple):
    block: str
    first_line: int  # of the block
    body: str


def split(text: str) -> Parts | None:
    """None if the file has no frontmatter."""
    from frontmatter.default_handlers import YAMLHandler

    handler = YAMLHandler(fm_boundary=_BOUNDARY)
    trimmed = _LEADING_SPACE.sub("", text, count=1)
    if not handler.detect(trimmed):
        return None
    try:
        block, body = handler.split(trimmed)
    except ValueError:
        raise WaysError("the frontmatter is never closed; add a line `---` after it") from None
    blank_lines = text.count("\n", 0, len(text) - len(trimmed))
    return Parts(block, blank_lines + 2, body)


def join(values: Mapping[str, object], body: str, comment: str = "") -> str:
    """A whole file. The comment goes below the last key."""
    import frontmatter

    from ways.base import yamltext

    post = frontmatter.Post("")  # the library would put a blank line before a body, and strip its end
    post.metadata.update(values)
    closing = "".join(f"# {line}\n" for line in comment.splitlines()) + "---"
    head = frontmatter.dumps(
        post, end_delimiter=closing, Dumper=yamltext.OneLineDumper, sort_keys=False, width=float("inf")
    )
    return f"{head}\n{body}"
