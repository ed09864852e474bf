"""Turn ways off, by id or pattern.

In a pattern, * is one segment of an id and ** is one or more.
"""

import argparse

from ways.cli import enable

EXAMPLE = "ways disable 'softwaredev/code/**'"
configure = enable.configure


def run(args: argparse.Namespace) -> int:
    return enable.run(args, on=False)
