"""Codex's hook input to an Event."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from ways.base.file_use import FileUse
from ways.base.project import project_around
from ways.hosts import versions
from ways.hosts.codex import age, patch, rollout
from ways.hosts.event import Agent, Call, Context, Event, Kind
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
        is_fork = bool(text(rollout.header(event.agent.transcript), "forked_from_id"))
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
        call = replace(call, command=text(given, "command"), output=text(event.payload, "tool_response"))
        kind = "failure" if _has_failed(event) else event.kind
        return replace(event, call=replace(call, has_succeeded=kind == "post"), kind=kind)
    if tool == "apply_patch":
        found = patch.read(text(given, "command"), str(event.cwd))
        return replace(event, call=replace(call, aliases=_aliases(found)), files=found.files)
    if tool == "view_image":
        path = os.path.normpath(event.cwd / text(given, "path").replace("\0", ""))
        return replace(event, call=replace(call, aliases=("Read",)), files=(FileUse(path, writes=False),))
    aliases = ("Agent",) if tool.endswith("spawn_agent") else ()
    return replace(event, call=replace(call, aliases=aliases, arguments=given))


def _has_failed(event: Event) -> bool:
    call, transcript = text(event.payload, "tool_use_id"), event.agent.transcript
    return bool(event.kind == "post" and call and transcript and rollout.has_failed(transcript, call))


def _aliases(found: patch.Patch) -> tuple[str, ...]:
    """A way that names Claude Code's tools fires on the part of a patch that does the same."""
    adds = ("Write",) if patch.ADD in found.headers else ()
    return (*adds, "Edit") if found.headers - {patch.ADD} else adds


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
