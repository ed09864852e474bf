"""Stop using a pack."""

import argparse

from ways.authoring import own_config
from ways.authoring.packs import record
from ways.base import places
from ways.base.project import current_project
from ways.cli import pack_output
from ways.cli.output import say

EXAMPLE = "ways pack remove team-ways"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="as `ways pack list` gives it, or its URL")
    pack_output.add_personal(parser)


def run(args: argparse.Namespace) -> int:
    project = current_project()
    recorded = pack_output.read_record(project, args.personal)
    pack = record.named(recorded.packs, args.name)
    record.remove(pack, project)
    say(f"Removed {pack.name} from {places.pretty(own_config.file_for(pack.owner, project))}.")
    return 0
