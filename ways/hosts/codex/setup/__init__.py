"""Installing ways in Codex, and diagnosing that."""
