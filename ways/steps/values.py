"""Values as text, as truth, and as a declared type."""

import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from ways.base.errors import WaysError

_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class StepResult(dict[str, Any]):
    """A step's result: named fields, and the text that stands for it as a whole."""

    def __init__(self, fields: Mapping[str, Any], text: str) -> None:
        super().__init__(fields)
        self.text = text


class Rounds(list[Any]):
    """The results of a loop."""


class Decimal(float):
    """A number that remembers how it was written, so that version 3.10 never becomes 3.1."""

    text: str


def text(value: Any) -> str:
    if isinstance(value, StepResult | Decimal):
        return value.text
    if isinstance(value, Rounds):
        return "\n".join(filter(None, map(text, value)))
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def shown(value: Any) -> str:
    """A value short enough for a message."""
    whole = text(value)
    if len(whole) > 80:
        whole = f"{whole[:80]}..."
    return json.dumps(whole, ensure_ascii=False)


def truthy(value: Any) -> bool:
    if isinstance(value, str | StepResult):
        return text(value).strip().lower() not in ("", *_FALSE)
    return bool(value)


def flag(value: Any) -> bool:
    if (word := text(value).strip().lower()) not in (*_TRUE, *_FALSE):
        raise WaysError(f"{shown(value)} is neither true nor false")
    return word in _TRUE


def integer(value: Any) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,100}", word := text(value).strip()):
        raise WaysError(f"{shown(value)} is not a whole number")
    return int(word)


def number(value: Any) -> float:
    word = text(value).strip()
    is_numeral = re.fullmatch(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?", word)
    if not is_numeral or math.isinf(float(word)):
        raise WaysError(f"{shown(value)} is not a number")
    made = Decimal(word)
    made.text = word
    return made


def seconds(value: Any, unit: str = "s") -> float:
    found = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)\s*(ms|s|m|h)?", text(value).strip().lower())
    if not found:
        raise WaysError(f"{shown(value)} is not a length of time; write it like 500ms, 1.5s or 2m")
    return float(found[1]) * _UNITS[found[2] or unit]


def parse_json(value: Any) -> Any:
    try:
        parsed = json.loads(text(value))
        json.dumps(parsed, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise WaysError(f"{shown(value)} is not JSON ({error})") from None
    return parsed


def _container(value: Any, kind: type, example: str) -> Any:
    if isinstance(value, kind):
        return value
    if text(value).lstrip()[:1] != example[0]:
        raise WaysError(f"{shown(value)} is not JSON of the form {example}")
    return parse_json(value)


def _anything(value: Any) -> Any:
    """Text that is JSON becomes that value, unless something of it would be lost (`1.10`, ` 7`)."""
    if not isinstance(value, str):
        return value
    try:
        parsed = parse_json(value)
    except WaysError:
        return value
    return parsed if isinstance(parsed, dict | list | str) or json.dumps(parsed) == value else value


CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "string": text,
    "integer": integer,
    "float": number,
    "boolean": flag,
    "object": lambda value: _container(value, dict, '{"key": "value"}'),
    "array": lambda value: _container(value, list, '["a", "b"]'),
    "any": _anything,
}


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not one of those known."""
    from difflib import get_close_matches

    names = list(known)
    if close := get_close_matches(str(name)[:100].lower(), names, n=1):
        return f'unknown {what} {shown(name)}; did you mean "{close[0]}"?'
    return f"unknown {what} {shown(name)}; " + (f"use {', '.join(names[:30])}" if names else "there are none")


def require_known(what: str, name: str, known: Collection[str], of: str = "") -> None:
    if name not in known:
        advice = unknown(what, name, known)
        raise WaysError(f"{of}: {advice}" if of else advice)
