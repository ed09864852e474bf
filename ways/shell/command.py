"""A simple command: as it is written, and as it would run."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ways.base.file_use import FileUse
from ways.shell import options, programs, wrappers
from ways.shell.state import State
from ways.shell.word import Words, known, past_assignments, program

MAX_NESTING = 16  # of substitutions, `bash -c` strings and wrappers inside one another


@dataclass(frozen=True)
class Command:
    words: Words  # assignments and wrappers included
    redirects: Words = ()

    @cached_property
    def stages(self) -> list[Words]:
        """The words from each program on: `sudo timeout 5 gh pr`, `timeout 5 gh pr`, `gh pr`."""
        stages: list[Words] = []
        words = past_assignments(self.words)
        while words and len(stages) < MAX_NESTING:
            stages.append(words)
            words = past_assignments(wrappers.wrapped(words))
        return stages

    def past_wrappers(self, state: State) -> tuple[Words, State]:
        """The words of the last program, and what it starts with."""
        words = self.stages[-1]
        for outer, inner in pairwise(self.stages):
            own = outer[: -len(inner)]
            state = wrappers.state_inside(own, state)
            words = wrappers.with_added_words(own, words)
        return words, state

    def with_text_marked(self) -> "Command":
        if not self.stages:
            return self
        last = self.stages[-1]
        marked = programs.with_text_marked(last)
        return self if marked == last else Command(self.words[: -len(last)] + marked, self.redirects)


@dataclass(frozen=True)
class Line:
    """Commands and the operators between them."""

    parts: list[Command | str]

    @property
    def commands(self) -> list[Command]:
        return [part for part in self.parts if isinstance(part, Command)]


class SimpleCommand:
    """None stands for what the text does not settle."""

    def __init__(
        self, written: Command, expanded: Command, words: Words, state: State, files: Iterable[FileUse] = ()
    ) -> None:
        """`words` are from the program on: without assignments and wrappers."""
        path = words[0].value[: words[0].value.rfind("/") + 1] + program(words)
        self.written = written
        self.expanded = expanded  # `written` with what is known filled in, wrappers included
        self.partial_words = (path, *(word.value for word in words[1:]))  # with what is known of `s3://$A`
        self.words = tuple(map(known, self.partial_words))
        self.program = (known(path) or "").rpartition("/")[2]  # empty if it is unknown
        self.globs = frozenset(word.value for word in words if word.is_glob)  # words that would match files
        self.folder = known(programs.own_folder(words, state))  # after `cd`, and its own `-C` or the like
        # Those that are set for it; unset is "". If it hides variables, any of the others may be set too.
        self.variables = {name: known(value) for name, value in state.environment().items()}
        self.hides_variables = state.hides_variables
        self.stdin = known(state.stdin)
        self.files = tuple(dict.fromkeys(files))
        self.emptied: tuple[str, ...] = ()  # the files that its redirects start afresh
        self.is_remote = state.is_remote  # it runs on another machine or in a container
        self.started_by = state.started_by  # a shell, `ssh`, `docker exec` or their like
        self.piped_from = state.piped_from
        self.is_captured = state.is_captured  # it stands in a substitution
        self.missing = state.missing  # it runs only if there is no such file, as after `[ -f a ] ||`
        self.after_success_of = state.succeeded  # it runs only if the commands at these places succeed

    def arguments(self, valued: str = "", clusters: bool = True) -> options.Parsed:
        return options.parse(self.words[1:], valued.split(), clusters=clusters)
