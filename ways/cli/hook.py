"""Answer one Claude Code hook event, given as JSON on standard input.

It always exits 0. `ways install` wires up a faster route to the same code.
"""

import argparse

from ways import client

EXAMPLE = (
    """echo '{"hook_event_name": "UserPromptSubmit", "cwd": "/tmp", "prompt": "commit this"}' | ways hook"""
)


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    client.main()
    return 0
