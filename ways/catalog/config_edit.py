"""Changing a config file. Only the lines concerned change; the hook's own reader says which they are."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from ways.base import files, places
from ways.base.errors import WaysError
from ways.base.tree import leaves
from ways.catalog import fields
from ways.catalog.fields import Field

Keys: TypeAlias = tuple[str, ...]  # a key, after those that it is nested in
Setting: TypeAlias = bool | str | list[str] | None  # None takes the key out

_TYPED_WORDS = (*fields.YES, *fields.NO, "null", "y", "n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_KEY_AND_REST = re.compile(r"""(\s*(?:"[^"]*"|'[^']*'|[^:]*)[ \t]*:).*?((?:[ \t]+#.*|[ \t]*)[\r\n]*)""")


@contextmanager
def editing(path: Path, confined_to: Path | None = None) -> Iterator["Document"]:
    """The file's document, which is written back if it was changed."""
    if leaves(path, confined_to):
        raise WaysError(f"{path} is a link that leaves the project; edit its target by hand")
    path.parent.mkdir(parents=True, exist_ok=True)
    with files.locked(path):
        try:
            files.read_text(path)  # refuses what the hook refuses
            saved = path.read_bytes()
        except FileNotFoundError:
            saved = b""
        except (OSError, WaysError) as error:
            raise WaysError(f"{places.pretty(path)}: {files.cause(error)}") from None
        document = Document(path, saved)
        yield document
        if document.encoded() != saved:
            files.write(path, document.encoded())


def set_toggle(document: "Document", pattern: str, on: bool) -> None:
    section = document.get(("ways",))
    toggles = section.value if section and isinstance(section.value, dict) else {}
    spellings = [key for key in toggles if key.strip("/") == pattern.lower()]
    for key in spellings or [pattern]:
        if key in toggles and isinstance(toggles[key].value, dict):
            document.put(("ways", key, "enabled"), on)
        else:
            document.put(("ways", key), on)


