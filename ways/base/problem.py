"""What is wrong at one line of a person's file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from ways.base import places

Edit: TypeAlias = tuple[int, str, str]  # a line, a text on it, and what that becomes


@dataclass(frozen=True)
class Problem:
    path: Path
    line: int
    message: str
    key: str = ""  # the one that was dropped
    is_error: bool = True  # otherwise the file works, but perhaps not as meant
    repair: Edit | None = None  # a safe one

    def __str__(self) -> str:
        return f"{places.pretty(self.path)}:{self.line}: {self.message}"


def warning(path: Path, line: int, message: str, repair: Edit | None = None) -> Problem:
    return Problem(path, line, message, is_error=False, repair=repair)
