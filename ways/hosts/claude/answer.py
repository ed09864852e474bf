"""A Reply to Claude Code's hook output. No answer ever grants a permission."""

import json
from typing import Any

from ways.hosts.event import Event, Reply

CAP = 10_000  # UTF-16 units; past it the model gets only a file path and a preview


def size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, room: int) -> str:
    return text[:room].encode("utf-16-le", "replace")[: max(room, 0) * 2].decode("utf-16-le", "ignore")


def encode(event: Event | None, reply: Reply) -> bytes:
    answer: dict[str, Any] = {}
    specific: dict[str, Any] = {}
    lines = list(reply.notices)
    if event and reply.arrived and _is_watched(event):
        lines.insert(0, ", ".join(reply.arrived))
    if lines:
        answer["systemMessage"] = clip("\n".join(f"ways: {line}" for line in lines), CAP)
    if event:
        if reply.watched_words is not None:
            answer["askAfter"] = reply.watched_words
        if reply.context:
            specific["additionalContext"] = clip(reply.context, CAP)
        if reply.refusal and event.kind == "prompt":
            answer |= {"decision": "block", "reason": reply.refusal}
        elif reply.refusal:
            specific |= {"permissionDecision": "deny", "permissionDecisionReason": reply.refusal}
        if reply.for_task and event.task:
            prompt = f"{event.task.text}\n\n{reply.for_task}"
            specific["updatedInput"] = {**event.payload["tool_input"], "prompt": prompt}
        if specific:
            answer["hookSpecificOutput"] = {"hookEventName": event.payload["hook_event_name"], **specific}
    return json.dumps(answer).encode() if answer else b""


def _is_watched(event: Event) -> bool:
    """Whether a person has the session in front of them, and not a program."""
    started_by = event.environment.get("CLAUDE_CODE_ENTRYPOINT", "")
    return bool(started_by) and not started_by.startswith("sdk")
