"""The hosts that we serve, and which of them is asking."""

from typing import Any

from ways.hosts.claude.host import Claude
from ways.hosts.codex import rollout
from ways.hosts.codex.host import Codex
from ways.hosts.host import Host

DEFAULT = Claude()  # also for a question that no session asks
_CODEX = Codex()
HOSTS = {host.name: host for host in (DEFAULT, _CODEX)}


def of_payload(payload: dict[str, Any]) -> Host:
    """No variable names Codex, and either host may be started from the other's shell."""
    transcript = payload.get("transcript_path", "")
    if transcript is None:  # `codex exec --ephemeral`
        return _CODEX
    return of_transcript(str(transcript))


def of_transcript(path: str) -> Host:
    return _CODEX if rollout.is_one(path) else DEFAULT