class Document:
    """A config file's lines, each with its own line end and with any bytes that are not UTF-8.

    A line that goes is only emptied, so that the fields' line numbers hold until the next reading.
    """

    def __init__(self, path: Path, saved: bytes) -> None:
        self._path = path
        self._bom = BOM_UTF8 if saved.startswith(BOM_UTF8) else b""
        first_ending = re.search(rb"\r\n?|\n", saved)
        self._ending = first_ending[0].decode() if first_ending else "\n"
        self._read(saved.decode("utf-8-sig", "surrogateescape"))

    def encoded(self) -> bytes:
        return self._bom + "".join(self._lines).encode(errors="surrogateescape")

    def get(self, keys: Keys) -> Field | None:
        field = self._top
        for key in map(str.lower, keys):
            if not isinstance(field.value, dict) or key not in field.value:
                return None
            field = field.value[key]
        return field

    def put(self, keys: Keys, setting: Setting) -> None:
        """Refuses an edit after which the hook would read anything but the one change."""
        changed = tuple(map(str.lower, keys))
        expected = {} if setting is None else {changed: _as_read(setting)}
        for other, value in _values(self._top).items():
            if other[: len(changed)] != changed[: len(other)]:  # neither is nested in the other
                expected[other] = value
        self._edit("", self._top, keys, setting)
        self._read("".join(self._lines))
        if _values(self._top) != expected:
            raise WaysError(f"{places.pretty(self._path)}: cannot change {': '.join(keys)}; edit it by hand")

    def remove(self, keys: Keys) -> None:
        """With each key above it that holds nothing else."""
        parent = self.get(keys[:-1])
        if not parent or not self.get(keys):
            return
        if len(keys) > 1 and len(parent.mapping()) == 1:
            self.remove(keys[:-1])
        else:
            self.put(keys, None)

    def _read(self, text: str) -> None:
        self._lines: list[str] = _LINE.findall(text)
        bare = [line.rstrip("\r\n") for line in self._lines]
        top, problems = fields.read_document("\n".join(bare), self._path)
        if problems:
            raise WaysError(f"{problems[0]}; nothing was changed")
        last = max((at for at, line in enumerate(bare) if fields.is_content(line)), default=0)
        is_closed = bare and bare[last].rstrip() == "..."
        self._top = Field(top, 0, last if is_closed else len(bare))

    def _edit(self, name: str, parent: Field, keys: Keys, setting: Setting) -> None:
        """Change what the keys lead to below `parent`, whose own key is `name`."""
        try:
            siblings = parent.mapping()
        except WaysError as error:
            raise WaysError(f"{places.pretty(self._path)}:{parent.line}: {name}: {error}") from None
        field = siblings.get(keys[0].lower())
        if any(not sibling.last_line for sibling in siblings.values()):
            self._edit_braces(parent, keys, setting)
        elif not field:
            self._add_below(parent, keys, setting)
        elif len(keys) > 1:
            self._edit(keys[0], field, keys[1:], setting)
        elif setting is None:
            self._drop_content(field.line - 1, field.last_line)
        else:
            self._replace(field, setting)

    def _edit_braces(self, field: Field, keys: Keys, setting: Setting) -> None:
        key, _ = self._around_value(field)
        value = "".join(self._lines[field.line - 1 : field.last_line]).removeprefix(key)
        if mapping := fields.outline(value.replace("\r", "\n")):  # or nothing changes, which `put` reports
            self._lines[field.line - 1 : field.last_line] = [key + _spliced(value, mapping, keys, setting)]

    def _add_below(self, parent: Field, keys: Keys, setting: Setting) -> None:
        if siblings := list(parent.mapping().values()):
            indent = _indent(self._lines[siblings[-1].line - 1])
        elif parent is self._top:
            indent = ""
            self._lines = ["" if line.rstrip() == "{}" else line for line in self._lines]
        else:
            indent = _indent(self._lines[parent.line - 1]) + "  "
            self._set_value(parent, "")
        new = [f"{indent}{'  ' * depth}{_written(key)}:" for depth, key in enumerate(keys)]
        new[-1] += " " + _written(setting)
        self._insert(parent.last_line, new)

    def _replace(self, field: Field, setting: Setting) -> None:
        """A list with a line for each item keeps that form, and the comments of the items that stay."""
        items = [at for at in range(field.line, field.last_line) if fields.is_item(self._lines[at])]
        if not (items and setting and isinstance(setting, list) and len(items) == len(field.value)):
            self._set_value(field, " " + _written(setting))
            return
        indent = _indent(self._lines[items[0]])
        added = [f"{indent}- {_written(name)}" for name in setting if name not in field.value]
        self._insert(field.last_line, added)
        for at, name in zip(items, field.value, strict=True):
            if name not in setting:
                self._lines[at] = ""

    def _around_value(self, field: Field) -> tuple[str, ...]:
        """Its line's key with the colon, and its comment with the line end."""
        found = _KEY_AND_REST.fullmatch(self._lines[field.line - 1])
        assert found, "the reader found a key on this line"
        return found.groups()

    def _set_value(self, field: Field, written: str) -> None:
        key, rest = self._around_value(field)
        self._lines[field.line - 1] = key + written + rest
        self._drop_content(field.line, field.last_line)

    def _drop_content(self, start: int, end: int) -> None:
        self._lines[start:end] = ["" if fields.is_content(line) else line for line in self._lines[start:end]]

    def _insert(self, at: int, new: list[str]) -> None:
        if at and new and self._lines[at - 1][-1:].strip("\r\n"):  # the file's last line may have no end
            self._lines[at - 1] += self._ending
        self._lines[at:at] = [line + self._ending for line in new]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _written(setting: Setting) -> str:
    """So that any YAML reader takes it for the same thing."""
    if isinstance(setting, list):
        return f"[{', '.join(map(_written, setting))}]"
    if not isinstance(setting, str):
        return str(setting).lower()
    if re.fullmatch(r"[^\W\d][\w./*#-]*", setting) and setting.lower() not in _TYPED_WORDS:
        return setting
    return f'"{setting}"' if "'" in setting else f"'{setting}'"


def _as_read(setting: bool | str | list[str]) -> str | set[str]:
    if isinstance(setting, bool):
        return _written(setting)
    return setting if isinstance(setting, str) else set(setting)


def _values(field: Field, keys: Keys = ()) -> dict[Keys, str | set[str]]:
    """What the innermost fields say, without their lines or the order of a list."""
    if not isinstance(field.value, dict):
        return {keys: set(field.value) if isinstance(field.value, list) else field.word()}
    values: dict[Keys, str | set[str]] = {}
    for key, inner in field.value.items():
        values |= _values(inner, (*keys, key))
    return values


def _spliced(text: str, node: fields.Node, keys: Keys, setting: Setting) -> str:
    """`text` with a change below one of its nodes, which is between { and }."""
    added = _written(setting)
    for key in reversed(keys):
        added = f"{{{_written(key)}: {added}}}"
    if not keys or not node.value:
        return text[: node.start_mark.index] + added + text[node.end_mark.index :]
    if node.id != "mapping":
        return text
    for name, value in reversed(node.value):
        if fields.text_of(name, text).lower() != keys[0].lower():
            continue
        if len(keys) == 1 and setting is None:
            return text[: name.start_mark.index] + re.sub(r"^\s*,[ \t]*", "", text[value.end_mark.index :])
        return _spliced(text, value, keys[1:], setting)
    end = node.value[-1][1].end_mark.index
    return f"{text[:end]}, {added[1:-1]}{text[end:]}"
