"""Getting a question to the engine: the daemon, starting it and asking it."""
