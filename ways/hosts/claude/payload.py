"""Claude Code's hook input to an Event."""

import json
import os
import re
from pathlib import Path
from typing import Any

from ways.base import project
from ways.hosts.claude import launch, transcript, window
from ways.hosts.event import Event

EVENTS = {
    "SessionStart": "start",
    "SubagentStart": "agent-start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "pre",
    "PostToolUse": "post",
    "PostToolUseFailure": "failure",
    "PostToolBatch": "turn-end",
}
_MACHINE_PROMPT = re.compile(
    r"\s*(<(task-notification|system-reminder|agent-message|cross-session-message|teammate-message"
    r"|local-command|command-(name|message|args)|persisted-output)|\[(system notification|attend)"
    r"|base directory for this skill:|silence is a valid reply to the messages below;)",
    re.IGNORECASE,
)
_WRITERS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_LOOKING = ("Read", "Grep", "Glob", "LSP", "WebFetch", "WebSearch", "ToolSearch", "TaskGet", "TaskList")


def parse(data: bytes, environment: dict[str, str]) -> Event | None:
    """None for anything that we do not answer: garbage, other events, and prompts that no person typed."""
    try:
        payload = json.loads(data.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None
    kind = EVENTS.get(_text(payload, "hook_event_name"))
    project_dir = environment.get("CLAUDE_PROJECT_DIR", "")
    cwd = _text(payload, "cwd") or project_dir
    started_in = os.path.normpath(os.path.join(cwd, project_dir))
    if not kind or not os.path.isabs(started_in) or "\0" in started_in + cwd:
        return None
    prompt = _text(payload, "prompt") if kind == "prompt" else ""
    if kind == "prompt" and (payload.get("source") == "system" or is_machine_prompt(prompt)):
        return None
    agent = safe_name(_text(payload, "agent_id"))
    main_transcript = _text(payload, "transcript_path")
    folder = launch.session_folder(Path(started_in), Path(cwd), transcript.locate(main_transcript, ""))
    return Event(
        kind,
        project.around(folder),
        Path(cwd),
        session=safe_name(_text(payload, "session_id")) or "none",
        agent=agent,
        agent_type=_text(payload, "agent_type"),
        transcript=transcript.locate(main_transcript, agent),
        folder=folder,
        model=_text(payload, "model"),
        model_window=_model_window(payload),
        stated_window=window.tokens(environment.get("CLAUDE_CONTEXT_WINDOW", "")),
        inherited_tokens=_count(payload, "context_tokens"),
        is_fork=_text(payload, "agent_type") == "fork" if agent else payload.get("source") == "fork",
        fresh=kind == "start" and payload.get("source") not in ("resume", "fork"),
        compacted=payload.get("source") == "compact",
        prompt_id=safe_name(_text(payload, "prompt_id")),
        prompt=prompt,
        payload=payload,
        environment=environment,
        **_tool_fields(payload, cwd, environment),
    )


def _model_window(payload: dict[str, Any]) -> int:
    reported = _count(_mapping(payload, "context_window"), "context_window_size")
    return reported or (1_000_000 if "[1m]" in _text(payload, "model") else 0)


def _count(mapping: dict[str, Any], key: str) -> int:
    value = mapping.get(key)
    return value if isinstance(value, int) and 0 < value < 10**12 else 0


def is_machine_prompt(prompt: str) -> bool:
    return _MACHINE_PROMPT.match(prompt) is not None


def current_session() -> str:
    """The session that a command is run from: by a macro, or by Claude's Bash tool."""
    return safe_name(os.environ.get("CLAUDE_SESSION_ID") or os.environ.get("CLAUDE_CODE_SESSION_ID", ""))


def safe_name(name: str) -> str:
    """An id that can be a file name: itself, unless it could lead to another folder."""
    if not name or re.fullmatch(r"[A-Za-z0-9_][\w.@-]{0,127}", name, re.ASCII):
        return name
    from hashlib import sha256

    return sha256(name.encode(errors="replace")).hexdigest()[:32]


def _text(mapping: Any, key: str) -> str:
    value = mapping.get(key) if isinstance(mapping, dict) else None
    return value if isinstance(value, str) else ""


def _mapping(mapping: dict[str, Any], key: str) -> dict[str, Any]:
    value = mapping.get(key)
    return value if isinstance(value, dict) else {}


def _starts_teammate(given: dict[str, Any], environment: dict[str, str]) -> bool:
    """Clients before 2.1.178 name a team. In later ones a name is enough, if teams are on in a terminal."""
    teams = environment.get("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "").lower() in ("1", "true", "yes", "on")
    headless = environment.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    apart = given.get("subagent_type") == "fork" or given.get("isolation")
    return bool(given.get("team_name") or (given.get("name") and teams and not headless and not apart))


def _tool_fields(payload: dict[str, Any], cwd: str, environment: dict[str, str]) -> dict[str, Any]:
    tool, given = _text(payload, "tool_name"), _mapping(payload, "tool_input")
    found: dict[str, Any] = {"tool": tool, "call": safe_name(_text(payload, "tool_use_id"))}
    found["looking"] = tool in _LOOKING
    if tool == "Bash":
        response = payload.get("tool_response")
        streams = (_text(response, "stdout"), _text(response, "stderr"), _text(payload, "error"))
        output = "\n".join(filter(None, (*streams, _text(payload, "tool_response"))))
        found |= {"command": _text(given, "command"), "output": output}
    elif tool == "Read" or tool in _WRITERS:
        path = (_text(given, "file_path") or _text(given, "notebook_path")).replace("\0", "")
        edits = given["edits"] if isinstance(given.get("edits"), list) else []
        texts = [
            _text(part, key) for part in (given, *edits) for key in ("content", "new_string", "new_source")
        ]
        found |= {
            "file": path and os.path.normpath(os.path.join(cwd, path)),
            "reading": tool == "Read",
            "content": "\n".join(filter(None, texts)),
        }
    elif tool == "WebFetch":
        found["url"] = _text(given, "url")
    elif tool in ("Agent", "Task"):
        found |= {"task": _text(given, "prompt"), "task_is_fork": given.get("subagent_type") == "fork"}
        if _starts_teammate(given, environment):
            found |= {"task_scope": "teammate", "task_name": safe_name(_text(given, "name"))}
    return found
