"""file_transform: JSON. A path is keys with dots between them, or a list of keys."""

import json
import re
from typing import Any, NamedTuple

from ways.base import json_text
from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.actions import disk
from ways.steps.frame import Frame, path_of
from ways.steps.values import StepResult


class _Reached(NamedTuple):
    """How far an action's path leads in its file."""

    text: str  # of the whole file
    path: json_text.JsonPath
    value: Any
    left: list[str]  # the keys that do not exist


def json_get(params: dict[str, Any], frame: Frame) -> StepResult:
    file = path_of(params["input_file"])
    text, path, value, left = _follow(disk.read(file, frame), params)
    if left:
        known = value if isinstance(value, dict) else map(str, range(len(value)))
        advice = values.unknown("key", left[0], known)
        raise WaysError(f"{file} has no {values.shown(params['path'])}: {advice}")
    if isinstance(value, float):
        value = values.number(json_text.source(text, path))
    return StepResult({"value": value, "path": params["path"]}, values.text(value))


def json_set(params: dict[str, Any], frame: Frame) -> StepResult:
    keep_text, value = values.flag(params.get("keep_text", False)), params["value"]
    with disk.editing(params, frame) as data:
        reached = _follow(bytes(data), params)
        if keep_text and isinstance(reached.value, str) and isinstance(value, bool | int | float):
            value = values.text(value)
        data[:] = disk.encoded(_put(reached, value))
    return StepResult({"path": params["path"], "value": value}, values.text(value))


def json_delete(params: dict[str, Any], frame: Frame) -> StepResult:
    with disk.editing(params, frame) as data:
        text, path, _, left = _follow(bytes(data), params)
        if not left:
            data[:] = json_text.remove(text, path).encode()
    return StepResult({"deleted": not left}, values.text(not left))


def _put(reached: _Reached, value: Any) -> str:
    text, path, holder, left = reached
    for key in reversed(left[1:]):
        value = {key: value}
    if isinstance(value, values.Decimal) and re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", value.text):
        value = json_text.Spelled(value.text)
    if not left:
        return json_text.replace(text, path, value)
    if isinstance(holder, dict):
        return json_text.append(text, path, value, key=left[0])
    size = len(holder)
    if left[0] != str(size):
        raise WaysError(f'"{left[0]}" is not a place in a list of {size}; {size} adds an item')
    return json_text.append(text, path, value)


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


def _follow(data: bytes, params: dict[str, Any]) -> _Reached:
    file = path_of(params["input_file"])
    text = disk.decoded(data, file)
    try:
        value = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise WaysError(f"{file} is not valid JSON ({error}); fix it first") from None
    if not isinstance(value, dict | list):
        raise WaysError(f"{file} holds a single value, not an object or a list")
    keys = _keys(params["path"])
    path: json_text.JsonPath = ()
    while keys:
        if isinstance(value, dict):
            named = {key: key for key in value}
        elif isinstance(value, list):
            named = {str(at): at % len(value) for at in range(-len(value), len(value))}
        else:
            shown = values.shown(json.dumps(value, ensure_ascii=False))
            raise WaysError(f'"{path[-1]}" holds {shown}, so it has no "{keys[0]}"; set or delete it first')
        # A key may itself hold dots, as "editor.fontSize" does.
        taken = 1 if isinstance(params["path"], list) else len(keys)
        while taken and ".".join(keys[:taken]) not in named:
            taken -= 1
        if not taken:
            break
        name = named[".".join(keys[:taken])]
        path, value, keys = (*path, name), value[name], keys[taken:]
    return _Reached(text, path, value, keys)
