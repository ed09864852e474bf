"""file_transform: JSON. A path is keys with dots between them, or a list of keys."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from ways.base import json_text
from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.actions import disk
from ways.steps.frame import Frame, path_of
from ways.steps.values import StepResult


class _Reached(NamedTuple):
    """How far a path leads."""

    path: json_text.JsonPath
    value: Any
    left: list[str]  # the keys that do not exist


def json_get(params: dict[str, Any], frame: Frame) -> StepResult:
    file = path_of(params["input_file"])
    text, top = _parsed(disk.read(file, frame), file)
    path, value, left = _follow(top, params["path"])
    if left:
        known = value if isinstance(value, dict) else map(str, range(len(value)))
        advice = values.unknown("key", left[0], known)
        raise WaysError(f"{file} has no {values.shown(params['path'])}: {advice}")
    if isinstance(value, float):
        value = values.number(json_text.source(text, path))
    return StepResult({"value": value, "path": params["path"]}, values.text(value))


def json_set(params: dict[str, Any], frame: Frame) -> StepResult:
    keep_text, value = values.flag(params.get("keep_text", False)), params["value"]
    with disk.editing(params, frame) as file:
        text, top = _parsed(file.data, file.path)
        old = _follow(top, params["path"]).value
        if keep_text and isinstance(old, str) and isinstance(value, bool | int | float):
            value = values.text(value)
        file.data = disk.encoded(put(text, params["path"], value))
    return StepResult({"path": params["path"], "value": value}, values.text(value))


def json_delete(params: dict[str, Any], frame: Frame) -> StepResult:
    with disk.editing(params, frame) as file:
        before, _ = _parsed(file.data, file.path)
        after = remove(before, params["path"])
        file.data = after.encode()
    deleted = after != before
    return StepResult({"deleted": deleted}, values.text(deleted))


def put(text: str, keys: Any, value: Any) -> str:
    path, reached, left = _follow(_loaded(text), keys)
    for key in reversed(left[1:]):
        value = {key: value}
    if isinstance(value, values.Decimal) and re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", value.text):
        value = json_text.Spelled(value.text)
    if not left:
        return json_text.replace(text, path, value)
    if isinstance(reached, dict):
        return json_text.append(text, path, value, key=left[0])
    size = len(reached)
    if left[0] != str(size):
        raise WaysError(f'"{left[0]}" is not a place in a list of {size}; {size} adds an item')
    return json_text.append(text, path, value)


def remove(text: str, keys: Any) -> str:
    path, _, left = _follow(_loaded(text), keys)
    return text if left else json_text.remove(text, path)


def _loaded(text: str) -> Any:
    return json.loads(text.removeprefix("\ufeff"))


def _parsed(data: bytes, file: Path) -> tuple[str, Any]:
    text = disk.decoded(data, file)
    try:
        top = _loaded(text)
    except (ValueError, RecursionError) as error:
        raise WaysError(f"{file} is not valid JSON ({error}); fix it first") from None
    if not isinstance(top, dict | list):
        raise WaysError(f"{file} holds a single value, not an object or a list")
    return text, top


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


def _follow(value: Any, written: Any) -> _Reached:
    keys = _keys(written)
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
        taken = 1 if isinstance(written, list) else len(keys)
        while taken and ".".join(keys[:taken]) not in named:
            taken -= 1
        if not taken:
            break
        name = named[".".join(keys[:taken])]
        path, value, keys = (*path, name), value[name], keys[taken:]
    return _Reached(path, value, keys)
