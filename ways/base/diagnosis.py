"""One line of `ways doctor`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Diagnosis:
    level: Literal["ok", "note", "fault"]
    topic: str
    message: str
    fix: str = ""
