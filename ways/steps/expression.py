"""What stands between `{{` and `}}`: names, literals, comparisons and filters."""

import json
import operator
import os
import re
import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.values import text

MAX_TOKENS = 100
NAMESPACES = ("macro", "result", "env", "loop")
SUCCEEDED = {"success": True, "error": ""}
PENDING: Any = object()  # in a dry run, what a step that was not run would have given
OPENING = "{{'{{'}}"  # how two braces are written as text

_TOKEN = re.compile(
    r"""\s*("[^"]*"|'[^']*'|-?[0-9]+(?:\.[0-9]+)?(?![\w.])|\w[\w-]*(?:\.[\w-]+|\[-?[0-9]+\])*|[=!<>]=|\?\?|\S)"""
)
_CONSTANTS = {"true": True, "false": False, "null": None}
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_LOOSEST_FIRST = (("or",), ("and",), tuple(_COMPARISONS), ("??",))


class Missing(WaysError):
    """A name with no value at this point of the run."""


class Pending(Exception):
    """The value depends on a step that a dry run did not run."""


class Node(NamedTuple):
    op: str  # "text", "literal", "name", or an operator or filter as it is written
    value: Any = None
    operands: tuple["Node", ...] = ()
    written: str = ""  # of a whole placeholder, with its braces


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list) else text(value).splitlines()


# Each filter, and how many arguments it takes.
FILTERS: dict[str, tuple[Callable[..., Any], int]] = {
    "upper": (lambda value: text(value).upper(), 0),
    "lower": (lambda value: text(value).lower(), 0),
    "trim": (lambda value: text(value).strip(), 0),
    "lines": (lambda value: text(value).splitlines(), 0),
    "first": (lambda value: next(iter(_items(value)), None), 0),
    "last": (lambda value: next(reversed(_items(value)), None), 0),
    "count": (lambda value: len(value if type(value) is dict else _items(value)), 0),
    "json": (lambda value: json.dumps(value, ensure_ascii=False), 0),
    "parse_json": (values.parse_json, 0),
    "basename": (lambda value: os.path.basename(text(value)), 0),
    "dirname": (lambda value: os.path.dirname(text(value)) or ".", 0),
    "exists": (lambda value: os.path.exists(os.path.expanduser(text(value))), 0),
    "is_dir": (lambda value: os.path.isdir(os.path.expanduser(text(value))), 0),
    "quote": (lambda value: shlex.quote(text(value)), 0),
    "raw": (text, 0),
    "join": (lambda value, gap: text(gap).join(map(text, _items(value))), 1),
    "split": (lambda value, gap: text(value).split(text(gap) or None), 1),
    "contains": (lambda value, part: part in value if type(value) is list else text(part) in text(value), 1),
    "startswith": (lambda value, part: text(value).startswith(text(part)), 1),
    "endswith": (lambda value, part: text(value).endswith(text(part)), 1),
    "truncate": (lambda value, size: text(value)[: values.integer(size)], 1),
    "replace": (lambda value, old, new: text(value).replace(text(old), text(new)), 2),
}


def parse(inside: str) -> Node:
    tokens = _TOKEN.findall(inside.rstrip())[::-1]
    try:
        if len(tokens) > MAX_TOKENS:
            raise WaysError(f"it has more than {MAX_TOKENS} parts")
        node = _binary(tokens, 0)
        if tokens:
            raise WaysError(f"{values.shown(tokens[-1])} is out of place")
    except WaysError as error:
        raise WaysError(f"{{{{{inside[:80]}}}}}: {error} (for two braces as text, write {OPENING})") from None
    return node._replace(written=f"{{{{{inside}}}}}")


def _take(tokens: list[str], *wanted: str) -> str:
    """The next token, if it is one of these."""
    return tokens.pop() if tokens and tokens[-1] in wanted else ""


