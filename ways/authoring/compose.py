"""Values to the text of a way file, which our reader and a strict YAML parser read alike."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ways.base import frontmatter
from ways.base.errors import WaysError
from ways.catalog import fields


def way_text(values: Mapping[str, str | Sequence[str] | bool], body: str, comment: str = "") -> str:
    """A whole file. Keys with nothing in them are left out."""
    kept: dict[str, object] = {}
    for key, value in values.items():
        if not value:
            continue
        if isinstance(value, bool):
            kept[key] = value
            continue
        texts = [value] if isinstance(value, str) else list(value)
        for text in texts:
            _require_writable(text)
        kept[key] = texts[0] if len(texts) == 1 else texts
    return frontmatter.join(kept, body.strip("\n").rstrip() + "\n", comment)


def _require_writable(text: str) -> None:
    """Our reader takes an escape such as `\\b` for a regex's, so some control characters have no spelling."""
    parts = frontmatter.split(frontmatter.join({"key": text}, ""))
    assert parts, "it was written with frontmatter"
    written, _ = fields.read(parts.block, Path())
    if "key" not in written or written["key"].value != text:
        raise WaysError(f"{text[:60]!a} cannot be written as frontmatter; remove its control characters")
