"""What goes into the pipeline and what comes out, in our own words and not the host's."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple


@dataclass(frozen=True)
class Event:
    kind: str  # start, agent-start, prompt, pre, post, failure or turn-end
    project: Path
    cwd: Path
    session: str = "none"  # safe as a file name
    agent: str = ""  # empty for the main agent
    agent_type: str = ""
    transcript: Path | None = None  # this agent's own
    folder: Path | None = None  # where the session stands, which may be below the project
    model: str = ""
    model_window: int = 0  # the model's maximum in tokens; 0 if this event does not say
    stated_window: int = 0  # what the user says that the window is
    inherited_tokens: int = 0  # the size of the context, at the start of a forked session
    is_fork: bool = False  # this agent began with a copy of another's context
    fresh: bool = False  # the agent's context has just been emptied
    compacted: bool = False  # and that by a compaction

    prompt_id: str = ""  # names the turn
    prompt: str = ""
    tool: str = ""
    call: str = ""  # the tool call's id
    command: str = ""
    file: str = ""
    reading: bool = False
    looking: bool = False  # the tool cannot change anything
    content: str = ""  # the text being written
    url: str = ""
    output: str = ""
    task: str = ""  # the prompt for a new agent
    task_scope: str = "subagent"
    task_name: str = ""  # of a new teammate
    task_is_fork: bool = False

    payload: dict[str, Any] = field(default_factory=dict)  # as the host sent it
    environment: dict[str, str] = field(default_factory=dict)  # the few variables that we are given

    def seen_from(self, folder: Path | None) -> "Event":
        """For a way that belongs to a folder above the project: there, that folder is the project."""
        return replace(self, project=folder) if folder and folder != self.project else self


class Change(NamedTuple):
    """Something that has happened to an agent's context."""

    kind: Literal["way", "prompt", "result", "response", "interruption", "blocked", "continuation"]
    name: str = ""  # a way's title, a prompt's id or a call's id
    place: int = 0  # in the transcript: where a way stands, or what a new turn continues from


@dataclass(frozen=True)
class Reply:
    context: str = ""
    refusal: str = ""  # holds a tool call or drops a prompt, for this reason
    for_task: str = ""  # added to the new agent's prompt
    notices: tuple[str, ...] = ()  # for the person, once in a session
    always_told: tuple[str, ...] = ()  # for the person, each time
