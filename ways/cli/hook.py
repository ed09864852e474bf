"""Answer one Claude Code hook event, given as JSON on standard input.

It always exits 0. `ways install` wires up a faster route to the same code.
"""

import os
from typing import TYPE_CHECKING, NoReturn

from ways import link

if TYPE_CHECKING:
    import argparse

EXAMPLE = (
    """echo '{"hook_event_name": "UserPromptSubmit", "cwd": "/tmp", "prompt": "commit this"}' | ways hook"""
)


def configure(parser: "argparse.ArgumentParser") -> None:
    pass


def run(args: "argparse.Namespace") -> int:
    answer()


def answer() -> NoReturn:
    try:
        if unanswered := link.try_hook():
            from ways.transport import asking

            asking.hook(*unanswered)
    finally:
        os._exit(0)
