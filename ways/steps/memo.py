"""Parsed text, kept between commands: importing a parser takes longer than most macros do.

The key is the text itself, so an entry cannot be stale.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ways.base import files, places
from ways.client import code_stamp, installation_key

MAX_TEXT = 50_000
MAX_ENTRIES = 200

_fresh: dict[str, Any] = {}


def _path() -> Path:
    return places.cache() / f"parsed-{installation_key()}.json"


@cache
def _stored() -> dict[str, Any]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return dict(json.loads(_path().read_bytes())[code_stamp()])
    return {}


def parsed(text: str, parse: Callable[[str], Any]) -> Any:
    """`parse(text)`, which must give only what JSON can hold."""
    key = f"{parse.__name__}:{text}"
    if key in _stored():
        return _stored()[key]
    value = parse(text)
    if len(text) <= MAX_TEXT and len(_fresh) < MAX_ENTRIES and len(json.dumps(value)) <= 4 * MAX_TEXT:
        _fresh[key] = value
    return value


def save() -> None:
    if _fresh:
        newest = dict(list((_stored() | _fresh).items())[-MAX_ENTRIES:])
        with suppress(OSError):
            files.write(_path(), json.dumps({code_stamp(): newest}), 0o600)
