"""Fetch the recorded commit of each pack that is not on this machine: the project's and your own."""

import argparse
from functools import partial

from ways.authoring.packs import record, store
from ways.base.project import Project, current_project
from ways.catalog.packs import Pack
from ways.cli import pack_output
from ways.cli.output import say, warn

EXAMPLE = "ways pack sync"
configure = pack_output.add_personal


def run(args: argparse.Namespace) -> int:
    project = current_project()
    recorded = pack_output.read_record(project, args.personal)
    if not recorded.packs and not recorded.problems:
        say(pack_output.NO_PACKS)
    went_well = pack_output.for_each(recorded.packs, partial(_sync, project=project))
    return int(not went_well or bool(recorded.problems))


def _sync(pack: Pack, project: Project) -> None:
    if pack.is_synced:
        say(f"{pack.name}: already has {pack.commit[:7]}")
    elif pack.commit:
        warn(store.sync(pack))
        say(f"{pack.name}: fetched {pack.commit[:7]} from {pack.url}")
    else:
        pack, warnings = store.newest(pack)
        warn(warnings)
        record.save(pack, project)
        say(f"{pack.name}: fetched {pack.commit[:7]} from {pack.url}, and recorded that commit")
    pack_output.say_if_held(pack)
