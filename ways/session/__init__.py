"""Who has been shown what, and the event log."""
