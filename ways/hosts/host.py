"""What we need from a coding agent, in parts. A default stands for something that a host may lack."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from ways.base.file_use import FileUse
from ways.base.project import Project
from ways.hosts.event import Event, Reply


class Usage(NamedTuple):
    """The context in use at a response."""

    tokens: int
    model: str = ""
    turn: str = ""  # tells one response from another
    output: int = 0


class Origin(NamedTuple):
    """Who gave an agent its task."""

    session: str
    call: str = ""  # the id of the tool call; a teammate's is not recorded
    teammate: str = ""  # its name, if it is one


class Change(NamedTuple):
    """Something that has happened to an agent's context."""

    # end: a turn is over, and whatever was sent during it has been written
    kind: Literal["way", "prompt", "result", "response", "interruption", "blocked", "continuation", "end"]
    name: str = ""  # a way's title, a prompt's id or a call's id
    place: int = 0  # in the transcript: where a way stands, or what a new turn continues from


class HasLoaded(Protocol):
    def __call__(self, path: Path, text: str, before_call: bool) -> bool:
        """Whether the host itself gives the agent this text of the file at this real path. False if in doubt.

        Text that comes with the event's prompt or result counts, unless it is wanted `before_call`.
        """


class Wire(NamedTuple):
    """A hook's input and output."""

    parse: Callable[[dict[str, Any], dict[str, str], "Host"], Event | None]
    encode: Callable[[Event | None, Reply], bytes]  # no answer ever grants a permission
    typed_part: Callable[[str], str]  # what a person wrote of a prompt; empty for a message from a machine
    # The files that the host reads for a prompt that is typed in a folder.
    attached: Callable[[str, Path], tuple[FileUse, ...]] = lambda prompt, cwd: ()
    # The payload for a script that looks at one file of the call.
    for_script: Callable[[Event, FileUse | None], dict[str, Any]] = lambda event, file: event.payload


class Transcript(NamedTuple):
    """What the host has recorded of a running session."""

    # From a session, an agent, its project, and the main agent's transcript if a hook has seen it.
    find: Callable[[str, str, Project, str], Path | None]
    usage: Callable[[Path | None], Usage | None]  # at the newest response or compaction
    last_reply: Callable[[Path], str]  # the text with which the agent ended its last turn
    # What the whole rows from an offset on say (or only of rewinds), and the offset after them.
    changes: Callable[[Path, int, bool], tuple[list[Change], int]]
    has_loaded: Callable[[Event], HasLoaded]  # one test for all the texts of an event; it never waits
    # Whether the model asked for this call and an earlier one at once; None if the transcript cannot say.
    same_response: Callable[[Event, str], bool | None]
    forked_from: Callable[[Event], str]  # the session that this one is a fork of, or ""
    # Waits briefly for the first rows of a prompt that was sent at this time. True if they are there.
    wait: Callable[[Event, float], bool] = lambda event, sent_at: True
    # If this prompt is known to follow a rewind: the time from which everything was undone.
    rewound_to: Callable[[Event], float | None] = lambda event: None


class Launch(NamedTuple):
    """How an agent was started, which no payload says."""

    # The size at which the host compacts, from the model, its maximum and the options; 0 if unknown.
    window: Callable[[Event, str, int, dict[str, str]], int]
    is_attended: Callable[[Event], bool]  # a question about this call would reach a person
    options: Callable[[Event], dict[str, str]] = lambda event: {}  # those that are worth remembering
    # None for an agent that a person started, and until the host has recorded it.
    origin: Callable[[Event, dict[str, str]], Origin | None] = lambda event, options: None
    preamble: Callable[[Event], str] = lambda event: ""  # the shell text that runs before each command
    enabled_plugins: Callable[[Project], list[str]] = lambda project: []


class Host:
    name: str  # as `--host` takes it
    title: str
    option: str  # what follows `ways install` to choose it
    wire: Wire
    transcript: Transcript
    launch: Launch
    has_dialog: bool  # an answer can make it ask the person about a call
    passes_tasks: bool  # we can read a new agent's task and add to it
    sandbox_writes_ways: bool  # a sandboxed command can change the scripts that we run outside it
    has_own_environment: bool  # a hook's variables are sure to be those of the session's commands

    def parse(self, sent: dict[str, Any], environment: dict[str, str]) -> Event | None:
        """None for anything that we do not answer."""
        return self.wire.parse(sent, environment, self)
