"""What lint has to say about one line."""

from dataclasses import dataclass
from pathlib import Path

from ways.base.problem import Problem


@dataclass(frozen=True)
class Edit:
    """A safe repair: the last `old` on a line becomes `new`. With no `old`, `new` is a line put before it."""

    line: int
    old: str
    new: str


@dataclass(frozen=True)
class Finding:
    path: Path
    line: int
    message: str
    is_error: bool  # the way cannot do what it says; otherwise it works, but perhaps not as meant
    repair: Edit | None = None


def error(path: Path, line: int, message: str, repair: Edit | None = None) -> Finding:
    return Finding(path, line, message, True, repair)


def warning(path: Path, line: int, message: str, repair: Edit | None = None) -> Finding:
    return Finding(path, line, message, False, repair)


def from_problem(problem: Problem) -> Finding:
    """What the hook itself skips and reports."""
    return error(problem.path, problem.line, problem.message)
