"""Which session a command is run from."""

import os

from ways.hosts.fields import safe_name


def current_session() -> str:
    """As told to a macro, or to the agent's shell; empty outside a session."""
    for name in ("CLAUDE_SESSION_ID", "CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID"):
        if os.environ.get(name):
            return safe_name(os.environ[name])
    return ""
