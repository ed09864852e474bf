"""The files of an `apply_patch` call."""

import os
from dataclasses import dataclass, field

from ways.base.file_use import FileUse

ADD, UPDATE, DELETE, MOVE = "*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"


@dataclass
class Patch:
    written: dict[str, list[str]] = field(default_factory=dict)  # the new lines of each file
    headers: set[str] = field(default_factory=set)

    @property
    def files(self) -> tuple[FileUse, ...]:
        return tuple(FileUse(path, True, "\n".join(lines)) for path, lines in self.written.items())


def read(text: str, cwd: str) -> Patch:
    """A file that is moved counts under both of its names."""
    patch = Patch()
    new_lines: list[str] = []
    in_update = False
    for line in text.replace("\r\n", "\n").split("\n"):
        if line.startswith("+"):
            new_lines.append(line[1:])
            continue
        if not in_update:  # there, a leading space marks a line that stays as it is
            line = line.lstrip()
        if not line.startswith((ADD, UPDATE, DELETE, MOVE)):
            continue
        header, colon, name = line.partition(":")
        path = os.path.normpath(os.path.join(cwd, name.strip().replace("\0", "")))
        new_lines = patch.written.setdefault(path, [])
        patch.headers.add(header + colon)
        in_update = line.startswith((UPDATE, MOVE))
    return patch
