"""Installing ways in Claude Code, and diagnosing that."""
