"""What goes into the pipeline and what comes out, in our own words and not a host's."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from ways.base.file_use import FileUse
from ways.base.project import Project
from ways.base.scope import Scope
from ways.hosts import mcp

if TYPE_CHECKING:
    from ways.hosts.host import Host
    from ways.shell.action import Action, Dialect

# pre, post and failure are a tool call's: before it, after it, and after it has failed.
# batch-end follows the calls of one response, and stop the agent's last word.
# edited is no host's: the journal has seen files change that no call named.
Kind: TypeAlias = Literal[
    "start", "agent-start", "prompt", "pre", "post", "failure", "edited", "batch-end", "stop"
]


@dataclass(frozen=True)
class Task:
    """What a new agent is asked to do."""

    text: str
    scope: Scope = "subagent"
    teammate: str = ""  # its name, if it is one
    is_fork: bool = False


@dataclass(frozen=True)
class Agent:
    """Whom an event is for."""

    session: str = "none"  # safe as a file name
    id: str = ""  # empty for the main agent
    type: str = ""
    is_fork: bool = False  # it began with a copy of another's context
    copies_rows: bool = False  # and its transcript repeats that copy
    transcript: Path | None = None  # its own
    started_in: Path | None = None  # which may be below the project's root


@dataclass(frozen=True)
class Context:
    """What an event says of that agent's context."""

    source: str = ""  # why a session starts, for the log
    fresh: bool = False  # it has just been emptied
    compacted: bool = False  # and that by a compaction
    model: str = ""
    model_window: int = 0  # the model's maximum in tokens; 0 if this event does not say
    stated_window: int = 0  # what the user says that the window is


@dataclass(frozen=True)
class Call:
    """A tool call. Every field is empty for an event that has none."""

    tool: str = ""
    aliases: tuple[str, ...] = ()  # the names of Claude Code's tools that do the same
    id: str = ""
    only_looks: bool = False  # the tool cannot change anything
    command: str = ""
    dialect: "Dialect" = "bash"
    search: tuple[str, ...] = ()  # if it prints matching lines: the same as a command, with the path last
    url: str = ""
    plan: str = ""  # one that the agent is writing
    task: Task | None = None
    arguments: dict[str, Any] = field(default_factory=dict)  # of a tool that we know nothing else about
    output: str = ""
    has_succeeded: bool = False  # its command has run to the end, with the status 0

    @property
    def tool_names(self) -> tuple[str, ...]:
        return self.tool, *self.aliases


@dataclass(frozen=True)
class Event:
    kind: Kind
    host: "Host"
    project: Project
    cwd: Path
    agent: Agent = field(default_factory=Agent)
    context: Context = field(default_factory=Context)

    # What is said or done.
    prompt_id: str = ""  # names the turn
    prompt: str = ""
    previous_reply: str | None = None  # what the agent last said; None if only the transcript knows
    call: Call = field(default_factory=Call)
    files: tuple[FileUse, ...] = ()  # that the call uses, or that the prompt attaches

    # How it came.
    carries_text: bool = True  # the answer to it can reach the model
    is_relayed: bool = False  # by a mod, which can leave out the event after a call
    retry_of: str = ""  # the token under which that mod has tried it before
    notices: tuple[str, ...] = ()  # what the person should know about the host itself

    # Only a host looks inside these.
    payload: dict[str, Any] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)

    @cached_property
    def action(self) -> "Action":
        from ways.shell import action_of  # the shell parser is slow to import

        preamble = self.host.launch.preamble(self)
        return action_of(self.call.command, str(self.cwd), preamble, self.call.dialect, self.environment)

    @cached_property
    def named_files(self) -> tuple[FileUse, ...]:
        """For triggers. An MCP tool may do more than its paths say, so nothing else relies on them."""
        if self.call.tool.startswith("mcp__"):
            return mcp.files(self.call.tool, self.call.arguments, self.cwd)
        return self.files

    def as_sent(self, file: FileUse | None = None) -> str:
        """For the standard input of a script that looks at the call, or at one of its files."""
        sent = self.host.wire.for_script(self, file)
        return self._payload_text if sent is self.payload else _compact(sent)

    @cached_property
    def _payload_text(self) -> str:
        """It may be megabytes, and every script of the call shares it."""
        return _compact(self.payload)

    @property
    def only_reads_files(self) -> bool:
        return bool(self.files) and not any(file.writes for file in self.files)


@dataclass(frozen=True)
class Reply:
    context: str = ""
    refusal: str = ""  # holds a tool call or drops a prompt, for this reason
    question: str = ""  # the host asks the person whether the call may run, and shows them this
    for_task: str = ""  # added to the new agent's prompt
    notices: tuple[str, ...] = ()  # for the person, once in a session
    always_told: tuple[str, ...] = ()  # for the person, each time
    arrived: tuple[str, ...] = ()  # the ids of its ways, for a person who is watching
    asks_after: bool = True  # a mod must send the event after this call


def _compact(payload: dict[str, Any]) -> str:
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":"))
