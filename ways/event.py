"""What goes into the pipeline and what comes out, in our own words and not the host's."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Event:
    kind: str  # start, agent-start, prompt, pre, post, failure or turn-end
    project: Path
    cwd: Path
    session: str = "none"  # safe as a file name
    agent: str = ""  # empty for the main agent
    agent_type: str = ""
    transcript: Path | None = None  # this agent's own
    window: int = 0  # tokens; 0 if this event does not say
    window_guess: int = 0
    fresh: bool = False  # the agent's context has just been emptied
    compacted: bool = False  # and that by a compaction

    prompt: str = ""
    tool: str = ""
    call: str = ""  # the tool call's id
    command: str = ""
    file: str = ""
    reading: bool = False
    content: str = ""  # the text being written
    url: str = ""
    output: str = ""
    task: str = ""  # the prompt for a new agent
    task_scope: str = "subagent"

    payload: dict[str, Any] = field(default_factory=dict)  # as the host sent it


@dataclass(frozen=True)
class Reply:
    context: str = ""
    refusal: str = ""  # holds a tool call or drops a prompt, for this reason
    for_task: str = ""  # added to the new agent's prompt
    notices: tuple[str, ...] = ()  # for the person, once in a session
    always_told: tuple[str, ...] = ()  # for the person, each time
