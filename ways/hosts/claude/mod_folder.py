"""The mod's folder. It is a plugin of its own, since only another plugin can take our command hooks over."""

import os
from pathlib import Path

from ways.base import files, places
from ways.hosts.claude import plugin

OLDEST_CLIENT = (2, 1, 340)  # the first that it is known to work on
KEY = "ways-fast@skills-dir"
_SOURCE = Path(__file__).with_name("mod")
_FILES = (
    "types/index.d.ts",
    "hooks/relay.ts",
    "hooks/register.tsx",
    "hooks/hooks.json",
    ".claude-plugin/plugin.json",
)


def folder() -> Path:
    return places.plugin().with_name("ways-fast")


def install() -> None:
    """Writing a file makes open sessions reload the mod, so one that is up to date is left alone."""
    plugin.claim(folder())
    for name in _FILES:
        if not _is_current(name):
            files.write(folder() / name, (_SOURCE / name).read_bytes())


def is_current() -> bool:
    return all(map(_is_current, _FILES))


def _is_current(name: str) -> bool:
    return os.path.isfile(folder() / name) and (folder() / name).read_bytes() == (_SOURCE / name).read_bytes()
