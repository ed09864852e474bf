"""Stop a project's scripts from running."""

import argparse

from ways.base.errors import WaysError
from ways.cli.output import say
from ways.cli.trust import project_at
from ways.trust import gate, pack_trust

EXAMPLE = "ways untrust ~/src/app"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the project (default: this one)")
    parser.add_argument("--personal", action="store_true", help="your own packs, and no project")


def run(args: argparse.Namespace) -> int:
    if args.personal:
        pack_trust.forget(None)
        say("Your own packs are no longer trusted.")
        return 0
    project = project_at(args.path)
    was_trusted = gate.is_trusted(project)
    gate.revoke(project)
    if vouched := gate.voucher(project):
        raise WaysError(f"{project} is trusted along with {vouched.listed}; run `ways untrust` there")
    say(f"{project} is no longer trusted." if was_trusted else f"{project} was not trusted.")
    return 0
