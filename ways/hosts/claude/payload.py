"""Claude Code's hook input to an Event, and a Reply to its output."""

import json
import os
from pathlib import Path
from typing import Any

from ways.base import places
from ways.base.file_use import FileUse
from ways.base.project import project_around
from ways.hosts import answer
from ways.hosts.claude import launch, settings, transcript, window
from ways.hosts.claude.prompts import attached, is_from_a_machine, typed_part
from ways.hosts.event import Agent, Call, Context, Event, Kind, Reply, Task
from ways.hosts.fields import count, is_on, part, parts, safe_name, text
from ways.hosts.host import Host

EVENTS: dict[str, Kind] = {
    "SessionStart": "start",
    "SubagentStart": "agent-start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "pre",
    "PostToolUse": "post",
    "PostToolUseFailure": "failure",
    "PostToolBatch": "batch-end",
    "Stop": "stop",
    "SubagentStop": "stop",
}
_SHELLS = ("Bash", "Monitor", "PowerShell")
_WRITERS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_LOOKING = ("Read", "Grep", "Glob", "LSP", "WebFetch", "WebSearch", "ToolSearch", "TaskGet", "TaskList")
_UNDERSTOOD = (*_SHELLS, *_WRITERS, "Read", "WebFetch", "Agent", "Task")
_RELAYED_BY_KEY = {"command": "Bash", "old_string": "Edit", "content": "Write", "file_path": "Read"}
_OF_THE_CLIENT = ("task-notification", "auto-continuation", "peer", "peer-send-message", "observer-activity")
# How the result of a call begins if it never ran. No hook is called after one.
NOT_RUN = (
    "<tool_use_error>",
    "The user doesn't want to",
    "Permission to use",
    "Claude requested permissions",
    "PreToolUse:",
    transcript.INTERRUPTED,
)


def parse(payload: dict[str, Any], environment: dict[str, str], host: Host) -> Event | None:
    kind = EVENTS.get(text(payload, "hook_event_name"))
    from_mod = payload.pop("ways_mod", None)
    if from_mod is not None and not _would_reach_a_hook(payload):
        return None
    project_dir = environment.get("CLAUDE_PROJECT_DIR", "")
    cwd = text(payload, "cwd") or project_dir
    launched_in = os.path.normpath(os.path.join(cwd, project_dir))
    if not kind or not os.path.isabs(launched_in) or "\0" in launched_in + cwd:
        return None
    source = text(payload, "source")
    prompt = text(payload, "prompt") if kind == "prompt" else ""
    if kind == "prompt" and (source == "system" or is_from_a_machine(prompt)):
        return None
    prompt = typed_part(prompt)
    agent = safe_name(text(payload, "agent_id"))
    agent_type = text(payload, "agent_type")
    if kind == "stop" and (payload.get("stop_hook_active") or (agent and not agent_type)):
        return None  # a turn that a hook has prolonged, or the end of a compaction's summary
    main_transcript = text(payload, "transcript_path")
    folder = launch.session_folder(launched_in, cwd, main_transcript)
    given = part(payload, "tool_input")
    tool = text(payload, "tool_name") or _relayed_tool(given)
    files = _files(tool, given, cwd)
    plan = text(given, "plan") if tool == "ExitPlanMode" else ""
    if files and _is_plan(files[0], payload, folder):
        plan = files[0].content
        files = ()
    return Event(
        kind,
        host,
        project_around(folder, Path(cwd)),
        Path(cwd),
        Agent(
            safe_name(text(payload, "session_id")) or "none",
            agent,
            agent_type,
            is_fork=(agent_type if agent else source) == "fork",
            copies_rows=not agent,
            transcript=transcript.locate(main_transcript, agent),
            started_in=folder,
        ),
        Context(
            source,
            fresh=kind == "start" and source not in ("resume", "fork"),
            compacted=source == "compact",
            model=text(payload, "model"),
            model_window=_model_window(payload),
            stated_window=window.stated(environment),
        ),
        prompt_id=safe_name(text(payload, "prompt_id")),
        prompt=prompt,
        previous_reply=text(payload, "last_assistant_message") if kind == "stop" else None,
        call=_call(payload, tool, plan if kind == "pre" else "", environment),
        files=attached(prompt, Path(cwd)) + files,
        is_relayed=from_mod is not None,
        retry_of=safe_name(text(from_mod, "retry_of")),
        payload=payload,
        environment=environment,
    )


def encode(event: Event | None, reply: Reply) -> bytes:
    started_by = event.environment.get("CLAUDE_CODE_ENTRYPOINT", "") if event else ""
    said = answer.of(event, reply, is_watched=bool(started_by) and not started_by.startswith("sdk"))
    if not reply.asks_after:
        said["askAfter"] = False
    if event and event.call.task and reply.for_task:
        prompt = f"{event.call.task.text}\n\n{reply.for_task}"
        answer.specific(said, event)["updatedInput"] = {**event.payload["tool_input"], "prompt": prompt}
    return answer.encoded(said)


