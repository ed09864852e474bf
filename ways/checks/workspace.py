"""The folders in which a tool runs when a package manager picks them, as `pnpm --filter db prisma` does."""

import json
import os
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile
from pathlib import Path

from ways.base import files
from ways.checks.call import Call
from ways.checks.repository import top_of
from ways.shell.options import option_values
from ways.shell.word import UNKNOWN, program

_SELECTING = {"pnpm": "-F --filter", "bun": "-F --filter", "npm": "-w --workspace", "npx": "-w --workspace"}


def folders(call: Call, tool: str) -> list[str]:
    """`tool` is the word that names it. With no package picked, it runs in the command's own folder."""
    selectors = _selectors(call, tool)
    if not selectors:
        return [call.command.folder or UNKNOWN]
    start = call.command.folder or str(call.event.cwd)
    top = None if call.command.is_remote else top_of(start)
    patterns = ("--cached", "--others", "--exclude-standard", ":(glob)**/package.json", ":!*node_modules/*")
    listed = call.git(top, "ls-files", "-z", *patterns) if top else None
    packages = [os.path.dirname(f"{top}/{name}") for name in (listed or "").split("\0") if name]
    return [package for package in packages if _is_picked(package, selectors, start)] or [UNKNOWN]


def _selectors(call: Call, tool: str) -> list[str]:
    found = []
    for words in call.command.expanded.stages:
        own = tuple(takewhile(lambda word: word.value != tool, words))
        found += option_values(own[1:], _SELECTING.get(program(words), ""))
        if program(words) == "yarn":
            found += [name.value for word, name in pairwise(own) if word.value == "workspace"]
    return found


def _is_picked(package: str, selectors: list[str], start: str) -> bool:
    """By its path, or by its name with or without the scope."""
    name = ""
    with suppress(ValueError, TypeError, KeyError):
        name = str(json.loads(files.text_or_empty(Path(package, "package.json")))["name"])
    return any(
        fnmatchcase(name, selector)
        or fnmatchcase(name.rpartition("/")[2], selector)
        or fnmatchcase(os.path.relpath(package, start), os.path.normpath(selector))
        for selector in (one.strip("{}").removesuffix("...").removeprefix("...") for one in selectors)
    )
