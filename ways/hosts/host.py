"""What the pipeline needs from a coding agent. Each host is a module with these names."""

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


class Host(Protocol):
    CAP: int  # the most text that one answer may hold, as `size` counts it
    PASSES_TASKS: bool  # whether we can read a new agent's task and add to it
    SANDBOX_WRITES_WAYS: bool  # whether a sandboxed command can change the scripts that we run outside it
    HAS_OWN_ENVIRONMENT: bool  # whether a hook's variables are sure to be those of the session's commands

    def parse(self, sent: dict[str, Any], environment: dict[str, str]) -> Event | None:
        """None for anything that we do not answer."""

    def encode(self, event: Event | None, reply: Reply) -> bytes:
        """No answer ever grants a permission."""

    def for_script(self, event: Event, file: FileUse | None) -> dict[str, Any]:
        """The payload for a script that looks at this file of the call."""

    def size(self, text: str) -> int: ...

    def clip(self, text: str, room: int) -> str: ...

    def typed_part(self, prompt: str) -> str:
        """What a person wrote of a prompt; empty for a message from a machine."""

    def attached(self, prompt: str, cwd: Path) -> tuple[FileUse, ...]:
        """The files that the host reads for a prompt."""

    def has_loaded(self, event: Event) -> HasLoaded:
        """One test for all the texts of an event. It never waits."""

    def last_reply(self, transcript: Path) -> str:
        """The text with which the agent ended its last turn; empty if there is none."""

    def preamble(self, event: Event) -> str:
        """The shell text that the host runs before each command."""

    def launch_options(self, event: Event) -> dict[str, str]:
        """What is worth remembering of how the host was started. It comes back as `options`."""

    def window(self, event: Event, model: str, maximum: int, options: dict[str, str]) -> int:
        """The size of context at which the host compacts; 0 if unknown."""

    def origin(self, event: Event, options: dict[str, str]) -> Origin | None:
        """None for an agent that a person started, and until the host has recorded it."""

    def forked_from(self, event: Event) -> str:
        """The session that this one is a fork of, or ""."""

    def transcript_of(self, session: str, agent: str, project: Project, main: str) -> Path | None:
        """`main` is the main agent's transcript, if a hook has seen it."""

    def usage(self, transcript: Path | None) -> Usage | None:
        """At the newest response or compaction."""

    def changes(self, transcript: Path, start: int, rewinds_only: bool) -> tuple[list[Change], int]:
        """What the whole rows from offset `start` on say, and the offset after them."""

    def wait_for_transcript(self, event: Event, sent_at: float) -> bool:
        """Wait briefly if a new session's transcript may be about to appear. Returns whether it is there."""

    def same_response(self, event: Event, earlier_call: str) -> bool | None:
        """Whether the model asked for both calls at once; None if the transcript cannot say."""

    def rewound_to(self, event: Event) -> float | None:
        """If this prompt is known to follow a rewind: the time from which everything was undone."""

    def enabled_plugins(self, project: Project) -> list[str]: ...
