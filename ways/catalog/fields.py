"""`key: value` text as people type it: the one reader of frontmatter and config.

Strict YAML rejects or misreads most regexes and globs (`[zZ]ork`, `*.py`, `"\\bfoo"`), so lines are
split here and YAML decides only what is in quotes or brackets. Every scalar stays text.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from typing import Any, TypeAlias

from ways.base import places
from ways.base.errors import WaysError

MAX_DEPTH = 8

_MARKERS = ("---", "...", "{}")
_KEY = re.compile(r"""("[^"]*"|'[^']*'|[^\s#"':-][^:]*+)[ \t]*:(.*)""")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')"""
_ONE_QUOTED = re.compile(rf"({_QUOTED})\s*+(?:#.*)?")
_ITEM = rf"""{_QUOTED}|\w(?:[^][{{}},"'#:]|:(?=[^\s,\]]))*+"""
_FLAT_LIST = re.compile(rf"(\[\s*+(?:(?:{_ITEM})\s*+(?:,\s*+|(?=\])))*+\])\s*+(?:#.*)?")
_COMMENT = re.compile(r"(?:^|\s)#(?:\s|$)")
_REGEX_ESCAPE = re.compile("[\0\a\b\v\x1b\x85\xa0\u2028\u2029]")  # what YAML makes of \b and its like

Value: TypeAlias = "str | list[str] | dict[str, Field]"
_Lines: TypeAlias = list[tuple[int, str]]


@dataclass(frozen=True)
class Problem:
    """Something in a file that had to be skipped."""

    path: Path
    line: int
    message: str
    key: str = ""  # the one that was dropped

    def __str__(self) -> str:
        return f"{places.pretty(self.path)}:{self.line}: {self.message}"


@dataclass(frozen=True)
class Field:
    """A value and its line. Each accessor raises WaysError with what was expected."""

    value: Value
    line: int
    last_line: int = 0  # of the value; 0 for a key between { and }, which has no lines of its own

    def text(self) -> str:
        if isinstance(self.value, dict):
            raise WaysError("expected text, found nested keys; put the text in quotes")
        return self.value if isinstance(self.value, str) else " ".join(self.value)

    def texts(self) -> tuple[str, ...]:
        items = self.value if isinstance(self.value, list) else [self.text()]
        return tuple(item for item in items if item)

    def words(self) -> tuple[str, ...]:
        """A list, or a string with commas."""
        if isinstance(self.value, list):
            return self.texts()
        items = self.text().partition(" #")[0].strip("[]").split(",")
        return tuple(word for item in items if (word := item.strip().strip("\"'")))

    def word(self) -> str:
        return self.text().partition(" #")[0].strip()

    def choice(self, *options: str) -> str:
        if (word := self.word().lower()) not in options:
            raise WaysError(f'"{word}" is not one of {", ".join(options)}')
        return word

    def flag(self) -> bool:
        if (word := self.word().lower()) not in ("true", "yes", "on", "false", "no", "off"):
            raise WaysError(f'"{word}" is neither true nor false')
        return word in ("true", "yes", "on")

    def number(self, low: float, high: float, unit: str = "") -> float:
        word = self.word().removesuffix(unit).strip()
        if not re.fullmatch(r"\d+\.?\d*|\.\d+", word) or not low <= float(word) <= high:
            raise WaysError(f'"{word}" is not a number from {low:g} to {high:g}')
        return float(word)

    def mapping(self) -> dict[str, "Field"]:
        if self.value not in ("", "~", "{}", []) and not isinstance(self.value, dict):
            raise WaysError("expected indented `key: value` lines below it")
        return self.value if isinstance(self.value, dict) else {}


def read(text: str, path: Path, first_line: int = 1) -> tuple[dict[str, Field], list[Problem]]:
    """The keys of a block, in lower case, and the lines that could not be read."""
    faults: _Lines = []
    fields = _mapping(list(enumerate(text.split("\n"), first_line)), faults, 0)
    return fields, [Problem(path, line, message) for line, message in faults]


def read_document(text: str, path: Path) -> tuple[dict[str, Field], list[Problem]]:
    """As `read`, for a whole YAML file, which may have lines that mark its start and end."""
    lines = ["" if line.rstrip() in _MARKERS else line for line in text.split("\n")]
    return read("\n".join(lines), path)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def is_item(line: str) -> bool:
    return line.lstrip()[:2] in ("-", "- ", "-\t")


def _entries(lines: _Lines, items: bool) -> list[tuple[int, str, _Lines]]:
    """Each line of the outermost level, with the lines that belong to it."""
    entries: list[tuple[int, str, _Lines]] = []
    level = 0
    for number, line in lines:
        outer = is_item(line) if items else not is_item(line) and line.strip() not in ("]", "}")
        if is_content(line) and (not entries or (outer and _indent(line) <= level)):
            entries.append((number, line.lstrip(), []))
            level = _indent(line)
        elif entries:
            entries[-1][2].append((number, line))
    return entries


def _mapping(lines: _Lines, faults: _Lines, depth: int) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for number, line, below in _entries(lines, items=False):
        if not (found := _KEY.fullmatch(line)):
            faults.append((number, f'"{line[:40]}" is not `key: value`; indent it if it continues a value'))
            continue
        key = found[1].strip().strip("\"'").lower()
        if key in fields and fields[key].value:
            faults.append((number, f"{key}: already set on line {fields[key].line}; use one key with a list"))
            continue
        last_line = max((at for at, text in below if is_content(text)), default=number)
        try:
            fields[key] = Field(_value(found[2].strip(), number, below, faults, depth), number, last_line)
        except WaysError as error:
            faults.append((number, f"{key}: {error}"))
    return fields


def _value(head: str, number: int, below: _Lines, faults: _Lines, depth: int) -> Value:
    if depth > MAX_DEPTH:
        raise WaysError(f"nested more than {MAX_DEPTH} deep; flatten it")
    if re.fullmatch(r"[|>][+\-\d]{0,2}(\s+#.*)?", head):
        block = dedent("\n".join(line for _, line in below if line[:1].isspace() or not line)).strip()
        return block if head[0] == "|" else " ".join(block.split("\n"))
    content = [line.strip() for _, line in below if is_content(line)]
    if content and not is_content(head):
        if is_item(content[0]):
            items = _entries(below, items=True)
            return [_item(line[1:].strip(), at, more) for at, line, more in items]
        if re.match(r"""("[^"]*"|'[^']*'|[^\s\[{"']\S*)\s*:(\s|$)""", content[0]):
            return _mapping(below, faults, depth + 1)
        head = content.pop(0)
    if content:
        head = " ".join(_plain(line) for line in (head, *content))
    return _inline(head, number)


def _item(head: str, number: int, below: _Lines) -> str:
    if head[:1] in ("|", ">") and isinstance(block := _value(head, number, below, [], MAX_DEPTH), str):
        return block
    return _scalar(" ".join([head, *(line.strip() for _, line in below if is_content(line))]))


def _inline(text: str, number: int) -> Value:
    if listed := _FLAT_LIST.fullmatch(text):
        return [_scalar(item) for item in re.findall(_ITEM, listed[1])]
    if text[:1] in ("[", "{"):
        parsed = _yaml(_plain(text))
        if isinstance(parsed, dict) and ":" in text:
            return _nested(parsed, number)
        if isinstance(parsed, list) and all(isinstance(item, str) for item in parsed):
            return parsed
    return _scalar(text)


def _nested(value: Any, number: int) -> Value:
    if isinstance(value, dict):
        return {str(key).lower(): Field(_nested(item, number), number) for key, item in value.items()}
    return [str(item) for item in value] if isinstance(value, list) else str(value)


def _scalar(text: str) -> str:
    if not (quoted := _ONE_QUOTED.fullmatch(text)):
        return "" if (plain := _plain(text)) == "null" else plain
    inner = quoted[1][1:-1]
    if text[0] == "'":
        return inner.replace("''", "'")
    parsed = _yaml(quoted[1]) if "\\" in inner else None
    return parsed if isinstance(parsed, str) and not _REGEX_ESCAPE.search(parsed) else inner


def _plain(text: str) -> str:
    text = _COMMENT.split(text, maxsplit=1)[0].rstrip()
    lost_escaped_space = (len(text) - len(text.rstrip("\\"))) % 2
    return text + " " * lost_escaped_space


def _yaml(text: str) -> Any:
    from ways.base import yamltext

    try:
        return yamltext.load(text, typed=False)
    except (yamltext.Error, ValueError):
        return None
