"""The part of a hook's answer that every host reads alike. No answer ever grants a permission."""

import json
from typing import Any

from ways.base import screen
from ways.hosts.event import Event, Reply

# In UTF-16 units. Past it Claude Code gives the model only a path and a preview. Codex is held to the same,
# so that a way arrives at the same moment in both.
CAP = 10_000


def size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, room: int) -> str:
    return text[:room].encode("utf-16-le", "replace")[: max(room, 0) * 2].decode("utf-16-le", "ignore")


def of(event: Event | None, reply: Reply, is_watched: bool) -> dict[str, Any]:
    """`is_watched`: a person has the session in front of them, and not a program."""
    answer: dict[str, Any] = {}
    lines = [screen.lines(said) if said in reply.always_told else screen.line(said) for said in reply.notices]
    if reply.arrived and is_watched:
        lines.insert(0, screen.line(", ".join(reply.arrived)))
    if lines:
        answer["systemMessage"] = clip("\n".join(f"ways: {line}" for line in lines), CAP)
    if not event:
        return answer
    if reply.context:
        specific(answer, event)["additionalContext"] = clip(reply.context, CAP)
    if reply.refusal and event.kind == "prompt":
        answer |= {"decision": "block", "reason": screen.lines(reply.refusal)}  # a step macro's output
    elif reply.refusal:
        reason = screen.line(reply.refusal)
        specific(answer, event).update(permissionDecision="deny", permissionDecisionReason=reason)
    elif reply.question:
        reason = screen.lines(reply.question)
        specific(answer, event).update(permissionDecision="ask", permissionDecisionReason=reason)
    return answer


def specific(answer: dict[str, Any], event: Event) -> dict[str, Any]:
    """The part of an answer that depends on the event, which is added if it is not there yet."""
    part: dict[str, Any] = answer.setdefault("hookSpecificOutput", {})
    part["hookEventName"] = event.payload["hook_event_name"]
    return part


def encoded(answer: dict[str, Any]) -> bytes:
    return json.dumps(answer).encode() if answer else b""
