"""The mod's folder. It is a plugin of its own, since only another plugin can take our command hooks over."""

import os
import shutil
from pathlib import Path

from ways.base import files
from ways.hosts.claude import folders
from ways.hosts.claude.setup import plugin

OLDEST_CLIENT = (2, 1, 340)  # the first that it is known to work on
KEY = "ways-fast@skills-dir"
_SOURCE = Path(__file__).parent.with_name("mod")


def folder() -> Path:
    return folders.plugin().with_name("ways-fast")


def install() -> None:
    """Writing a file makes open sessions reload the mod, so one that is up to date is left alone."""
    plugin.claim(folder())
    for name in _names():
        if not _is_current(name):
            files.write(folder() / name, (_SOURCE / name).read_bytes())
    shutil.rmtree(_faults_folder(), ignore_errors=True)


def remove_data() -> None:
    shutil.rmtree(folders.data_of(KEY), ignore_errors=True)


def faults() -> dict[str, str]:
    """What has failed the mod, for each version of the client that it now stays out of."""
    return {path.name: files.read_text(path) for path in _faults_folder().glob("*")}


def is_current() -> bool:
    return all(map(_is_current, _names()))


def _faults_folder() -> Path:
    """The mod writes there, in the data folder that the client gives it."""
    return folders.data_of(KEY) / "faults"


def _names() -> list[str]:
    """A file comes after those that it names, since the client may load the mod between two writes."""
    modules = [f"hooks/{path.name}" for path in _SOURCE.glob("hooks/*.ts*") if path.stem != "register"]
    return [
        "types/index.d.ts",
        *modules,
        "hooks/register.tsx",
        "hooks/hooks.json",
        ".claude-plugin/plugin.json",
    ]


def _is_current(name: str) -> bool:
    return os.path.isfile(folder() / name) and (folder() / name).read_bytes() == (_SOURCE / name).read_bytes()
