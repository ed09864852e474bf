"""Changing a config file. Only the lines concerned change; the hook's own reader says which they are."""

import re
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
Setting: TypeAlias = bool | str | list[str]

_BOM = "\ufeff"
_TYPED_WORDS = (*fields.YES, *fields.NO, "null", "y", "n")
_KEY_VALUE_REST = re.compile(r"""(\s*(?:"[^"]*"|'[^']*'|[^:]*)[ \t]*:)(.*?)((?:[ \t]+#.*|[ \t]*)[\r\n]*)""")


@contextmanager
def editing(path: Path, confined_to: Path | None = None) -> Iterator["Document"]:
    """The file's document, which is written back if it was changed."""
    if leaves(path, confined_to):
        raise WaysError(f"{path} is a link that leaves the project; edit its target by hand")
    path.parent.mkdir(parents=True, exist_ok=True)
    with files.locked(path):
        saved = _saved(path)
        document = Document(path, saved)
        yield document
        if document.encoded() != saved:
            files.write(path, document.encoded())


def _saved(path: Path) -> bytes:
    try:
        files.read_text(path)  # refuses what the hook refuses
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except (OSError, WaysError) as error:
        raise WaysError(f"{places.pretty(path)}: {files.cause(error)}") from None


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
    """A config file's lines, each with its own line end and with any bytes that are not UTF-8."""

    def __init__(self, path: Path, saved: bytes) -> None:
        self._path = path
        self._bom = _BOM if saved.startswith(_BOM.encode()) else ""
        self._lines = _split(saved.decode("utf-8-sig", "surrogateescape"))
        self._ending = (self._lines and _ending(self._lines[0])) or "\n"
        self._top = self._read()

    def encoded(self) -> bytes:
        return (self._bom + "".join(self._lines)).encode(errors="surrogateescape")

    def get(self, keys: Keys) -> Field | None:
        trail = self._trail(keys)
        return trail[-1] if len(trail) == len(keys) else None

    def put(self, keys: Keys, setting: Setting) -> None:
        trail = self._trail(keys)
        missing = keys[len(trail) :]
        if trail and missing:
            self._require_mapping(trail[-1], keys[len(trail) - 1])
        braced = self._in_braces(trail)
        if braced is not None:
            self._edit_braces(trail[braced], keys[braced + 1 :], setting)
        elif not trail:
            self._append(_block(keys, setting, ""))
        elif missing:
            self._add_below(trail[-1], missing, setting)
        else:
            self._replace(trail[-1], setting)
        self._confirm(keys, setting)

    def remove(self, keys: Keys) -> None:
        trail = self._trail(keys)
        if len(trail) < len(keys):
            return
        if len(keys) > 1 and len(trail[-2].mapping()) == 1:
            self.remove(keys[:-1])
            return
        braced = self._in_braces(trail[:-1])
        if braced is not None:
            self._edit_braces(trail[braced], keys[braced + 1 :], None)
        else:
            self._drop_content(trail[-1].line - 1, trail[-1].last_line)
        self._confirm(keys, None)

    def _read(self) -> dict[str, Field]:
        text = "\n".join(line.rstrip("\r\n") for line in self._lines)
        top, problems = fields.read_document(text, self._path)
        if problems:
            raise WaysError(f"{problems[0]}; nothing was changed")
        return top

    def _confirm(self, keys: Keys, setting: Setting | None) -> None:
        """Refuse an edit after which the hook would read anything but the one change."""
        changed = tuple(map(str.lower, keys))
        expected = {} if setting is None else {changed: _as_read(setting)}
        for other, value in _values(self._top).items():
            if other[: len(changed)] != changed[: len(other)]:  # neither is nested in the other
                expected[other] = value
        self._top = self._read()
        if _values(self._top) != expected:
            raise WaysError(f"{places.pretty(self._path)}: cannot change {': '.join(keys)}; edit it by hand")

    def _trail(self, keys: Keys) -> list[Field]:
        """The field of each key, for as many of them as are written."""
        trail = []
        level: fields.Value = self._top
        for key in keys:
            if not isinstance(level, dict) or key.lower() not in level:
                break
            trail.append(level[key.lower()])
            level = trail[-1].value
        return trail

    def _require_mapping(self, field: Field, key: str) -> None:
        try:
            field.mapping()
        except WaysError as error:
            raise WaysError(f"{places.pretty(self._path)}:{field.line}: {key}: {error}") from None

    def _in_braces(self, trail: list[Field]) -> int | None:
        """Which of the fields is the first to have its keys between { and }."""
        for depth, field in enumerate(trail):
            if isinstance(field.value, dict) and any(not inner.last_line for inner in field.value.values()):
                return depth
        return None

    def _edit_braces(self, field: Field, keys: Keys, setting: Setting | None) -> None:
        text = "".join(self._lines[field.line - 1 : field.last_line])
        key = _parts(self._lines[field.line - 1])[0]
        value = text.removeprefix(key)
        mapping = fields.outline(value.replace("\r", "\n"))
        if mapping is None:
            where = f"{places.pretty(self._path)}:{field.line}"
            raise WaysError(f"{where}: cannot edit between these braces; edit it by hand")
        value = _edited_braces(value, mapping, keys, setting)
        self._lines[field.line - 1 : field.last_line] = _split(key + value)

    def _append(self, new: list[str]) -> None:
        self._lines = [line for line in self._lines if line.rstrip() != "{}"]
        content = [line for line in self._lines if fields.is_content(line)]
        keyed = [line for line in content if line.rstrip() not in ("---", "...")]
        indent = _indent(keyed[0]) if keyed else ""
        end = len(self._lines)
        if content and content[-1].rstrip() == "...":
            end = self._lines.index(content[-1])
        self._insert(end, [indent + line for line in new])

    def _add_below(self, parent: Field, keys: Keys, setting: Setting) -> None:
        siblings = list(parent.mapping().values())
        if siblings:
            indent = _indent(self._lines[siblings[-1].line - 1])
            self._insert(parent.last_line, _block(keys, setting, indent))
            return
        indent = _indent(self._lines[parent.line - 1]) + "  "
        self._set_value(parent, "")
        self._insert(parent.line, _block(keys, setting, indent))

    def _replace(self, field: Field, setting: Setting) -> None:
        items = [at for at in range(field.line, field.last_line) if fields.is_item(self._lines[at])]
        if not (items and setting and isinstance(setting, list) and len(items) == len(field.value)):
            self._set_value(field, " " + _written(setting))
            return
        indent = _indent(self._lines[items[0]])
        added = [f"{indent}- {_quoted(name)}" for name in setting if name not in field.value]
        self._insert(field.last_line, added)
        for at, name in reversed(list(zip(items, field.value, strict=True))):
            if name not in setting:
                del self._lines[at]

    def _set_value(self, field: Field, written: str) -> None:
        key, _, rest = _parts(self._lines[field.line - 1])
        self._lines[field.line - 1] = key + written + rest
        self._drop_content(field.line, field.last_line)

    def _drop_content(self, start: int, end: int) -> None:
        self._lines[start:end] = [line for line in self._lines[start:end] if not fields.is_content(line)]

    def _insert(self, at: int, new: list[str]) -> None:
        if at and new and not _ending(self._lines[at - 1]):
            self._lines[at - 1] += self._ending
        self._lines[at:at] = [line + self._ending for line in new]


