"""Codex's hook input to an Event, and a Reply to its output."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from ways.base import screen
from ways.base.file_use import FileUse
from ways.base.project import project_around
from ways.hosts import answer, versions
from ways.hosts.codex import age, rollout
from ways.hosts.event import Agent, Call, Context, Event, Kind, Reply
from ways.hosts.fields import absolute, part, safe_name, text
from ways.hosts.host import Host

EVENTS: dict[str, Kind] = {
    "SessionStart": "start",
    "SubagentStart": "agent-start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "pre",
    "PostToolUse": "post",
    "PostCompact": "start",
    "Stop": "stop",
    "SubagentStop": "stop",
}
_FROM_AN_EDITOR, _REQUEST = "# Context from my IDE setup:", "## My request for Codex:"
_ADD, _UPDATE, _DELETE, _MOVE = "*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"
_LOOKING = ("view_image", "update_plan", "wait_agent", "list_agents", "read_mcp_resource")


def parse(payload: dict[str, Any], environment: dict[str, str], host: Host) -> Event | None:
    name, agent = text(payload, "hook_event_name"), safe_name(text(payload, "agent_id"))
    kind, cwd = EVENTS.get(name), absolute(text(payload, "cwd"))
    if not kind or not cwd or payload.get("stop_hook_active"):
        return None
    if name == "PostCompact" and not agent:  # a SessionStart follows, and can carry text
        return None
    transcript = absolute(text(payload, "agent_transcript_path") or text(payload, "transcript_path"))
    folder = _session_folder(payload, transcript) or cwd
    session = safe_name(text(payload, "session_id")) or "none"
    event = Event(
        kind,
        host,
        project_around(folder, cwd),
        cwd,
        Agent(session, agent, text(payload, "agent_type"), transcript=transcript, started_in=folder),
        Context(model=text(payload, "model")),
        prompt_id=safe_name(text(payload, "turn_id")),
        payload=payload,
        environment=environment,
    )
    if name == "PostCompact":
        return replace(event, context=Context("compact", True, True, event.context.model), carries_text=False)
    if kind in ("start", "agent-start"):
        return _start(event)
    if kind == "prompt":
        kind = "agent-start" if agent else kind  # older models' subagents get their task as a prompt
        return replace(event, kind=kind, prompt=typed_part(text(payload, "prompt")))
    if kind == "stop":
        return replace(event, previous_reply=text(payload, "last_assistant_message"))
    return _call(event)


def encode(event: Event | None, reply: Reply) -> bytes:
    """One key that Codex does not know voids the whole answer."""
    if event and event.kind == "stop" and reply.context:  # it takes no context here, only a reason to go on
        said = answer.of(event, replace(reply, context=""), is_watched=True)
        return answer.encoded(said | {"decision": "block", "reason": screen.lines(reply.context)})
    return answer.encoded(answer.of(event, reply, is_watched=True))


def typed_part(prompt: str) -> str:
    if prompt.startswith(_FROM_AN_EDITOR) and _REQUEST in prompt:
        return prompt.rpartition(_REQUEST)[2].strip()
    return prompt


def _session_folder(payload: dict[str, Any], transcript: Path | None) -> Path | None:
    if "tool_name" in payload and transcript:
        return absolute(rollout.turn_folder(transcript, text(payload, "turn_id")))
    return absolute(text(payload, "workspace_cwd"))


def _start(event: Event) -> Event:
    if event.agent.id:
        is_fork = bool(rollout.forked_from(event))
        return replace(event, agent=replace(event.agent, is_fork=is_fork, copies_rows=True))
    source = text(event.payload, "source")
    goes_on = source in ("resume", "fork") and not rollout.is_emptied(event.agent.transcript)
    return replace(
        event,
        agent=replace(event.agent, is_fork=goes_on and source == "fork"),
        context=replace(event.context, source=source, fresh=not goes_on, compacted=source == "compact"),
        notices=() if source in ("resume", "compact") else _notices(event.agent.transcript),
    )


def _notices(transcript: Path | None) -> tuple[str, ...]:
    """The header names the Codex that began the thread, which may since have been updated."""
    problem = age.problem(versions.parse(text(rollout.header(transcript), "cli_version")))
    return (f"{problem}; {age.FIX}",) if problem else ()


def _call(event: Event) -> Event:
    tool, given = text(event.payload, "tool_name"), part(event.payload, "tool_input")
    call = Call(tool, id=_call_id(event), only_looks=tool.endswith(_LOOKING))
    if tool == "Bash":
        kind, call_id = event.kind, text(event.payload, "tool_use_id")
        if kind == "post" and call_id and rollout.has_failed(event.agent.transcript, call_id):
            kind = "failure"
        call = replace(call, command=text(given, "command"), output=text(event.payload, "tool_response"))
        return replace(event, call=replace(call, has_succeeded=kind == "post"), kind=kind)
    if tool == "apply_patch":
        files, aliases = read_patch(text(given, "command"), event.cwd)
        return replace(event, call=replace(call, aliases=aliases), files=files)
    if tool == "view_image":
        path = os.path.normpath(event.cwd / text(given, "path").replace("\0", ""))
        return replace(event, call=replace(call, aliases=("Read",)), files=(FileUse(path, writes=False),))
    aliases = ("Agent",) if tool.endswith("spawn_agent") else ()
    return replace(event, call=replace(call, aliases=aliases, arguments=given))


def read_patch(patch: str, cwd: Path) -> tuple[tuple[FileUse, ...], tuple[str, ...]]:
    """Its files, a moved one under both names, and the tools of Claude Code's that would do the same."""
    written: dict[str, list[str]] = {}  # the new lines of each file
    tools = set()
    new_lines: list[str] = []
    in_update = False
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith("+"):
            new_lines.append(line[1:])
            continue
        if not in_update:  # there, a leading space marks a line that stays as it is
            line = line.lstrip()
        if line.startswith((_ADD, _UPDATE, _DELETE, _MOVE)):
            name = line.partition(":")[2].strip().replace("\0", "")
            new_lines = written.setdefault(os.path.normpath(os.path.join(cwd, name)), [])
            tools.add("Write" if line.startswith(_ADD) else "Edit")
            in_update = line.startswith((_UPDATE, _MOVE))
    files = tuple(FileUse(path, True, "\n".join(lines)) for path, lines in written.items())
    return files, tuple(sorted(tools, reverse=True))


def _call_id(event: Event) -> str:
    """With the id of its response in front, since a script's inner calls are in no row until they end."""
    newest = rollout.usage(event.agent.transcript)
    response = safe_name(newest.turn) if newest else ""
    call = safe_name(text(event.payload, "tool_use_id"))
    return f"{response}:{call}" if response else call


def same_response(event: Event, earlier_call: str) -> bool | None:
    if ":" not in event.call.id or ":" not in earlier_call:
        return None
    return event.call.id.partition(":")[0] == earlier_call.partition(":")[0]


def for_script(event: Event, file: FileUse | None) -> dict[str, Any]:
    """A script that looks at one file of a patch finds it where Claude Code's Write would have put it."""
    if not file or event.call.tool != "apply_patch":
        return event.payload
    given = {**part(event.payload, "tool_input"), "file_path": file.path, "content": file.content}
    return {**event.payload, "tool_input": given}
