"""Changing one value of a person's JSON text, and no other character.

The text must be valid. A path is the keys and indexes that lead to a value.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

JsonPath = tuple[str | int, ...]

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")


@dataclass(frozen=True)
class _Span:
    name: str | int
    start: int  # of the key, in an object
    value: int
    end: int


def append(text: str, path: JsonPath, value: Any, key: str | None = None) -> str:
    """Add to the end of an array, or with a key, of an object."""
    parent = _find(text, path)
    added = _dump(text, value, len(path) + 1)
    if key is not None:
        added = f"{json.dumps(key)}: {added}"
    added = _line_break(text, len(path) + 1) + added
    if siblings := _members(text, parent):
        end = siblings[-1].end
        return f"{text[:end]},{added}{text[end:]}"
    return text[: parent.value + 1] + added + _line_break(text, len(path)) + text[parent.end - 1 :]


def replace(text: str, path: JsonPath, value: Any) -> str:
    old = _find(text, path)
    return text[: old.value] + _dump(text, value, len(path)) + text[old.end :]


def remove(text: str, path: JsonPath) -> str:
    parent, old = _find(text, path[:-1]), _find(text, path)
    siblings = _members(text, parent)
    index = siblings.index(old)
    if index > 0:
        return text[: siblings[index - 1].end] + text[old.end :]
    if len(siblings) > 1:
        return text[: old.start] + text[siblings[1].start :]
    return text[: parent.value + 1] + text[parent.end - 1 :]


def _find(text: str, path: JsonPath) -> _Span:
    start = _skip(text, 0)
    found = _Span("", start, start, len(text.rstrip()))
    for name in path:
        found = next(member for member in _members(text, found) if member.name == name)
    return found


def _members(text: str, parent: _Span) -> list[_Span]:
    members: list[_Span] = []
    start = _skip(text, parent.value + 1)
    while start < parent.end - 1:
        name, value = len(members), start
        if text[parent.value] == "{":
            name, after_key = _DECODER.raw_decode(text, start)
            value = _skip(text, after_key)
        _, end = _DECODER.raw_decode(text, value)
        members.append(_Span(name, start, value, end))
        start = _skip(text, end)
    return members


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    assert between
    return between.end()


def _indent(text: str) -> str | None:
    """One level of it, or None where the text is on one line."""
    second_line = re.search(r"\n([ \t]*)[^ \t\r\n]", text.strip())
    return second_line[1] if second_line else None


def _line_break(text: str, depth: int) -> str:
    indent = _indent(text)
    if indent is None:
        return ""
    ending = "\r\n" if "\r\n" in text else "\n"
    return ending + indent * depth


def _dump(text: str, value: Any, depth: int) -> str:
    dumped = json.dumps(value, indent=_indent(text), ensure_ascii=False)
    return dumped.replace("\n", _line_break(text, depth))
