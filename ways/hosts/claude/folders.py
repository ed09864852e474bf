"""Where our plugin is: in the folder that `ways install` writes, or where a marketplace has put it."""

import sys
from pathlib import Path

from ways.base import files, places

ROOT_FILE = Path(sys.prefix, "plugin-root")


def plugin() -> Path:
    return places.claude() / "skills" / "ways"


def data_of(key: str) -> Path:
    """The folder that the client gives the plugin NAME@MARKETPLACE."""
    return places.claude() / "plugins" / "data" / key.replace("@", "-")


def plugin_root() -> Path | None:
    """None unless the marketplace's plugin built this copy of ways."""
    root = files.text_or_empty(ROOT_FILE)
    return Path(root) if root else None