def _split(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _parts(line: str) -> tuple[str, ...]:
    """A line's key with its colon, its value, and its comment with the line end."""
    found = _KEY_VALUE_REST.fullmatch(line)
    assert found, "the reader found a key on this line"
    return found.groups()


def _quoted(text: str) -> str:
    """Text that any YAML reader takes as that text."""
    if re.fullmatch(r"[^\W\d][\w./*#-]*", text) and text.lower() not in _TYPED_WORDS:
        return text
    return f'"{text}"' if "'" in text else f"'{text}'"


def _written(setting: Setting) -> str:
    if isinstance(setting, bool):
        return str(setting).lower()
    if isinstance(setting, str):
        return _quoted(setting)
    return f"[{', '.join(map(_quoted, setting))}]"


def _as_read(setting: Setting) -> str | list[str]:
    if isinstance(setting, str):
        return setting
    return _written(setting) if isinstance(setting, bool) else sorted(set(setting))


def _block(keys: Keys, setting: Setting, indent: str) -> list[str]:
    lines = [f"{indent}{'  ' * depth}{_quoted(key)}:" for depth, key in enumerate(keys)]
    lines[-1] += " " + _written(setting)
    return lines


def _values(level: dict[str, Field], above: Keys = ()) -> dict[Keys, str | list[str]]:
    """What the innermost fields say, without their lines or the order of a list."""
    values: dict[Keys, str | list[str]] = {}
    for key, field in level.items():
        if isinstance(field.value, dict):
            values |= _values(field.value, (*above, key))
        else:
            values[*above, key] = _as_read(field.value if isinstance(field.value, list) else field.word())
    return values


def _edited_braces(text: str, node: fields.Node, keys: Keys, setting: Setting | None) -> str:
    """A `{key: value}` mapping with one value set, added, or removed if it is None."""
    for depth, key in enumerate(keys):
        named = [pair for pair in node.value if fields.text_of(pair[0], text).lower() == key.lower()]
        if not named and setting is not None:
            return _added_in_braces(text, node, keys[depth:], setting)
        key_node, node = named[-1]
    after = text[node.end_mark.index :]
    if setting is None:
        return text[: key_node.start_mark.index] + re.sub(r"^\s*,[ \t]*", "", after)
    return text[: node.start_mark.index] + _written(setting) + after


def _added_in_braces(text: str, mapping: fields.Node, keys: Keys, setting: Setting) -> str:
    entry = f"{_quoted(keys[-1])}: {_written(setting)}"
    for key in reversed(keys[:-1]):
        entry = f"{_quoted(key)}: {{{entry}}}"
    if not mapping.value:
        return f"{text[: mapping.start_mark.index]}{{{entry}}}{text[mapping.end_mark.index :]}"
    end = mapping.value[-1][1].end_mark.index
    return f"{text[:end]}, {entry}{text[end:]}"
