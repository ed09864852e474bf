"""`key: value` text as people type it: the one reader of frontmatter and config.

Strict YAML rejects or misreads most regexes and globs (`[zZ]ork`, `*.py`, `"\\bfoo"`). So a block is cut
into keys here, PyYAML decides each value in quotes or brackets, and the text stands as written where YAML
rejects or corrupts it. Every scalar stays text.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from typing import Any, TypeAlias

from ways.base.errors import WaysError
from ways.base.problem import Problem

MAX_DEPTH = 8
YES = ("true", "yes", "on")
NO = ("false", "no", "off")

_MARKERS = ("---", "...", "{}")
_KEY = re.compile(r"""("[^"]*"|'[^']*'|[^\s#"':-][^:]*+)[ \t]*:(.*)""")
_NESTED_KEY = re.compile(r"""("[^"]*"|'[^']*'|[^\s\[{"']\S*)\s*:(\s|$)""")
_SIMPLY_QUOTED = re.compile(r"""("[^"\\]*"|'[^']*')""")  # YAML would only take the quotes off
_BLOCK_HEADER = re.compile(r"[|>][+\-\d]{0,2}(\s+#.*)?")
_ESCAPE_OR_NOT_ASCII = re.compile(r'\\[\\"]?|[^\t -~]')
_COMMENT = re.compile(r"(?:^|\s)#(?:\s|$)")
_REGEX_ESCAPE = re.compile("[\0\a\b\v\x1b\x85\xa0\u2028\u2029]")  # what YAML makes of \b and its like

Value: TypeAlias = "str | list[str] | dict[str, Field]"
Node: TypeAlias = Any  # PyYAML's, which is imported only when a value needs it
_Lines: TypeAlias = list[tuple[int, str]]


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
        words = [item.strip().strip("\"'") for item in items]
        return tuple(word for word in words if word)

    def word(self) -> str:
        return self.text().partition(" #")[0].strip()

    def choice(self, *options: str) -> str:
        word = self.word().lower()
        if word not in options:
            raise WaysError(f'"{word}" is not one of {", ".join(options)}')
        return word

    def flag(self) -> bool:
        word = self.word().lower()
        if word not in (*YES, *NO):
            raise WaysError(f'"{word}" is neither true nor false')
        return word in YES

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


def is_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def is_item(line: str) -> bool:
    return line.lstrip()[:2] in ("-", "- ", "-\t")


def _sections(lines: _Lines, starts_one: Callable[[str], bool]) -> list[tuple[int, str, _Lines]]:
    """Each line of the outermost level: its number, its text, and the lines that belong to it."""
    sections: list[tuple[int, str, _Lines]] = []
    level = 0
    for number, line in lines:
        head = line.lstrip()
        indent = len(line) - len(head)
        if is_content(head) and (not sections or (indent <= level and starts_one(head))):
            below: _Lines = []
            sections.append((number, head, below))
            level = indent
        elif sections:
            below.append((number, line))
    return sections


def _may_be_key(line: str) -> bool:
    return not is_item(line) and line.strip() not in ("]", "}")


def _content(lines: _Lines) -> list[str]:
    return [line.strip() for _, line in lines if is_content(line)]


def _mapping(lines: _Lines, faults: _Lines, depth: int) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for number, line, below in _sections(lines, _may_be_key):
        found = _KEY.fullmatch(line)
        if not found:
            faults.append((number, f'"{line[:40]}" is not `key: value`; indent it if it continues a value'))
            continue
        key = found[1].strip().strip("\"'").lower()
        last_line = max((at for at, text in below if is_content(text)), default=number)
        try:
            if key in fields and fields[key].value:
                raise WaysError(f"already set on line {fields[key].line}; use one key with a list")
            fields[key] = Field(_value(number, found[2].strip(), below, faults, depth), number, last_line)
        except WaysError as error:
            faults.append((number, f"{key}: {error}"))
    return fields


