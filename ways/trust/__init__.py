"""Whose scripts may run and whose private files may be sent: the gate, the list and the pins."""