def _call(payload: dict[str, Any], tool: str, plan: str, environment: dict[str, str]) -> Call:
    given = part(payload, "tool_input")
    return Call(
        tool,
        id=safe_name(text(payload, "tool_use_id")),
        only_looks=tool in _LOOKING,
        command=text(given, "command") if tool in _SHELLS else "",
        dialect="powershell" if tool == "PowerShell" else "bash",
        search=_search(given) if tool == "Grep" else (),
        url=text(given, "url") if tool == "WebFetch" else "",
        plan=plan,
        task=_task(given, environment) if tool in ("Agent", "Task") else None,
        arguments={} if tool in _UNDERSTOOD else given,
        output=_output(payload) if tool in _SHELLS else "",
        has_succeeded=tool in ("Bash", "PowerShell") and _has_succeeded(payload),
    )


def _search(given: dict[str, Any]) -> tuple[str, ...]:
    if text(given, "output_mode") != "content" or not text(given, "path"):
        return ()
    options = [flag for flag in ("-i", "-o") if given.get(flag)]
    options += [f"{flag}{count(given, flag)}" for flag in ("-A", "-B", "-C") if count(given, flag)]
    options += [f"-C{count(given, 'context')}"] if count(given, "context") else []
    return "rg", *options, "-e", text(given, "pattern"), "--", text(given, "path")


def _has_succeeded(payload: dict[str, Any]) -> bool:
    """PostToolUse also follows a command that is still running, and a status of 1 from `diff` or `grep`."""
    response = part(payload, "tool_response")
    doubts = [response.get(key) for key in ("backgroundTaskId", "interrupted", "returnCodeInterpretation")]
    doubts.append(part(payload, "tool_input").get("run_in_background"))
    return payload.get("hook_event_name") == "PostToolUse" and not any(doubts)


def _would_reach_a_hook(payload: dict[str, Any]) -> bool:
    """A mod also hears of calls that were refused, and of prompts that the client writes itself."""
    if text(payload, "origin") in _OF_THE_CLIENT:
        return False
    if payload.get("hook_event_name") != "PostToolUseFailure":
        return True
    if payload.get("tool_name") == "Bash":
        return text(payload, "error").removeprefix("Error: ").startswith("Exit code")
    return not text(payload, "error").startswith(NOT_RUN)


def _relayed_tool(given: dict[str, Any]) -> str:
    """For a mod that could not read the tool's name."""
    return next((tool for key, tool in _RELAYED_BY_KEY.items() if key in given), "")


def idle_event(project: Path) -> bytes:
    """A payload that goes through the whole pipeline and can bring no way."""
    payload = {"hook_event_name": "PostToolBatch", "session_id": "doctor", "cwd": str(project)}
    return json.dumps(payload).encode()


def shell_call(command: str, cwd: Path, session: str) -> dict[str, Any]:
    """The payload that would come before a command."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    return {"hook_event_name": "PreToolUse", "session_id": session, "cwd": str(cwd), **call}


def _model_window(payload: dict[str, Any]) -> int:
    if reported := count(part(payload, "context_window"), "context_window_size"):
        return reported
    return 1_000_000 if "[1m]" in text(payload, "model") else 0


def _files(tool: str, given: dict[str, Any], cwd: str) -> tuple[FileUse, ...]:
    path = text(given, "file_path") or text(given, "notebook_path")
    if not path or (tool != "Read" and tool not in _WRITERS):
        return ()
    edits = [given, *parts(given, "edits")]
    written = [text(edit, key) for edit in edits for key in ("content", "new_string", "new_source")]
    absolute = os.path.normpath(os.path.join(cwd, path.replace("\0", "")))
    return (FileUse(absolute, tool in _WRITERS, "\n".join(filter(None, written))),)


def _is_plan(file: FileUse, payload: dict[str, Any], folder: Path) -> bool:
    """In plan mode the only file that the agent may write is its plan. A mod is not told the mode."""
    if not file.writes or not file.path.endswith(".md"):
        return False
    if payload.get("permission_mode") == "plan" or file.path.startswith(f"{places.claude()}/plans/"):
        return True
    if "permission_mode" in payload:
        return False
    chosen = [text(found.values, "plansDirectory") for found in settings.read_all(folder)]
    return any(Path(file.path).parent == folder / name for name in filter(None, chosen))


def _output(payload: dict[str, Any]) -> str:
    response = payload.get("tool_response")
    streams = (text(response, "stdout"), text(response, "stderr"), text(payload, "error"))
    return "\n".join(filter(None, (*streams, text(payload, "tool_response"))))


def _task(given: dict[str, Any], environment: dict[str, str]) -> Task | None:
    prompt = text(given, "prompt")
    if not prompt:
        return None
    if given.get("subagent_type") == "fork":
        return Task(prompt, is_fork=True)
    if _starts_teammate(given, environment):
        return Task(prompt, "teammate", safe_name(text(given, "name")))
    return Task(prompt)


def _starts_teammate(given: dict[str, Any], environment: dict[str, str]) -> bool:
    """Clients before 2.1.178 name a team. In later ones a name is enough, if teams are on in a terminal."""
    if given.get("team_name"):
        return True
    teams_are_on = is_on(environment, "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS")
    headless = environment.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return teams_are_on and not headless and bool(given.get("name")) and not given.get("isolation")
