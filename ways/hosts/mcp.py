"""What an MCP call's arguments say. No standard names them, so this goes by the usual words."""

import os
import re
from pathlib import Path
from typing import Any

from ways.base.file_use import FileUse

_PATH = re.compile(r"(?:.*path|file|file_?name|source|destination)s?|pathInProject", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]+")
_WRITING = re.compile(
    "write|edit|create|update|replace|insert|append|patch|apply|save|put|push|delete|(re)?move|rename"
)
MOST_FILES = 200


def texts(arguments: dict[str, Any]) -> list[tuple[str, str]]:
    """Each string at any depth, with the key that it stands under."""
    found = []
    queue: list[tuple[str, Any]] = list(arguments.items())
    for key, value in queue:
        if isinstance(value, str):
            found.append((key, value))
        elif isinstance(value, dict):
            queue += value.items()
        elif isinstance(value, list):
            queue += [(key, item) for item in value]
    return found


def files(tool: str, arguments: dict[str, Any], cwd: Path) -> tuple[FileUse, ...]:
    found = texts(arguments)
    paths = [text for key, text in found if _PATH.fullmatch(key) and re.fullmatch(r"[^\0\n]{1,1024}", text)]
    writes = any(_WRITING.fullmatch(word.lower()) for word in _WORD.findall(tool.rpartition("__")[2]))
    new = [text for key, text in found if writes and not _PATH.fullmatch(key) and not key.startswith("old")]
    content = "\n".join(new)
    return tuple(FileUse(os.path.normpath(cwd / path), writes, content) for path in paths[: MOST_FILES + 1])


def has_unlisted_writes(listed: tuple[FileUse, ...]) -> bool:
    """`files` lists one more than the limit, to show that it may have left some out."""
    return sum(file.writes for file in listed) > MOST_FILES
