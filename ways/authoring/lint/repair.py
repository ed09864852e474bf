"""Making repairs. They work on bytes, so line ends, a BOM and every other line stay as they were."""

import re
from collections.abc import Iterator
from pathlib import Path

from ways.authoring.lint.problem import Edit
from ways.base import files
from ways.catalog import parse
from ways.catalog.fields import Field
from ways.catalog.way import Way


def edited(data: bytes, edit: Edit) -> bytes:
    lines = data.splitlines(keepends=True)
    if edit.line > len(lines):
        return data
    line = lines[edit.line - 1]
    ending = line[len(line.rstrip(b"\r\n")) :]
    new = edit.new.encode().replace(b"\n", ending)
    if edit.old:
        before, found, after = line.rpartition(edit.old.encode())
        if not found:
            return data
        lines[edit.line - 1] = before + new + after
    else:
        lines.insert(edit.line - 1, new + ending)
    return b"".join(lines)


def line_of(way: Way, number: int) -> str:
    return files.read_text(way.path).split("\n")[number - 1]


def preview(way: Way, edit: Edit) -> Way | None:
    """The way as it would be after an edit."""
    text = edited(files.read_text(way.path).encode(), edit).decode()
    return parse.parse(text, parse.Source(way.id, way.layer, way.path))


def renaming(way: Way, key: str, new: str) -> Edit | None:
    """The edit that gives a key another name, unless the way already has that key."""
    taken = {parse.SPELLINGS.get(name, name.replace("-", "_")) for name in way.fields}
    if parse.SPELLINGS.get(new, new) in taken:
        return None
    number = way.fields[key].line
    line = line_of(way, number)
    return Edit(number, line, re.sub(re.escape(key), new, line, count=1, flags=re.IGNORECASE))


def replacing(way: Way, field: Field, old: str, new: str) -> Iterator[Edit]:
    """For each place where a key's lines have the text `old`, the edit that puts `new` there, in quotes."""
    for number in range(field.line, max(field.line, field.last_line) + 1):
        line = line_of(way, number)
        for found in re.finditer(rf"(['\"]?){re.escape(old)}\1", line):
            yield Edit(number, line, f"{line[: found.start()]}'{new}'{line[found.end() :]}")


def apply(path: Path, edit: Edit) -> bool:
    """Whether the file changed."""
    with files.locked(path):
        data = path.read_bytes()
        repaired = edited(data, edit)
        if repaired == data:
            return False
        files.write(path, repaired)
    return True