def _value(number: int, head: str, below: _Lines, faults: _Lines, depth: int) -> Value:
    if depth > MAX_DEPTH:
        raise WaysError(f"nested more than {MAX_DEPTH} deep; flatten it")
    if _BLOCK_HEADER.fullmatch(head):
        return _block_text(head, below)
    lines = _content(below)
    if is_content(head) or not lines:
        lines.insert(0, head)
    elif is_item(lines[0]):
        return [_item(line.removeprefix("-").strip(), rest) for _, line, rest in _sections(below, is_item)]
    elif _NESTED_KEY.match(lines[0]):
        return _mapping(below, faults, depth + 1)
    if len(lines) > 1:
        lines = [_without_comment(line) for line in lines]
    return _inline(" ".join(lines), number)


def _block_text(header: str, below: _Lines) -> str:
    indented = [line for _, line in below if line[:1].isspace() or not line]
    text = dedent("\n".join(indented)).strip()
    return text if header.startswith("|") else text.replace("\n", " ")


def _item(head: str, below: _Lines) -> str:
    if _BLOCK_HEADER.fullmatch(head):
        return _block_text(head, below)
    return _scalar(" ".join([head, *_content(below)]))


def _inline(text: str, number: int) -> Value:
    node = outline(text) if text.startswith(("[", "{")) else None
    if node and node.id == "mapping" and ":" in text:
        return _from_node(node, text, number)
    if node and node.id == "sequence" and all(item.id == "scalar" for item in node.value):
        return _flat_list(node.value, text)
    return _scalar(text)


def _flat_list(items: list[Node], text: str) -> list[str]:
    """Among words and quoted text, a bare `null` is YAML's; beside a bare regex or glob it is a word."""
    values = [text_of(item, text) for item in items]
    bare = [value for item, value in zip(items, values, strict=True) if not item.style]
    if "null" in bare and all(re.match(r"\w", value) for value in bare):
        return ["" if item.value == "null" and not item.style else text_of(item, text) for item in items]
    return values


def outline(text: str) -> Node | None:
    """How YAML divides a text in quotes or brackets. The nodes' places hold; `text_of` gives their values.

    Escapes are masked first, so that YAML does not reject a whole list for one regex in it.
    """
    from ways.base import yamltext

    lines = [_ESCAPE_OR_NOT_ASCII.sub(lambda found: "_" * len(found[0]), line) for line in text.split("\n")]
    return yamltext.compose("\n".join(lines))


def text_of(node: Node, text: str) -> str:
    """The value of a scalar in the outline of `text`. Any other node stands as it is written."""
    written: str = text[node.start_mark.index : node.end_mark.index]
    if node.id != "scalar":
        return written
    if not _ESCAPE_OR_NOT_ASCII.search(written):
        return str(node.value)
    if not node.style:
        return written
    if node.style == "'":
        return written[1:-1].replace("''", "'")
    from ways.base import yamltext

    unescaped = yamltext.compose(written) if "\\" in written else None
    if unescaped is None or _REGEX_ESCAPE.search(unescaped.value):
        return written[1:-1]
    return str(unescaped.value)


def _from_node(node: Node, text: str, number: int) -> Value:
    if node.id == "scalar":
        return text_of(node, text)
    if node.id == "sequence":
        return [text_of(item, text) for item in node.value]
    fields = {}
    for key, value in node.value:
        fields[text_of(key, text).lower()] = Field(_from_node(value, text, number), number)
    return fields


def _scalar(text: str) -> str:
    if _SIMPLY_QUOTED.fullmatch(text):
        return text[1:-1]
    node = outline(text) if text.startswith(("'", '"')) else None
    if node and node.id == "scalar":
        return text_of(node, text)
    plain = _without_comment(text)
    return "" if plain == "null" else plain


def _without_comment(text: str) -> str:
    if "#" in text:
        text = _COMMENT.split(text, maxsplit=1)[0]
    text = text.rstrip()
    backslashes = len(text) - len(text.rstrip("\\"))
    if backslashes % 2:
        return text + " "  # the space that the last one escaped
    return text
