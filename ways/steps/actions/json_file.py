"""file_transform: JSON. An edit replaces one span of the text, so every other byte stays."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.actions import disk
from ways.steps.frame import Frame, path_of
from ways.steps.values import StepResult

_GAP = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str  # for an item of a list, its index
    start: int
    key_end: int
    value: int
    end: int


class _Spot(NamedTuple):
    """How far a path leads."""

    parent: int  # where the last object or list on the way opens
    members: list[_Member]
    found: _Member | None
    left: list[str]  # the keys that do not exist


def json_get(params: dict[str, Any], frame: Frame) -> StepResult:
    path = path_of(params["input_file"])
    text = _checked(disk.read(path, frame), path)
    member = _existing(_follow(text, params["path"]), params["path"], path)
    written = text[member.value : member.end]
    value = json.loads(written)
    if isinstance(value, float):
        value = values.number(written)
    return StepResult({"value": value, "path": params["path"]}, values.text(value))


def json_set(params: dict[str, Any], frame: Frame) -> StepResult:
    keep_text = values.flag(params.get("keep_text", False))

    def change(data: bytes, path: Path) -> tuple[bytes, Any]:
        text, value = _checked(data, path), params["value"]
        old = _follow(text, params["path"]).found
        if keep_text and old and text[old.value] == '"' and isinstance(value, bool | int | float):
            value = values.text(value)
        return disk.encoded(put(text, params["path"], value)), value

    written = disk.edit(params, frame, change)
    return StepResult({"path": params["path"], "value": written}, values.text(written))


def json_delete(params: dict[str, Any], frame: Frame) -> StepResult:
    def change(data: bytes, path: Path) -> tuple[bytes, bool]:
        before = _checked(data, path)
        after = remove(before, params["path"])
        return after.encode(), after != before

    deleted = disk.edit(params, frame, change)
    return StepResult({"deleted": deleted}, values.text(deleted))


def _checked(data: bytes, path: Path) -> str:
    text = disk.decoded(data, path)
    try:
        top = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise WaysError(f"{path} is not valid JSON ({error}); fix it first") from None
    if not isinstance(top, dict | list):
        raise WaysError(f"{path} holds a single value, not an object or a list")
    return text


def _existing(spot: _Spot, keys: Any, path: Path) -> _Member:
    if not spot.found:
        known = (member.key for member in spot.members)
        raise WaysError(f"{path} has no {values.shown(keys)}: {values.unknown('key', spot.left[0], known)}")
    return spot.found


def _past_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    assert gap  # it may be empty
    return gap.end()


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    at = _past_gap(text, opening + 1)
    while text[at] not in "]}":
        key, key_end, value = str(len(members)), at, at
        if text[opening] == "{":
            key, key_end = _DECODER.raw_decode(text, at)
            value = _past_gap(text, _past_gap(text, key_end) + 1)
        members.append(_Member(key, at, key_end, value, _DECODER.raw_decode(text, value)[1]))
        at = _past_gap(text, members[-1].end)
        if text[at] == ",":
            at = _past_gap(text, at + 1)
    return members


def _keys(path: Any) -> list[str]:
    if isinstance(path, list) and path:
        return list(map(values.text, path))
    dotted = re.sub(r"\[(-?[0-9]+)\]", r".\1", values.text(path))
    if values.text(path).startswith("["):
        dotted = dotted.removeprefix(".")
    keys = re.split(r"(?<!\\)\.", dotted)
    if not all(keys) or len(keys) > 100:
        raise WaysError(f"{values.shown(path)} is not a path; write up to 100 keys with dots between them")
    return [key.replace("\\.", ".") for key in keys]


def _follow(text: str, path: Any) -> _Spot:
    keys, parent = _keys(path), _past_gap(text, 0)
    while True:
        members = _members(text, parent)
        named = {member.key: member for member in members}
        if text[parent] == "[":
            named |= {str(at - len(members)): member for at, member in enumerate(members)}
        # A key may itself hold dots, as "editor.fontSize" does.
        taken = 1 if isinstance(path, list) else len(keys)
        while taken and ".".join(keys[:taken]) not in named:
            taken -= 1
        if not taken:
            return _Spot(parent, members, None, keys)
        member, keys = named[".".join(keys[:taken])], keys[taken:]
        if not keys:
            return _Spot(parent, members, member, [])
        if text[member.value] not in "[{":
            held = values.shown(text[member.value : member.end])
            raise WaysError(f'"{member.key}" holds {held}, so it has no "{keys[0]}"; set or delete it first')
        parent = member.value


def _space_before(text: str, at: int) -> str:
    return text[len(text[:at].rstrip()) : at]


def _written(value: Any, text: str, lead: str) -> str:
    """A value in the file's style. `lead` is the line break and indentation of its key, if it has them."""
    if isinstance(value, values.Decimal) and re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", value.text):
        return value.text
    if "\n" not in lead:
        return json.dumps(value, ensure_ascii=False)
    before, _, indent = lead.rpartition("\n")
    line_break = "\r\n" if before.endswith("\r") else "\n"
    line = line_break + indent
    return json.dumps(value, ensure_ascii=False, indent=_indent_unit(text)).replace("\n", line)


def _indent_unit(text: str) -> str:
    found = re.search(r"\n([ \t]+)\S", text)
    return found[1] if found else "  "


def put(text: str, path: Any, value: Any) -> str:
    parent, members, found, left = _follow(text, path)
    if found:
        written = _written(value, text, _space_before(text, found.start))
        return text[: found.value] + written + text[found.end :]
    for key in reversed(left[1:]):
        value = {key: value}
    if text[parent] == "[" and left[0] != str(len(members)):
        raise WaysError(
            f'"{left[0]}" is not a place in a list of {len(members)}; {len(members)} adds an item'
        )
    label = json.dumps(left[0], ensure_ascii=False) if text[parent] == "{" else ""
    if members:
        return _appended(text, members, label, value)
    return _as_only_member(text, parent, label, value)


def _appended(text: str, members: list[_Member], label: str, value: Any) -> str:
    last = members[-1]
    lead = _space_before(text, last.start)
    if not lead and len(members) == 1 and text[last.value - 1] == " ":
        lead = " "  # a file with a space after its colon wants one after a comma
    colon = text[last.key_end : last.value]
    added = f",{lead}{label}{colon}{_written(value, text, lead)}"
    return text[: last.end] + added + text[last.end :]


def _as_only_member(text: str, parent: int, label: str, value: Any) -> str:
    outer = lead = ""
    if "\n" in text.strip():
        line = text[text.rfind("\n", 0, parent) + 1 : parent]
        line_break = "\r\n" if "\r\n" in text else "\n"
        outer = line_break + line.removesuffix(line.lstrip())
        lead = outer + _indent_unit(text)
    if label:
        label += ": "
    added = f"{lead}{label}{_written(value, text, lead)}{outer}"
    return text[: parent + 1] + added + text[_past_gap(text, parent + 1) :]


def remove(text: str, path: Any) -> str:
    while True:
        parent, members, found, _ = _follow(text, path)
        if not found:
            return text
        at = members.index(found)
        if len(members) == 1:
            start, end = parent + 1, _past_gap(text, found.end)
        elif at == 0:
            start, end = found.start, members[1].start
        else:
            start, end = members[at - 1].end, found.end
        text = text[:start] + text[end:]
        # A key that is written twice would otherwise come back with its earlier value.
        if sum(member.key == found.key for member in members) == 1:
            return text
