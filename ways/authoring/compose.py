"""Values to the text of a way file, which our reader and a strict YAML parser read alike."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from ways.base import yamltext
from ways.base.errors import WaysError
from ways.catalog import fields


def way_text(values: Mapping[str, str | Sequence[str] | bool], body: str, comment: str = "") -> str:
    """A whole file. Keys with nothing in them are left out."""
    lines = []
    for key, value in values.items():
        if not value:
            continue
        if isinstance(value, bool):
            lines.append(f"{key}: true")
        elif isinstance(value, str) or len(value) == 1:
            lines.append(f"{key}: {scalar(value if isinstance(value, str) else value[0])}")
        else:
            lines += [f"{key}:", *(f"  - {scalar(item)}" for item in value)]
    lines += [f"# {line}" for line in comment.splitlines()]
    return "\n".join(["---", *lines, "---", body.strip("\n").rstrip(), ""])


def scalar(text: str) -> str:
    """The plainest spelling that reads back as `text`."""
    for spelling in (text, "'" + text.replace("'", "''") + "'", json.dumps(text)):
        if _reads_back(spelling, text):
            return spelling
    raise WaysError(f"{text[:60]!a} cannot be written as frontmatter; remove its control characters")


def _reads_back(spelling: str, text: str) -> bool:
    block = f"one: {spelling}\nlist:\n  - {spelling}"
    expected = {"one": text, "list": [text]}
    ours = {key: field.value for key, field in fields.read(block, Path())[0].items()}
    try:
        return spelling.isprintable() and ours == expected == yamltext.load(block)
    except (yamltext.Error, WaysError, ValueError):
        return False
