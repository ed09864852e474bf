"""Text with placeholders. It is parsed once, before any value is known, so no value is read again."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from ways.base.errors import WaysError
from ways.steps import expression
from ways.steps.expression import OPENING, Node, Pending
from ways.steps.values import text

MAX_MB = 64
# `{{.Field}}` belongs to docker and gh, so a placeholder starts with a name, a quote or a bracket.
PLACEHOLDER = r"""\{\{(?=\s{0,20}[\w"'(])((?:"[^"]{0,500}"|'[^']{0,500}'|[^{}"']){1,500}+)\}\}"""


@lru_cache(maxsize=2048)
def parts(source: str) -> tuple[Node, ...]:
    pieces = re.split(PLACEHOLDER, source) if "{{" in source else [source]
    found = []
    for at, piece in enumerate(pieces):
        if at % 2:
            found.append(expression.parse(piece))
        elif unclosed := re.search(r"\{\{ ?[A-Za-z_].{0,30}", piece):
            raise WaysError(f"{unclosed[0]} is never closed; end it with }}}}, or write {OPENING} for text")
        elif piece:
            found.append(Node("text", piece))
    return tuple(found)


def alone(source: Any) -> Node | None:
    """The placeholder, if the text is one and nothing else."""
    found = parts(source) if isinstance(source, str) else ()
    return found[0] if len(found) == 1 and found[0].op != "text" else None


def _nodes(value: Any) -> Iterator[Node]:
    """All of those in a string, or anywhere in a list or mapping."""
    if isinstance(value, Node):
        yield value
        yield from _nodes(value.operands)
    elif isinstance(value, str):
        yield from _nodes(parts(value))
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _nodes(item)


def names_in(value: Any) -> list[tuple[str, ...]]:
    """Each name that its placeholders use, split at the dots."""
    return [node.value for node in _nodes(value) if node.op == "name"]


def is_fixed(value: Any) -> bool:
    return all(node.op == "text" for node in _nodes(value))


def render(value: Any, names: Mapping[str, Any], preview: bool = False) -> Any:
    """Fill in the placeholders. One that stands alone keeps its value's type."""
    if isinstance(value, dict):
        return {text(render(key, names, preview)): render(value[key], names, preview) for key in value}
    if isinstance(value, list):
        return [render(item, names, preview) for item in value]
    if not isinstance(value, str):
        return value
    fill = _previewed if preview else expression.evaluate
    if node := alone(value):
        return fill(node, names)
    pieces = [text(fill(part, names)) for part in parts(value)]
    if sum(map(len, pieces)) > MAX_MB << 20:
        raise WaysError(f"the text would be over the limit of {MAX_MB} MB; pass a file's path instead")
    return "".join(pieces)


def _previewed(node: Node, names: Mapping[str, Any]) -> Any:
    """For a dry run's plan: a placeholder whose value is not known yet is left as written."""
    try:
        return expression.evaluate(node, names)
    except (Pending, WaysError):
        return node.written


def masked(source: str) -> tuple[str, dict[int, str]]:
    """The text with each placeholder as one letter, so that it can be split; and the table that undoes it."""
    taken = set(source)
    free = (code for code in range(0x10FFFD, 0xFFFF, -1) if chr(code) not in taken)
    codes = {found[0]: next(free) for found in re.finditer(PLACEHOLDER, source)}
    masked = re.sub(PLACEHOLDER, lambda found: chr(codes[found[0]]), source)
    return masked, {code: written for written, code in codes.items()}
