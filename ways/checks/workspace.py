"""The folders in which a tool runs when a package manager picks them."""

import json
import os
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile
from pathlib import Path

from ways.base import files
from ways.checks.call import Call
from ways.checks.repository import Repository, top_of
from ways.shell.options import option_values
from ways.shell.word import UNKNOWN, program

_SELECTING = {"pnpm": "-F --filter", "bun": "-F --filter", "npm": "-w --workspace", "npx": "-w --workspace"}


def folders(call: Call, tool: str) -> list[str]:
    """Where the tool runs. A package manager may pick its folders, as in `pnpm --filter db prisma`."""
    selectors = []
    for words in call.command.expanded.stages:
        own = tuple(takewhile(lambda word: word.value != tool, words))
        selectors += option_values(own[1:], _SELECTING.get(program(words), ""))
        if program(words) == "yarn":
            selectors += [name.value for word, name in pairwise(own) if word.value == "workspace"]
    if not selectors:
        return [call.command.folder or UNKNOWN]
    start = call.command.folder or str(call.event.cwd)
    top = None if call.command.is_remote else top_of(start)
    patterns = ("--cached", "--others", "--exclude-standard", ":(glob)**/package.json", ":!*node_modules/*")
    packages = map(os.path.dirname, Repository(call, top).paths("ls-files", *patterns) if top else ())
    return [package for package in packages if _is_picked(package, selectors, start)] or [UNKNOWN]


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
