"""Which session a command is run from."""

import os

from ways.hosts.fields import safe_name


def current_session() -> str:
    """As told to a macro, or to Claude's Bash tool; empty outside a session."""
    return safe_name(os.environ.get("CLAUDE_SESSION_ID") or os.environ.get("CLAUDE_CODE_SESSION_ID", ""))
