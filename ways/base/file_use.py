"""A file that a tool call reads or writes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FileUse:
    path: str  # absolute
    writes: bool
    content: str = ""  # the text being written, where that is known
