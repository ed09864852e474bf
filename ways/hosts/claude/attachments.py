"""The files that a prompt attaches with `@`."""

import os
import re
from itertools import islice
from pathlib import Path

from ways.base.file_use import FileUse

_MENTION = re.compile(r'(?<![^\s(\[])@(?:"([^"\n]{1,1000})"|(\S{1,1000}))')
_LINES = re.compile(r"#L?\d+(-L?\d+)?$")
_MOST = 50


def attached(prompt: str, cwd: Path) -> tuple[FileUse, ...]:
    if "@" not in prompt:
        return ()
    found = {}
    for mention in islice(_MENTION.finditer(prompt), _MOST):
        written = mention[1] or mention[2]
        for name in (written, _LINES.sub("", written.rstrip(".,;:!?)]'\""))):
            path = os.path.normpath(cwd / os.path.expanduser(name.replace("\0", "")))
            if os.path.isfile(path):
                found[path] = FileUse(path, writes=False)
                break
    return tuple(found.values())
