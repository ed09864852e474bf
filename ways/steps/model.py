"""What every file shape is read into. Strings in it may still hold placeholders."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.problem import Problem
from ways.base.scope import Scope
from ways.steps import values

NAME = r"\w[\w.-]{0,63}"

Origin: TypeAlias = Literal["shell", "prompt", "way"]  # where a call comes from
OnFailure: TypeAlias = Literal["fail", "skip", "continue"]
StepKind: TypeAlias = Literal[
    "action", "agent", "use", "branch", "parallel", "sequence", "loop", "try", "emit", "end", "condition"
]


class Fault(WaysError):
    """An error whose file and line are known."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


class Invalid(WaysError):
    """A fault in a definition, raised where its file is not known."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class Caller(NamedTuple):
    session: str = ""
    agent_type: str = ""
    scope: Scope | None = "agent"


class Parameter(NamedTuple):
    name: str
    type: str
    required: bool
    default: Any
    description: str
    example: Any
    enum: list[Any] | None
    min: float | None
    max: float | None
    rest: bool

    def convert(self, given: Any) -> Any:
        try:
            value = values.CONVERTERS[self.type](given)
            if self.enum is not None and value not in self.enum:
                options = ", ".join(map(values.text, self.enum))
                raise WaysError(f"{values.shown(value)} is not one of {options}")
            if self.min is not None and value < self.min:
                raise WaysError(f"{values.text(value)} is below the minimum of {values.text(self.min)}")
            if self.max is not None and value > self.max:
                raise WaysError(f"{values.text(value)} is above the maximum of {values.text(self.max)}")
        except WaysError as error:
            raise WaysError(f"parameter {self.name}: {error}") from None
        return value


class Step(NamedTuple):
    kind: StepKind
    line: int
    target: str  # the action as `backend.name`, or the macro that is used
    args: dict[str, Any]
    blocks: dict[str, tuple["Step", ...]]
    id: str = ""
    timeout: float | None = None
    waits: tuple[float, ...] = ()  # seconds before each retry
    on_failure: OnFailure = "fail"

    @property
    def backend(self) -> str:
        return self.target.partition(".")[0]

    @property
    def is_logged(self) -> bool:
        """Whether it does something itself, rather than only hold other steps."""
        return self.kind in ("action", "agent", "emit", "end") or self.target.startswith("recovery.")

    @property
    def label(self) -> str:
        return self.id or self.target or self.kind


class Macro(NamedTuple):
    name: str
    path: Path
    line: int = 1
    description: str = ""
    version: str = ""
    tags: tuple[str, ...] = ()
    isolated: bool = True
    env: tuple[str, ...] = ()
    variables: Mapping[str, Any] = {}  # those of its app file that it uses
    parameters: tuple[Parameter, ...] = ()
    preconditions: tuple[Step, ...] = ()
    steps: tuple[Step, ...] = ()
    postconditions: tuple[Step, ...] = ()
    outputs: Mapping[str, Any] = {}
    hints: Mapping[str, Any] = {}
    problem: Problem | None = None  # why it could not be read
    layer: Layer | None = None  # None for a file that was named by its path

    @property
    def source(self) -> str:
        return self.layer.name if self.layer else "file"

    @property
    def is_ignored(self) -> bool:
        """An untrusted project's macro shadows no other."""
        return self.layer is not None and self.layer.confined_to is not None

    @property
    def dangerous(self) -> bool:
        return self.hints.get("danger_level") == "dangerous"

    @property
    def usage(self) -> str:
        """Its name and positional arguments."""
        words = [self.name]
        for parameter in self.parameters:
            word = parameter.name.upper()
            if parameter.rest:
                word += "..."
            words.append(word if parameter.required else f"[{word}]")
        return " ".join(words)

    def arguments(self, words: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
        """All by name: positional words go, in order, to the parameters that were not named."""
        given, left = dict(named), list(map(values.text, words))
        for name in named:
            values.require_known("parameter", name, [each.name for each in self.parameters], of=self.name)
        for each in self.parameters:
            if not left or each.name in named:
                continue
            if each.rest:
                given[each.name] = left if each.type == "array" else " ".join(left)
                left = []
            else:
                given[each.name] = left.pop(0)
        if left:
            extra = values.shown(left[0])
            raise WaysError(f"{self.name} has no parameter left for {extra}; usage: {self.usage}")
        if missing := [each.name for each in self.parameters if each.required and each.name not in given]:
            raise WaysError(f"{self.name} needs a value for {', '.join(missing)}; usage: {self.usage}")
        return given

    def require_readable(self) -> None:
        if self.problem:
            raise Fault(self.problem)

    def at(self, line: int, message: object) -> Problem:
        return Problem(self.path, line or self.line, str(message))

    def broken(self, error: WaysError) -> "Macro":
        return self._replace(problem=self.at(error.line if isinstance(error, Invalid) else 0, error))

    @contextmanager
    def blamed(self, line: int) -> Iterator[None]:
        """An error inside becomes a fault at this line."""
        try:
            yield
        except WaysError as error:
            raise Fault(self.at(line, error)) from None


class Program(NamedTuple):
    """A macro with all that it uses."""

    main: Macro
    used: dict[tuple[Path, str], Macro]  # by the file that says `use`, and the name

    @property
    def macros(self) -> list[Macro]:
        return list({(each.path, each.name): each for each in (self.main, *self.used.values())}.values())

    def steps(self) -> Iterator[tuple[Macro, Step]]:
        return ((macro, step) for macro in self.macros for step in walk(macro.steps))


def walk(steps: tuple[Step, ...]) -> Iterator[Step]:
    for step in steps:
        yield step
        for block in step.blocks.values():
            yield from walk(block)
