"""A Reply to Claude Code's hook output."""

from ways.hosts import answer
from ways.hosts.event import Event, Reply


def encode(event: Event | None, reply: Reply) -> bytes:
    said = answer.of(event, reply, is_watched=event is not None and _is_watched(event))
    if event and reply.watched_words is not None:
        said["askAfter"] = reply.watched_words
    if event and event.call.task and reply.for_task:
        prompt = f"{event.call.task.text}\n\n{reply.for_task}"
        answer.specific(said, event)["updatedInput"] = {**event.payload["tool_input"], "prompt": prompt}
    return answer.encoded(said)


def _is_watched(event: Event) -> bool:
    started_by = event.environment.get("CLAUDE_CODE_ENTRYPOINT", "")
    return bool(started_by) and not started_by.startswith("sdk")
