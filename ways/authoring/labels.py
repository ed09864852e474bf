"""Prompts and calls that are labelled with their way: the rows of a table, and the lines of a golden file."""

import csv
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from ways.base import files, places
from ways.base.errors import WaysError
from ways.base.file_use import FileUse
from ways.catalog.way import Way
from ways.hosts.event import Call, Event

NONE = "none"
_NOT = "not "
_MAX_FILE = 20 << 20
_SHOWN = 80  # characters
_GOLDEN_FORM = (
    'write one object on each line, such as {"prompt": "..."} or {"command": "...", "fires": false}'
)
# What a table's header may call each column.
_HEADINGS = {
    "prompt": r"(user |test )?(prompt|query|question|request|input|text|message|utterance)s?( text)?",
    "expected": r"expect(ed|s)?( way)?( id)?|way( id)?|ways|id|label|target|want(ed)?|gold|answer",
    "also_fine": r"(also|other|alt|accept|allow|ok|fine).*",
    "command": r"(shell |bash )?commands?",
    "file": r"files?( written| path)?|writes?",
    "content": r"(file )?contents?",
    "read": r"reads?|files? read",
    "output": r"(command )?outputs?",
    "reply": r"repl(y|ies)",
}


@dataclass(frozen=True)
class Case:
    """What a test describes in place of a prompt."""

    command: str = ""
    file: str = ""  # is written
    content: str = ""  # to that file
    read: str = ""
    output: str = ""
    reply: str = ""

    def __str__(self) -> str:
        given = vars(self).items()
        return ", ".join(f'{key} "{" ".join(value.split())[:_SHOWN]}"' for key, value in given if value)

    def events(self, blank: Event) -> list[Event]:
        """What the hook would be told. `blank` says where this happens, and to whom."""
        if self.reply:
            return [replace(blank, kind="stop", previous_reply=self.reply)]
        if self.file or self.read:
            path = os.path.normpath(blank.cwd / os.path.expanduser(self.file or self.read))
            call = Call("Write") if self.file else Call("Read", only_looks=True)
            return [replace(blank, call=call, files=(FileUse(path, bool(self.file), self.content),))]
        call = Call("Bash", command=self.command)
        events = [replace(blank, call=call)] if self.command else []
        if self.output:
            events.append(replace(blank, kind="post", call=replace(call, output=self.output)))
        return events


_CALL_KEYS = tuple(vars(Case()))
_GOLDEN_KEYS = ("prompt", *_CALL_KEYS, "finding", "macro", "setup", "fires", "kind", "note")


@dataclass(frozen=True)
class LabelledPrompt:
    prompt: str
    expected: str = NONE
    also_fine: tuple[str, ...] = ()
    refused: str = ""  # a way that must not fire
    source: str = ""  # the file, with the line if known
    call: Case | None = None  # in place of a prompt
    setup: str = ""  # shell, run before the way's scripts
    # What the finding and the macro's output must contain.
    expects: dict[str, str | Literal[False]] = field(default_factory=dict, hash=False)

    @property
    def subject(self) -> str:
        return str(self.call) if self.call else f'"{self.prompt}"'

    def allows(self, way_id: str) -> bool:
        """Whether a way is one of those named, or an ancestor of one."""
        return any(f"{named}/".startswith(f"{way_id}/") for named in (self.expected, *self.also_fine))


def _described_by(values: Mapping[str, object], folder: str = "") -> Case | None:
    """None if they describe none. A path may start at a nested way's `folder`, or at the project's root."""
    given = {}
    for key in _CALL_KEYS:
        value = values.get(key, "")
        if not isinstance(value, str) or "\0" in value:
            raise WaysError(f"`{key}` must be text")
        if key in ("file", "read") and value and not value.startswith((f"{folder}/", "~")):
            value = os.path.join(folder, value)
        given[key] = value
    call = Case(**given)
    if call.content and not call.file:
        raise WaysError("`content` is the text that is written, so it needs a `file`")
    actions = list(filter(None, (call.command or call.output, call.file, call.read, call.reply)))
    if len(actions) > 1:
        raise WaysError("give a command, a `file`, a `read` or a `reply`, each on a line of its own")
    return call if actions else None


