"""What a call of a shell would do, as far as its text settles that. None stands for unknown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ways.base.file_use import FileUse
from ways.base.shell.reader import Command, Line, parse

Dialect: TypeAlias = Literal["bash", "powershell"]


@dataclass(frozen=True, eq=False)
class SimpleCommand:
    written: Command
    words: tuple[str | None, ...]  # from the program on: without assignments, wrappers and quotes
    folder: str | None  # where it runs, after `cd` and after its own `-C` or the like
    variables: Mapping[str, str | None] = field(default_factory=dict)  # set for it; unset is ""
    hides_variables: bool = False  # something such as `source` may have set any of the others
    stdin: str | None = ""
    files: tuple[FileUse, ...] = ()


@dataclass(frozen=True)
class Action:
    lines: list[Line]
    commands: tuple[SimpleCommand, ...]  # in the order in which they would start


def action_of(source: str, cwd: str, preamble: str = "", dialect: Dialect = "bash") -> Action:
    """`preamble` is shell text that the host runs before each call; only its variables count."""
    lines = parse(source)
    commands = [
        SimpleCommand(command, tuple(word.value for word in command.stages[-1]), cwd)
        for line in lines
        for command in line.commands
        if command.stages
    ]
    return Action(lines, tuple(commands))