def _binary(tokens: list[str], level: int) -> Node:
    if level == len(_LOOSEST_FIRST):
        return _filtered(tokens)
    if level == 2 and _take(tokens, "not"):
        return Node("not", operands=(_binary(tokens, level),))
    node = _binary(tokens, level + 1)
    while op := _take(tokens, *_LOOSEST_FIRST[level]):
        node = Node(op, operands=(node, _binary(tokens, level + 1)))
    return node


def _filtered(tokens: list[str]) -> Node:
    node = _atom(tokens)
    while _take(tokens, "|"):
        name = tokens.pop() if tokens else ""
        arguments = _bracketed(tokens) if _take(tokens, "(") else ()
        values.require_known("filter", name, (*FILTERS, "default"))
        wanted = 1 if name == "default" else FILTERS[name][1]
        if len(arguments) != wanted:
            raise WaysError(f"{name} takes {wanted} in brackets, not {len(arguments)}")
        node = Node(name, operands=(node, *arguments))
    return node


def _bracketed(tokens: list[str]) -> tuple[Node, ...]:
    inside = [_binary(tokens, 0)]
    while _take(tokens, ","):
        inside.append(_binary(tokens, 0))
    if not _take(tokens, ")"):
        raise WaysError('a ")" is missing')
    return tuple(inside)


def _atom(tokens: list[str]) -> Node:
    if not tokens:
        raise WaysError("a value is missing at its end")
    token = tokens.pop()
    if token == "(" and len(inside := _bracketed(tokens)) == 1:
        return inside[0]
    if token[0] in "\"'" and len(token) > 1:
        return Node("text", token[1:-1])
    if token in _CONSTANTS:
        return Node("literal", _CONSTANTS[token])
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", token):
        return Node("literal", values.number(token) if "." in token else values.integer(token))
    if not re.match(r"\w", token):
        raise WaysError(f"{values.shown(token)} is out of place")
    return Node("name", tuple(re.findall(r"[\w-]+", token)))


def evaluate(node: Node, names: Mapping[str, Any]) -> Any:
    """`names` has each namespace, and under "" the names that stand alone."""
    if node.op in ("text", "literal"):
        return node.value
    if node.op == "name":
        return _look_up(node.value, names)
    if node.op in ("??", "default"):
        with suppress(Missing):
            if text(found := evaluate(node.operands[0], names)):
                return found
        return evaluate(node.operands[1], names)
    operands = (evaluate(operand, names) for operand in node.operands)
    if node.op in FILTERS:
        return FILTERS[node.op][0](*operands)
    if node.op in _COMPARISONS:
        return _compare(node.op, *operands)
    truths = map(values.truthy, operands)
    if node.op == "and":
        return all(truths)
    if node.op == "or":
        return any(truths)
    return not next(truths)


def _compare(op: str, left: Any, right: Any) -> bool:
    """As numbers if the operator orders or one side is a number; otherwise as text."""
    ordering = op not in ("==", "!=")
    if ordering or any(type(side) in (int, float, values.Decimal) for side in (left, right)):
        try:
            return bool(_COMPARISONS[op](values.number(left), values.number(right)))
        except WaysError:
            if ordering:
                raise
    return bool(_COMPARISONS[op](text(left).strip(), text(right).strip()))


def is_namespaced(path: tuple[str, ...]) -> bool:
    return len(path) > 1 and path[0] in NAMESPACES


def _is_index(key: str, length: int) -> bool:
    return bool(re.fullmatch(r"-?[0-9]+", key)) and -length <= int(key) < length


def _look_up(path: tuple[str, ...], names: Mapping[str, Any]) -> Any:
    value: Any = names if is_namespaced(path) else names[""]
    for depth, key in enumerate(path, 1):
        if isinstance(value, Mapping) and key in value:
            value = value[key]
        elif isinstance(value, list) and _is_index(key, len(value)):
            value = value[int(key)]
        elif path[0] == "result" and depth == 3 and key in SUCCEEDED:
            value = SUCCEEDED[key]  # a step that failed has these fields itself
        else:
            raise Missing(f"{'.'.join(path[:depth])} has no value here; give a fallback with ?? 'text'")
        if value is PENDING:
            raise Pending
    return value
