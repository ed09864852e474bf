"""What is wrong at one line of a person's file."""

from dataclasses import dataclass
from pathlib import Path

from ways.base import places


@dataclass(frozen=True)
class Problem:
    path: Path
    line: int
    message: str
    key: str = ""  # the one that was dropped

    def __str__(self) -> str:
        return f"{places.pretty(self.path)}:{self.line}: {self.message}"
