"""Answer one Claude Code hook event, given as JSON on standard input.

It always exits 0. `ways install` wires up a faster route to the same code.
"""

import os
from typing import NoReturn

from ways import link

EXAMPLE = (
    """echo '{"hook_event_name": "UserPromptSubmit", "cwd": "/tmp", "prompt": "commit this"}' | ways hook"""
)


def run(args: object) -> NoReturn:
    try:
        if unanswered := link.try_hook():
            from ways.transport import asking

            asking.hook(*unanswered)
    finally:
        os._exit(0)
