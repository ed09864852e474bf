"""What the `ways pack` commands have in common."""

import argparse
from collections.abc import Callable, Iterable

from ways.authoring.packs import record
from ways.base import places
from ways.base.errors import WaysError
from ways.base.project import Project
from ways.catalog.packs import Pack
from ways.cli.output import count, say, warn
from ways.trust import gate, pack_trust

NO_PACKS = "There are no packs. Add one with `ways pack add URL`."


def add_personal(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--personal", action="store_true", help="only your own packs")


def read_record(project: Project, personal_only: bool) -> record.Recorded:
    """Warns of each entry that cannot be read."""
    recorded = record.everything(project, personal_only)
    warn(map(str, recorded.problems))
    return recorded


def held_scripts(pack: Pack) -> int:
    layer = pack.layer
    compared = gate.pack_comparison(layer)
    return sum(gate.refusal(script, layer, compared) is not None for script in pack_trust.scripts(layer))


def say_if_held(pack: Pack) -> None:
    held = held_scripts(pack)
    if held:
        command = gate.command_for(pack.layer)
        folder = places.pretty(pack.layer.path)
        say(f"{count(held, 'script')} will not run until you read {folder} and run `{command}`.")


def for_each(packs: Iterable[Pack], action: Callable[[Pack], None]) -> bool:
    """One pack that fails does not stop the others. Returns whether none failed."""
    all_went_well = True
    for pack in packs:
        try:
            action(pack)
        except (WaysError, OSError) as error:
            warn([f"{pack.name}: {error}"])
            all_went_well = False
    return all_went_well
