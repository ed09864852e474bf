"""Codex CLI as a Host."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from ways.base import screen
from ways.base.file_use import FileUse
from ways.base.project import Project
from ways.hosts import answer, texts
from ways.hosts.answer import CAP, clip, size
from ways.hosts.codex import payload, rollout
from ways.hosts.codex.context import changes
from ways.hosts.codex.payload import for_script, same_response, typed_part
from ways.hosts.codex.rollout import last_reply, usage
from ways.hosts.event import Event, Reply
from ways.hosts.fields import safe_name, text
from ways.hosts.host import HasLoaded, Host, Origin

__all__ = [
    "CAP", "HAS_OWN_ENVIRONMENT", "PASSES_TASKS", "SANDBOX_WRITES_WAYS", "attached", "changes",
    "clip", "enabled_plugins", "encode", "for_script", "forked_from", "has_loaded", "last_reply",
    "launch_options", "origin", "parse", "preamble", "rewound_to", "same_response", "size", "transcript_of",
    "typed_part", "usage", "wait_for_transcript", "window",
]  # fmt: skip

PASSES_TASKS = False  # a task is encrypted, and changing a call would also grant it permission
SANDBOX_WRITES_WAYS = True  # it keeps only `.git`, `.codex` and `.agents` read-only
HAS_OWN_ENVIRONMENT = False  # terminals share one server, whose hooks have the first terminal's


def parse(sent: dict[str, Any], environment: dict[str, str]) -> Event | None:
    return payload.parse(sent, environment, cast(Host, sys.modules[__name__]))


def encode(event: Event | None, reply: Reply) -> bytes:
    """One key that Codex does not know voids the whole answer."""
    if event and event.kind == "stop" and reply.context:  # it takes no context here, only a reason to go on
        said = answer.of(event, replace(reply, context=""), is_watched=True)
        return answer.encoded(said | {"decision": "block", "reason": screen.lines(reply.context)})
    return answer.encoded(answer.of(event, reply, is_watched=True))


def has_loaded(event: Event) -> HasLoaded:
    loaded = ""
    if event.agent.transcript and event.agent.started_in:
        loaded = rollout.agents_md(event.agent.transcript, event.prompt_id or event.context.source)
    return lambda path, text, before_call: bool(loaded) and texts.holds(loaded, text)


def window(event: Event, model: str, maximum: int, options: dict[str, str]) -> int:
    return rollout.window(event.agent.transcript) if event.agent.transcript else 0


def forked_from(event: Event) -> str:
    return safe_name(text(rollout.header(event.agent.transcript), "forked_from_id"))


def transcript_of(session: str, agent: str, project: Project, main: str) -> Path | None:
    return rollout.of_thread(agent or session, Path(main))


def wait_for_transcript(event: Event, sent_at: float) -> bool:
    """It is written before the first hook."""
    return event.agent.transcript is not None and os.path.exists(event.agent.transcript)


# What Codex does not have, or does not tell.


def attached(prompt: str, cwd: Path) -> tuple[FileUse, ...]:
    return ()


def preamble(event: Event) -> str:
    return ""


def launch_options(event: Event) -> dict[str, str]:
    return {}


def origin(event: Event, options: dict[str, str]) -> Origin | None:
    return None


def rewound_to(event: Event) -> float | None:
    return None


def enabled_plugins(project: Project) -> list[str]:
    return []
