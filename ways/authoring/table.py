"""A tab-separated table of labelled prompts, as an editor or a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator

# What a header calls the prompt, the expected way, and the ways that are also fine.
_HEADINGS = (
    re.compile(r"(user |test )?(prompt|query|question|request|input|text|message|utterance)s?( text)?"),
    re.compile(r"expect(ed|s)?( way)?( id)?|way( id)?|ways|id|label|target|want(ed)?|gold|answer"),
    re.compile(r"(also|other|alt|accept|allow|ok|fine).*"),
)


def read(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and its three cells, without blank rows, comments and headers."""
    columns: list[int | None] = [0, 1, 2]
    for number, cells in _records(text.split("\n")):
        if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
            continue
        named = [_column(heading, cells) for heading in _HEADINGS]
        if named[0] is not None and named[1] is not None:
            if named == [0, 1, None]:
                named[2] = 2
            columns = named
            continue
        by_column: dict[int | None, str] = dict(enumerate(cells))
        yield number, [by_column.get(column, "") for column in columns]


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
