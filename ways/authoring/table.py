"""A tab-separated table of labelled prompts and calls, as an editor or a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator

# What a header may call each column.
_HEADINGS = {
    "prompt": re.compile(
        r"(user |test )?(prompt|query|question|request|input|text|message|utterance)s?( text)?"
    ),
    "expected": re.compile(
        r"expect(ed|s)?( way)?( id)?|way( id)?|ways|id|label|target|want(ed)?|gold|answer"
    ),
    "also_fine": re.compile(r"(also|other|alt|accept|allow|ok|fine).*"),
    "command": re.compile(r"(shell |bash )?commands?"),
    "file": re.compile(r"files?( written| path)?|writes?"),
    "content": re.compile(r"(file )?contents?"),
    "read": re.compile(r"reads?|files? read"),
    "output": re.compile(r"(command )?outputs?"),
}
_SUBJECTS = {"prompt", "command", "file", "read", "output"}


def read(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and its cells by column, without blank rows, comments and headers."""
    columns = {"prompt": 0, "expected": 1, "also_fine": 2}
    for number, cells in _records(text.split("\n")):
        if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
            continue
        if header := _header(cells):
            columns = header
            continue
        by_column = dict(enumerate(cells))
        yield number, {name: by_column.get(column, "") for name, column in columns.items()}


def _header(cells: list[str]) -> dict[str, int]:
    """Empty for a row that is not one."""
    columns = {}
    for name, heading in _HEADINGS.items():
        column = _column(heading, cells)
        if column is not None:
            columns[name] = column
    if "expected" not in columns or not _SUBJECTS & columns.keys():
        return {}
    if (columns.get("prompt"), columns["expected"]) == (0, 1) and 2 not in columns.values():
        columns.setdefault("also_fine", 2)
    return columns


def _column(heading: re.Pattern[str], cells: list[str]) -> int | None:
    for column, cell in enumerate(cells):
        if heading.fullmatch(re.sub(r"[#_ -]+", " ", cell).strip().lower()):
            return column
    return None


def _records(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """A quoted cell may hold tabs and line ends. Quotes that do not enclose a cell are part of its text."""
    start = 0
    while start < len(lines):
        rest = (lines[at] + "\n" for at in range(start, len(lines)))
        reader = csv.reader(rest, csv.excel_tab, strict=True)
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error:
            cells, used = lines[start].split("\t"), 1
        yield start + 1, [cell.strip() for cell in cells]
        start += used
