"""Claude Code's past sessions."""
