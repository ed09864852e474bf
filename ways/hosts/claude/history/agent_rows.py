"""One agent's transcript rows, as the payloads that its hooks would have been sent."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from ways.hosts.claude import transcript
from ways.hosts.claude.payload import NOT_RUN
from ways.hosts.fields import part, parts, text
from ways.hosts.host import Usage

Payload: TypeAlias = dict[str, Any]

_NOT_SUBMITTED = (transcript.INTERRUPTED, "<bash-")
_SKILL = re.compile(r"<command-message>[^<]*</command-message>\s*<command-name>/?([^<]*)</command-name>")
_MODE_AFTER = {"EnterPlanMode": "plan", "ExitPlanMode": "default"}
_MOST_OPEN_CALLS = 200


def starts_turn(row: dict[str, Any]) -> bool:
    if row.get("type") != "user" or row.get("isMeta") or row.get("isCompactSummary"):
        return False
    if any(block.get("type") == "tool_result" for block in transcript.blocks(row)):
        return False
    return not _said(part(row, "message"), "content").startswith(transcript.INTERRUPTED)


class AgentRows:
    def __init__(self, agent: str = "", launched_by: str = "", agent_type: str = "") -> None:
        self.agent = agent
        self.launched_by = launched_by
        self.agent_type = agent_type or "general-purpose"
        self.usage: Usage | None = None
        self.reply = ""  # what the agent last said
        self.cwd = ""
        self.time = ""
        self._mode = ""
        self._has_started = False
        self._is_answering = False
        self._open_calls: dict[str, Payload] = {}

    def start(self, row: dict[str, Any]) -> Iterator[Payload]:
        """Move on to a row. The first of the conversation starts the agent."""
        self.cwd = text(row, "cwd") or self.cwd
        self.time = text(row, "timestamp") or self.time
        if row.get("type") in ("user", "assistant") and not self._has_started:
            self._has_started = True
            if self.agent:
                yield {"hook_event_name": "SubagentStart"}
            else:
                yield {"hook_event_name": "SessionStart", "source": "startup"}

    def payloads(self, row: dict[str, Any]) -> Iterator[Payload]:
        yield from self.start(row)
        self._mode = text(row, "permissionMode") or self._mode
        attachment = part(row, "attachment")
        if row.get("subtype") == "compact_boundary":
            self._has_started = True
            self.usage = transcript.usage_in(row)
            yield {"hook_event_name": "SessionStart", "source": "compact"}
        elif row.get("type") == "assistant":
            yield from self._response(row)
        elif starts_turn(row):
            yield from self._prompt(_said(part(row, "message"), "content"))
        elif row.get("type") == "user":
            yield from self._results(row)
        elif attachment.get("type") == "queued_command":
            yield from self._prompt(_said(attachment, "prompt"))

    def end_of_turn(self) -> Iterator[Payload]:
        if self._is_answering and not self._open_calls:
            name = "SubagentStop" if self.agent else "Stop"
            yield {"hook_event_name": name, "stop_hook_active": False, "last_assistant_message": self.reply}
        self._is_answering = False
        self._open_calls.clear()

    def _prompt(self, said: str) -> Iterator[Payload]:
        if skill := _SKILL.match(said):
            arguments = said.partition("<command-args>")[2].partition("</command-args>")[0]
            said = f"/{skill[1]} {arguments}".strip()
        if said and not self.agent and not said.startswith(_NOT_SUBMITTED):
            yield {"hook_event_name": "UserPromptSubmit", "prompt": said}

    def _response(self, row: dict[str, Any]) -> Iterator[Payload]:
        self._is_answering = True
        self.usage = transcript.usage_in(row) or self.usage
        self.reply = _said(part(row, "message"), "content") or self.reply
        for block in transcript.blocks(row):
            if block.get("type") != "tool_use":
                continue
            call: Payload = {
                "tool_name": text(block, "name"),
                "tool_input": part(block, "input"),
                "tool_use_id": text(block, "id"),
                "permission_mode": self._mode,
            }
            if "/.claude/plans/" in text(call["tool_input"], "file_path"):  # under another machine's home too
                call["permission_mode"] = "plan"
            self._open_calls[call["tool_use_id"]] = call
            if len(self._open_calls) > _MOST_OPEN_CALLS:
                del self._open_calls[next(iter(self._open_calls))]
            yield {"hook_event_name": "PreToolUse", **call}

    def _results(self, row: dict[str, Any]) -> Iterator[Payload]:
        if _said(part(row, "message"), "content").startswith(transcript.INTERRUPTED):
            self._is_answering = False
        for block in transcript.blocks(row):
            call = self._open_calls.pop(text(block, "tool_use_id"), None)
            if not call:
                continue
            said = _said(block, "content")
            if not block.get("is_error"):
                self._mode = _MODE_AFTER.get(call["tool_name"], self._mode)
                response = part(row, "toolUseResult") or said
                yield {"hook_event_name": "PostToolUse", "tool_response": response, **call}
            elif not said.startswith(NOT_RUN):
                yield {"hook_event_name": "PostToolUseFailure", "error": said, **call}


def _said(holder: dict[str, Any], key: str) -> str:
    """Content is a string or a list of blocks, to which the client may have added reminders."""
    texts = [text(block, "text") for block in parts(holder, key)]
    own = [one for one in texts if one and not one.startswith("<system-reminder>")]
    return text(holder, key) or "\n".join(own)
