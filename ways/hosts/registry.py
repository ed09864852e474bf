"""The hosts that we serve, and which of them is asking."""

from typing import Any

from ways.hosts.claude import host as claude
from ways.hosts.codex import host as codex
from ways.hosts.codex import rollout
from ways.hosts.host import Host

DEFAULT: Host = claude  # for a question that no session asks


def of_payload(payload: dict[str, Any]) -> Host:
    """No variable names Codex, and either host may be started from the other's shell."""
    transcript = payload.get("transcript_path", "")
    if transcript is None:  # `codex exec --ephemeral`
        return codex
    return of_transcript(str(transcript))


def of_transcript(path: str) -> Host:
    return codex if rollout.is_one(path) else claude
