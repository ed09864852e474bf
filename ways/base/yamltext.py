"""PyYAML behind limits on nesting and aliases."""

from typing import Any

import yaml

from ways.base.errors import WaysError

Error = yaml.YAMLError
MAX_DEPTH = 64
MAX_NODES = 200_000  # with aliases written out


def load(text: str, typed: bool = True) -> Any:
    """Parse YAML; every scalar stays text unless `typed`. Raises Error or WaysError."""
    name = "SafeLoader" if typed else "BaseLoader"
    loader = getattr(yaml, f"C{name}" if yaml.__with_libyaml__ else name)
    check_size(text, loader)
    return yaml.load(text, loader)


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
            raise WaysError(
                f"YAML has over {MAX_NODES:,} values once its aliases are written out; shorten it"
            )
