"""A simple command: as it is written, and as it would run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ways.base.file_use import FileUse
from ways.shell import launchers, options, programs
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
            words = past_assignments(launchers.wrapped(words))
        return stages

    def past_wrappers(self, state: State) -> tuple[Words, State]:
        """The words of the last program, and what it starts with."""
        words = self.stages[-1]
        for outer, inner in pairwise(self.stages):
            own = outer[: -len(inner)]
            state = launchers.state_inside(own, state)
            words = launchers.with_added_words(own, words)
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


@dataclass(frozen=True, eq=False)
class SimpleCommand:
    """None stands for what the text does not settle."""

    written: Command
    expanded: Command  # `written` with what is known filled in, wrappers included
    partial_words: tuple[str, ...]  # `words`, but with what is known of one such as `s3://$BUCKET`
    folder: str | None  # where it runs, after `cd` and after its own `-C` or the like
    variables: Mapping[str, str | None] = field(default_factory=dict)  # set for it; unset is ""
    hides_variables: bool = False  # something such as `source` may have set any of the others
    stdin: str | None = ""
    files: tuple[FileUse, ...] = ()
    globs: frozenset[str] = frozenset()  # those of its words that the shell would match with files
    emptied: tuple[str, ...] = ()  # the files that its redirects start afresh
    is_remote: bool = False  # it runs on another machine or in a container
    started_by: "SimpleCommand | None" = None  # a shell, `ssh`, `docker exec` or their like
    piped_from: "SimpleCommand | None" = None
    is_captured: bool = False  # it stands in a substitution
    missing: frozenset[str] = frozenset()  # it runs only if there is no such file, as after `[ -f a ] ||`
    after_success_of: frozenset[int] = frozenset()  # it runs only if the commands at these places succeed

    @cached_property
    def words(self) -> tuple[str | None, ...]:
        """From the program on: without assignments, wrappers and quotes."""
        return tuple(map(known, self.partial_words))

    @cached_property
    def program(self) -> str:
        """Without its folder; empty if it is unknown."""
        return (self.words[0] or "").rpartition("/")[2] if self.words else ""

    def arguments(self, valued: str = "", clusters: bool = True) -> options.Parsed:
        return options.parse(self.words[1:], valued.split(), clusters=clusters)


def described(
    written: Command,
    expanded: Command,
    words: Words,
    state: State,
    files: Iterable[FileUse] = (),
    emptied: tuple[str, ...] = (),
) -> SimpleCommand:
    path = words[0].value[: words[0].value.rfind("/") + 1] + program(words)
    return SimpleCommand(
        written=written,
        expanded=expanded,
        partial_words=(path, *(word.value for word in words[1:])),
        folder=known(programs.own_folder(words, state)),
        variables={name: known(value) for name, value in state.environment().items()},
        hides_variables=state.hides_variables,
        stdin=known(state.stdin),
        files=tuple(dict.fromkeys(files)),
        globs=frozenset(word.value for word in words if word.is_glob),
        emptied=emptied,
        is_remote=state.is_remote,
        started_by=state.started_by,
        piped_from=state.piped_from,
        is_captured=state.is_captured,
        missing=state.missing,
        after_success_of=state.succeeded,
    )
