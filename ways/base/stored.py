"""Our own values from the JSON that `json.dumps(value, default=vars)` made of them."""

from dataclasses import is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin

DAMAGED = (ValueError, TypeError, KeyError, AttributeError)


def restored(kind: Any, stored: Any) -> Any:
    """A key that another release has added is passed over. Raises one of DAMAGED."""
    if hasattr(kind, "_fields"):  # a named tuple, which holds only what JSON has
        return kind(*stored)
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:  # `X | None`
        return None if stored is None else restored(parts[0], stored)
    if origin is dict:
        return {key: restored(parts[1], value) for key, value in stored.items()}
    if origin is list or ... in parts:  # or a tuple of any length
        return origin(restored(parts[0], value) for value in stored)
    if is_dataclass(kind) and callable(kind):
        fields = kind.__annotations__
        return kind(**{name: restored(fields[name], stored[name]) for name in stored.keys() & fields})
    return kind(stored)
