"""PyYAML behind limits on nesting and aliases."""

from typing import Any

import yaml

from ways.base.errors import WaysError

Error = yaml.YAMLError
MAX_DEPTH = 64
MAX_NODES = 200_000  # with aliases written out
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


class OneLineDumper(yaml.SafeDumper):
    """Writes each text on one line, and indents a list below its key."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        if not value.isprintable():
            style = '"'
        elif value.endswith("\\"):  # bare, it would be read as a regex's escaped space
            style = "'"
        return super().represent_scalar(tag, value, style)

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def compose(text: str) -> yaml.Node | None:
    """YAML's nodes, with their places and with every scalar as text; None if YAML rejects the text."""
    try:
        check_size(text, _LOADER)
        node: yaml.Node | None = yaml.compose(text, _LOADER)
    except (yaml.YAMLError, ValueError):
        return None
    return node


def documents(text: str) -> list[Any]:
    """Each document of a stream, with every scalar as text."""
    try:
        check_size(text, _LOADER)
        return list(yaml.load_all(text, _LOADER))
    except yaml.YAMLError as error:
        raise WaysError("not valid YAML") from error


def check_size(text: str, loader: Any) -> None:
    nodes = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, loader):
        nodes += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            sizes[event.anchor] = MAX_NODES  # an alias inside its own anchor never ends
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = nodes - before
        if len(opened) > MAX_DEPTH:
            raise WaysError(f"YAML is nested more than {MAX_DEPTH} deep; flatten it")
        if nodes > MAX_NODES:
            size = f"over {MAX_NODES:,} values once its aliases are written out"
            raise WaysError(f"YAML has {size}; shorten it")
