"""Whether this copy of ways is one that the marketplace's plugin built."""

import sys
from pathlib import Path

from ways.base import files
from ways.base.errors import WaysError

_ROOT_FILE = Path(sys.prefix, "plugin-root")


def plugin_root() -> Path | None:
    try:
        return Path(files.read_text(_ROOT_FILE))
    except (OSError, WaysError):
        return None


def mark(root: str) -> None:
    files.write(_ROOT_FILE, root)
