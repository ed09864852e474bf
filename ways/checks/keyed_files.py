"""The values under a key in a tool's own JSON, YAML, TOML or INI file."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ways.checks.verbs import is_like

_JSON_EXTRAS = r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[}\]])'
_SETTING = r"""(?:export\s+)?([^\s=#;]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*))"""

_Key = tuple[str, ...]


def parsed(text: str, form: str) -> Any:
    if form in ("json", "jsonc"):
        return json.loads(re.sub(_JSON_EXTRAS, lambda found: found[1] or "", text, flags=re.DOTALL))
    if form == "toml":
        import tomllib

        return tomllib.loads(text)
    if form in ("yaml", "yml"):
        from ways.base import yamltext  # slow to import

        return yamltext.documents(text)
    return _settings(text)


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


def under(node: Any, key: Sequence[str], path: _Key = ()) -> Iterator[tuple[_Key, str]]:
    if isinstance(node, list):
        for item in node:
            yield from under(item, key, path)
    elif not isinstance(node, dict):
        if not key and node is not None:
            yield path, str(node).lower() if isinstance(node, bool) else str(node)
    elif key:
        name, is_filter, wanted = key[0].partition("=")
        if not is_filter:
            for own in (own for own in node if is_like(own, name)):
                yield from under(node[own], key[1:], (*path, own))
        elif ((), wanted) in under(node.get(name), ()):
            yield from under(node, key[1:], (*path, key[0]))
