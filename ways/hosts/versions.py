"""A client's version, as numbers that can be compared."""

import os
import re
from typing import TypeAlias

Version: TypeAlias = tuple[int, ...]  # empty if it is unknown


def parse(said: str) -> Version:
    found = re.search(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})", said)
    return tuple(map(int, found.groups())) if found else ()


def spell(version: Version) -> str:
    return ".".join(map(str, version))


def installed(program: str) -> Version | None:
    """None if the program is not on the PATH."""
    import shutil  # a hook needs neither, and only parses

    from ways.base import process

    path = shutil.which(program)
    if not path:
        return None
    return parse(process.run([path, "--version"], cwd="/", env=os.environ, timeout=15).stdout)
