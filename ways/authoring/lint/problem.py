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
class LintProblem(Problem):
    is_error: bool = True  # the way cannot do what it says; otherwise it works, but perhaps not as meant
    repair: Edit | None = None


def error(path: Path, line: int, message: str, repair: Edit | None = None) -> LintProblem:
    return LintProblem(path, line, message, repair=repair)


def warning(path: Path, line: int, message: str, repair: Edit | None = None) -> LintProblem:
    return LintProblem(path, line, message, is_error=False, repair=repair)


def as_error(problem: Problem) -> LintProblem:
    """What the hook itself skips and reports."""
    return error(problem.path, problem.line, problem.message)
