"""Codex's hook input to an Event."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from ways.base.file_use import FileUse
from ways.base.project import project_around
from ways.hosts import versions
from ways.hosts.codex import age, patch, rollout
from ways.hosts.event import Event, Kind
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
    event = Event(
        kind,
        host,
        project_around(folder, cwd),
        cwd,
        session=safe_name(text(payload, "session_id")) or "none",
        agent=agent,
        agent_type=text(payload, "agent_type"),
        transcript=transcript,
        started_in=folder,
        model=text(payload, "model"),
        prompt_id=safe_name(text(payload, "turn_id")),
        payload=payload,
        environment=environment,
    )
    if name == "PostCompact":
        return replace(event, source="compact", fresh=True, compacted=True, carries_text=False)
    if kind in ("start", "agent-start"):
        return _start(event)
    if kind == "prompt":
        return _prompt(event)
    if kind == "stop":
        return event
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
    if event.agent:
        is_fork = bool(text(rollout.header(event.transcript), "forked_from_id"))
        return replace(event, is_fork=is_fork, copies_rows=True)
    source = text(event.payload, "source")
    goes_on = source in ("resume", "fork") and not _is_emptied(event.transcript)
    return replace(
        event,
        source=source,
        fresh=not goes_on,
        compacted=source == "compact",
        is_fork=goes_on and source == "fork",
        notices=() if source in ("resume", "compact") else _notices(event.transcript),
    )


def _notices(transcript: Path | None) -> tuple[str, ...]:
    """The header names the Codex that began the thread, which may since have been updated."""
    problem = age.problem(versions.parse(text(rollout.header(transcript), "cli_version")))
    return (f"{problem}; {age.FIX}",) if problem else ()


def _is_emptied(transcript: Path | None) -> bool:
    return bool(transcript and os.path.isfile(transcript) and not rollout.has_history(transcript))


def _prompt(event: Event) -> Event:
    prompt = typed_part(text(event.payload, "prompt"))
    if event.agent:  # older models' subagents get their task as a prompt
        return replace(event, kind="agent-start", prompt=prompt)
    return replace(event, prompt=prompt)


def _call(event: Event) -> Event:
    tool, given = text(event.payload, "tool_name"), part(event.payload, "tool_input")
    fields: dict[str, Any]
    if tool == "Bash":
        fields = _of_command(event, text(given, "command"))
    elif tool == "apply_patch":
        fields = _of_patch(patch.read(text(given, "command"), str(event.cwd)))
    elif tool == "view_image":
        path = os.path.normpath(event.cwd / text(given, "path").replace("\0", ""))
        fields = {"files": (FileUse(path, writes=False),), "tool_aliases": ("Read",)}
    else:
        fields = {"arguments": given, "tool_aliases": ("Agent",) if tool.endswith("spawn_agent") else ()}
    return replace(event, tool=tool, call=_call_id(event), only_looks=tool.endswith(_LOOKING), **fields)


def _of_command(event: Event, command: str) -> dict[str, Any]:
    fields = {"command": command, "output": text(event.payload, "tool_response")}
    call = text(event.payload, "tool_use_id")
    if event.kind == "post" and call and event.transcript and rollout.has_failed(event.transcript, call):
        fields["kind"] = "failure"
    return fields


def _of_patch(found: patch.Patch) -> dict[str, Any]:
    """A way that names Claude Code's tools fires on the part of a patch that does the same."""
    aliases = []
    if patch.ADD in found.headers:
        aliases.append("Write")
    if found.headers - {patch.ADD}:
        aliases.append("Edit")
    return {"files": found.files, "tool_aliases": tuple(aliases)}


def _call_id(event: Event) -> str:
    """With the id of its response in front, since a script's inner calls are in no row until they end."""
    newest = rollout.usage(event.transcript)
    response = safe_name(newest.turn) if newest else ""
    call = safe_name(text(event.payload, "tool_use_id"))
    return f"{response}:{call}" if response else call


def same_response(event: Event, earlier_call: str) -> bool | None:
    if ":" not in event.call or ":" not in earlier_call:
        return None
    return event.call.partition(":")[0] == earlier_call.partition(":")[0]


def for_script(event: Event, file: FileUse | None) -> dict[str, Any]:
    """A script that looks at one file of a patch finds it where Claude Code's Write would have put it."""
    if not file or event.tool != "apply_patch":
        return event.payload
    given = {**part(event.payload, "tool_input"), "file_path": file.path, "content": file.content}
    return {**event.payload, "tool_input": given}
