"""Stop a project's scripts from running."""

import argparse

from ways.base import trust
from ways.cli.output import say
from ways.cli.trust import project_at

EXAMPLE = "ways untrust ~/src/app"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the project (default: this one)")


def run(args: argparse.Namespace) -> int:
    project = project_at(args.path)
    say(f"{project} is no longer trusted." if trust.revoke(project) else f"{project} was not trusted.")
    return 0
