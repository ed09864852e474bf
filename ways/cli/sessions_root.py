"""Print the folder that holds scripts' session folders (WAYS_SESSIONS_ROOT)."""

import argparse

from ways.base import places

EXAMPLE = 'ls "$(ways sessions-root)/$CLAUDE_SESSION_ID"'


def run(args: argparse.Namespace) -> int:
    print(places.sessions_root())
    return 0
