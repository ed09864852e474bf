"""Scripts: the trust gate, their environment, and the one function that runs a process."""
