"""Values to the text of a way file, which our reader and a strict YAML parser read alike."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from ways.base import frontmatter
from ways.base.errors import WaysError
from ways.catalog import fields

Value: TypeAlias = "str | Sequence[str] | bool | Mapping[str, Value]"


def way_text(values: Mapping[str, Value], body: str, comment: str = "") -> str:
    """A whole file. Keys with nothing in them are left out."""
    return frontmatter.join(_written(values), body.strip("\n").rstrip() + "\n", comment)


def _written(values: Mapping[str, Value]) -> dict[str, object]:
    kept: dict[str, object] = {}
    for key, value in values.items():
        if not value:
            continue
        if isinstance(value, bool):
            kept[key] = value
        elif isinstance(value, Mapping):
            kept[key] = _written(value)
        else:
            texts = [value] if isinstance(value, str) else list(value)
            for text in texts:
                _require_writable(text)
            kept[key] = texts[0] if len(texts) == 1 else texts
    return kept


def _require_writable(text: str) -> None:
    """Our reader takes an escape such as `\\b` for a regex's, so some control characters have no spelling."""
    parts = frontmatter.split(frontmatter.join({"key": text}, ""))
    assert parts, "it was written with frontmatter"
    written, _ = fields.read(parts.block, Path())
    if "key" not in written or written["key"].value != text:
        raise WaysError(f"{text[:60]!a} cannot be written as frontmatter; remove its control characters")
