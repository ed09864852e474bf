"""A way for each event that the mod carries."""

MARKERS = ("WORD-WAY", "MACRO-RAN", "HOLD-WAY", "FILE-WAY", "OUTPUT-WAY")


def add(client):
    client.settings(permissions={"allow": ["Bash", "Write"]})
    client.way("word", "pattern: zork\nmacro: append", "WORD-WAY", macro="echo MACRO-RAN")
    client.way("risk", "commands: touch held\nhold: true", "HOLD-WAY")
    client.way("file", "globs: '*.txt'", "FILE-WAY")
    client.way("output", r"output: (no such|missing) widget\b", "OUTPUT-WAY")
