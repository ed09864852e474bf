"""The bundled checks: typed functions that look at a call before it runs. They run warm, in the daemon."""
