"""Text with placeholders. It is split once, before any value is known, so no value is read again."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from ways.base.errors import WaysError
from ways.steps import expression, values
from ways.steps.expression import Node

MAX_MB = 64
OPENING = "{{'{{'}}"  # how two braces are written as text
# `{{.Field}}` belongs to docker and gh, so a placeholder starts with a name, a quote or a bracket.
PLACEHOLDER = r"""\{\{(?=\s{0,20}[\w"'(])((?:"[^"]{0,500}"|'[^']{0,500}'|[^{}"']){1,500}+)\}\}"""


@lru_cache(maxsize=2048)
def parts(source: str) -> tuple[str | Node, ...]:
    if "{{" not in source:
        return (source,) if source else ()
    found: list[str | Node] = []
    for at, piece in enumerate(re.split(PLACEHOLDER, source)):
        if at % 2:
            node = _parse(piece)
            found.append(node.value if node.op == "literal" and isinstance(node.value, str) else node)
        elif unclosed := re.search(r"\{\{ ?[A-Za-z_].{0,30}", piece):
            raise WaysError(f"{unclosed[0]} is never closed; end it with }}}}, or write {OPENING} for text")
        elif piece:
            found.append(piece)
    return tuple(found)


def _parse(inside: str) -> Node:
    try:
        return expression.parse(inside)
    except WaysError as error:
        raise WaysError(f"{{{{{inside[:80]}}}}}: {error} (for two braces as text, write {OPENING})") from None


def alone(source: Any) -> Node | None:
    """The placeholder, if the text is one and nothing else."""
    found = parts(source) if isinstance(source, str) else ()
    return found[0] if len(found) == 1 and isinstance(found[0], Node) else None


def placeholders(value: Any) -> Iterator[Node]:
    """Those in a string, or anywhere in a list or mapping."""
    if isinstance(value, str):
        yield from (part for part in parts(value) if isinstance(part, Node))
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from placeholders(item)


def names_in(value: Any) -> Iterator[tuple[str, ...]]:
    """Each name that its placeholders use, split at the dots."""
    for placeholder in placeholders(value):
        yield from expression.names_in(placeholder)


def is_fixed(value: Any) -> bool:
    return next(placeholders(value), None) is None


def render(value: Any, names: Mapping[str, Any]) -> Any:
    """Fill in the placeholders. One that stands alone keeps its value's type."""
    if isinstance(value, dict):
        return {values.text(render(key, names)): render(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [render(item, names) for item in value]
    if not isinstance(value, str):
        return value
    if node := alone(value):
        return expression.evaluate(node, names)
    pieces = []
    for part in parts(value):
        if isinstance(part, Node):
            part = values.text(expression.evaluate(part, names))
        pieces.append(part)
    if sum(map(len, pieces)) > MAX_MB << 20:
        raise WaysError(f"the text would be over the limit of {MAX_MB} MB; pass a file's path instead")
    return "".join(pieces)


def preview(value: Any, names: Mapping[str, Any]) -> Any:
    """For a dry run's plan: a placeholder whose value is not known yet is left as written."""
    if isinstance(value, dict):
        return {key: preview(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [preview(item, names) for item in value]
    try:
        return render(value, names)
    except (expression.Pending, WaysError):
        if alone(value):
            return value
        return re.sub(PLACEHOLDER, lambda found: values.text(preview(found[0], names)), value)


def masked(source: str) -> tuple[str, dict[int, str]]:
    """The text with each placeholder as one letter, so that it can be split; and the table that undoes it."""
    taken = set(source)
    letters = (chr(code) for code in range(0x10FFFD, 0xFFFF, -1) if chr(code) not in taken)
    table: dict[str, str] = {}

    def mask(found: re.Match[str]) -> str:
        if found[0] not in table:
            table[found[0]] = next(letters)
        return table[found[0]]

    return re.sub(PLACEHOLDER, mask, source), {ord(letter): written for written, letter in table.items()}
