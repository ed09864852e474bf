"""Changing one value of a person's JSON text, in its style, and no other character.

The text must be valid. A path is the keys and indexes that lead to a value.
"""

import json
import re
from typing import Any, NamedTuple

JsonPath = tuple[str | int, ...]

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s\ufeff,:]*")


class Spelled(str):
    """JSON text to write as it is, such as the number 3.10."""


class _Span(NamedTuple):
    name: str | int
    start: int  # of the key, in an object
    key_end: int
    value: int
    end: int


def source(text: str, path: JsonPath) -> str:
    found = _find(text, path)
    return text[found.value : found.end]


def append(text: str, path: JsonPath, value: Any, key: str | None = None) -> str:
    """Add to the end of an array, or with a key, of an object."""
    parent = _find(text, path)
    label = "" if key is None else json.dumps(key, ensure_ascii=False)
    siblings = _members(text, parent)
    if not siblings:
        return _with_only_member(text, parent, label and f"{label}: ", value)
    last = siblings[-1]
    lead = _space_before(text, last.start)
    if not lead and len(siblings) == 1 and text[last.value - 1] == " ":
        lead = " "  # a file with a space after its colon wants one after a comma
    colon = text[last.key_end : last.value]
    return f"{text[: last.end]},{lead}{label}{colon}{_dump(text, value, lead)}{text[last.end :]}"


def replace(text: str, path: JsonPath, value: Any) -> str:
    old = _find(text, path)
    return text[: old.value] + _dump(text, value, _space_before(text, old.start)) + text[old.end :]


def remove(text: str, path: JsonPath) -> str:
    """A key that is written twice goes twice, or it would come back with its earlier value."""
    while True:
        parent = _find(text, path[:-1])
        siblings = _members(text, parent)
        *repeats, at = (at for at, member in enumerate(siblings) if member.name == path[-1])
        if at > 0:
            start, end = siblings[at - 1].end, siblings[at].end
        elif len(siblings) > 1:
            start, end = siblings[0].start, siblings[1].start
        else:
            start, end = parent.value + 1, parent.end - 1
        text = text[:start] + text[end:]
        if not repeats:
            return text


def _find(text: str, path: JsonPath) -> _Span:
    start = _skip(text, 0)
    found = _Span("", start, start, start, len(text.rstrip()))
    for name in path:
        found = {member.name: member for member in _members(text, found)}[name]
    return found


def _members(text: str, parent: _Span) -> list[_Span]:
    members: list[_Span] = []
    start = _skip(text, parent.value + 1)
    while start < parent.end - 1:
        name, key_end = len(members), start
        if text[parent.value] == "{":
            name, key_end = _DECODER.raw_decode(text, start)
        value = _skip(text, key_end)
        _, end = _DECODER.raw_decode(text, value)
        members.append(_Span(name, start, key_end, value, end))
        start = _skip(text, end)
    return members


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    assert between  # it may be empty
    return between.end()


def _space_before(text: str, position: int) -> str:
    return text[len(text[:position].rstrip()) : position]


def _indent_unit(text: str) -> str:
    found = re.search(r"\n([ \t]+)\S", text)
    return found[1] if found else "  "


def _with_only_member(text: str, parent: _Span, label: str, value: Any) -> str:
    outer = lead = ""
    if "\n" in text.strip():
        line = text[text.rfind("\n", 0, parent.value) + 1 : parent.value]
        line_break = "\r\n" if "\r\n" in text else "\n"
        outer = line_break + line.removesuffix(line.lstrip())
        lead = outer + _indent_unit(text)
    return f"{text[: parent.value + 1]}{lead}{label}{_dump(text, value, lead)}{outer}{text[parent.end - 1 :]}"


def _dump(text: str, value: Any, lead: str) -> str:
    """`lead` is the line break and indentation of the value's key, if it has them."""
    if isinstance(value, Spelled):
        return value
    if "\n" not in lead:
        return json.dumps(value, ensure_ascii=False)
    before, _, indent = lead.rpartition("\n")
    line_break = "\r\n" if before.endswith("\r") else "\n"
    return json.dumps(value, ensure_ascii=False, indent=_indent_unit(text)).replace("\n", line_break + indent)