def read_table(path: Path) -> list[LabelledPrompt]:
    """Rows of prompt or call, expected way, and ways that are also fine, separated by tabs."""
    rows = []
    columns = {"prompt": 0, "expected": 1, "also_fine": 2}
    for number, cells in _records(_lines(path)):
        if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
            continue
        if header := _header(cells):
            columns = header
            continue
        with _reading(f"{places.pretty(path)}:{number}") as source:
            rows.append(_table_row(cells, columns, source))
    if not rows:
        raise WaysError(f"{places.pretty(path)} has no prompts; write one on each line, a tab, and its way")
    return rows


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


def _header(cells: list[str]) -> dict[str, int]:
    """The column of each thing. Empty for a row that is no header."""
    columns: dict[str, int] = {}
    for column, cell in enumerate(cells):
        title = re.sub(r"[#_ -]+", " ", cell).strip().lower()
        for name, heading in _HEADINGS.items():
            if re.fullmatch(heading, title):
                columns.setdefault(name, column)
    if "expected" not in columns or columns.keys() <= {"expected", "also_fine", "content"}:
        return {}
    if (columns.get("prompt"), columns["expected"]) == (0, 1) and 2 not in columns.values():
        columns.setdefault("also_fine", 2)
    return columns


def _table_row(cells: list[str], columns: dict[str, int], source: str) -> LabelledPrompt:
    given = {name: cells[column] for name, column in columns.items() if column < len(cells)}
    prompt, expected = given.get("prompt", ""), given.get("expected")
    call = None if prompt else _described_by(given)
    if not (prompt or call) or not expected:
        what = "call" if call or "prompt" not in columns else "prompt"
        raise WaysError(f"write the {what}, a tab, then the id of its way, `not ID` or `{NONE}`")
    if expected.lower().startswith(_NOT):
        return LabelledPrompt(prompt, refused=expected[len(_NOT) :].strip(), source=source, call=call)
    if expected.lower() == NONE:
        expected = NONE
    also_fine = tuple(given.get("also_fine", "").replace(",", " ").split())
    return LabelledPrompt(prompt, expected, also_fine, source=source, call=call)


def golden_files(way: Path) -> list[Path]:
    names = [way.stem, way.parent.name] if way.stem.lower() == "way" else [way.stem]
    return [way.with_name(f"{name}.golden.jsonl") for name in dict.fromkeys(names)]


def read_golden(way: Way) -> list[LabelledPrompt]:
    """The rows of NAME.golden.jsonl beside a way."""
    rows = []
    for path in golden_files(way.path):
        for number, line in enumerate(_lines(path) if path.is_file() else (), 1):
            if line.strip():
                with _reading(f"{places.pretty(path)}:{number}") as source:
                    rows.append(_golden_row(line, way, source))
    return list(filter(None, rows))


def _golden_row(line: str, way: Way, source: str) -> LabelledPrompt | None:
    """None for a prompt that stands for a tool call."""
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        entry = None
    if not isinstance(entry, dict):
        raise WaysError(_GOLDEN_FORM)
    prompt, call = entry.get("prompt"), None
    if not isinstance(prompt, str):
        if unknown := [key for key in entry if key not in _GOLDEN_KEYS]:
            raise WaysError(f"`{unknown[0]}` is not a key; use {', '.join(_GOLDEN_KEYS)}")
        prompt, call = "", _described_by(entry, way.layer.under)
        if not call and "macro" not in entry:
            raise WaysError(_GOLDEN_FORM)
    setup, fires = entry.get("setup", ""), entry.get("fires", True)
    if not isinstance(setup, str):
        raise WaysError("`setup` must be text")
    if not isinstance(fires, bool):
        raise WaysError("`fires` is true or false, without quotes")
    expects = {key: entry[key] for key in ("finding", "macro") if key in entry}
    for key, wanted in expects.items():
        if wanted is not False and not (isinstance(wanted, str) and wanted):
            raise WaysError(f"`{key}` is text that it must contain, or false")
    if "finding" in expects and not (call and (call.command or call.file)):
        raise WaysError("`finding` needs a `command` or a `file` to check")
    if not call and str(entry.get("kind")).endswith("-tool"):
        return None
    expected, refused = (way.id, "") if fires else (NONE, way.id)
    return LabelledPrompt(prompt, expected, (), refused, source, call, setup, expects)


def _lines(path: Path) -> list[str]:
    with _reading(places.pretty(path)):
        return files.read_text(path, _MAX_FILE).split("\n")


@contextmanager
def _reading(source: str) -> Iterator[str]:
    """Says where a fault is."""
    try:
        yield source
    except (OSError, WaysError) as error:
        raise WaysError(f"{source}: {files.cause(error)}") from None
