"""Stop a project's scripts from running."""

import argparse

from ways.base import trust
from ways.base.errors import WaysError
from ways.cli.output import say
from ways.cli.trust import project_at

EXAMPLE = "ways untrust ~/src/app"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the project (default: this one)")


def run(args: argparse.Namespace) -> int:
    project = project_at(args.path)
    was_trusted = trust.is_trusted(project)
    trust.revoke(project)
    if vouched := trust.voucher(project):
        raise WaysError(f"{project} is trusted along with {vouched.listed}; run `ways untrust` there")
    say(f"{project} is no longer trusted." if was_trusted else f"{project} was not trusted.")
    return 0
