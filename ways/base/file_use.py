"""A file that a tool call reads or writes."""

from dataclasses import dataclass

from ways.base.paths import true_name


@dataclass(frozen=True)
class FileUse:
    path: str  # absolute
    writes: bool
    content: str = ""  # the text being written, where that is known

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", true_name(self.path))
