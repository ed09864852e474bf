"""The values under a key in a tool's own JSON, YAML, TOML, INI or plain file."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ways.base.errors import WaysError
from ways.checks.verbs import is_like

_JSON_EXTRAS = r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[}\]])'
_SETTING = r"""(?:export\s+)?([^\s=#;]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*))"""


def values(text: str, form: str, key: Sequence[str]) -> list[str]:
    """Raises ValueError if the text is not of that form. With no key, the value is the first line."""
    if not key:
        return text.strip().split("\n")[:1]
    try:
        return list(_under(_tree(text, form), key))
    except (WaysError, RecursionError) as error:
        raise ValueError(form) from error


def _tree(text: str, form: str) -> Any:
    if form in ("json", "jsonc"):
        return json.loads(re.sub(_JSON_EXTRAS, lambda found: found[1] or "", text, flags=re.DOTALL))
    if form == "toml":
        import tomllib

        return tomllib.loads(text)
    return _yaml(text) if form in ("yaml", "yml") else _settings(text)


def _yaml(text: str) -> Any:
    from ways.base import yamltext  # slow to import

    return yamltext.documents(text)


def _settings(text: str) -> dict[str, Any]:
    """INI and .env files. Tools differ on which of a repeated key counts, so all are kept."""
    top: dict[str, Any] = {}
    section = top
    for line in map(str.strip, text.split("\n")):
        if line.startswith("["):
            section = {}
            top.setdefault(line[1:].partition("]")[0].strip(), []).append(section)
        elif found := re.match(_SETTING, line):
            section.setdefault(found[1], []).append(found[2] or found[3] or found[4] or "")
    return top


def _under(node: Any, key: Sequence[str]) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from _under(item, key)
    elif not isinstance(node, dict):
        if not key and node is not None:
            yield str(node).lower() if isinstance(node, bool) else str(node)
    elif key:
        name, is_filter, wanted = key[0].partition("=")
        if not is_filter:
            yield from _under([value for own, value in node.items() if is_like(own, name)], key[1:])
        elif wanted in _under(node.get(name), ()):
            yield from _under(node, key[1:])
