"""Move packs to the commit that their ref names now, and show what changed."""

import argparse
from functools import partial

from ways.authoring.packs import changes, record, store
from ways.base.errors import WaysError
from ways.base.project import Project, current_project
from ways.catalog.packs import Pack
from ways.cli import pack_output
from ways.cli.output import say, table, warn

EXAMPLE = "ways pack update\nways pack update team-ways --dry-run"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="the packs to update (default: all)")
    parser.add_argument("--dry-run", action="store_true", help="show the changes and record nothing")
    pack_output.add_personal(parser)


def run(args: argparse.Namespace) -> int:
    project = current_project()
    recorded = pack_output.read_record(project, args.personal)
    chosen = [record.named(recorded.packs, name) for name in args.names] or recorded.packs
    if not chosen and not recorded.problems:
        say(pack_output.NO_PACKS)
    went_well = pack_output.for_each(chosen, partial(_update, project=project, dry=args.dry_run))
    return int(not went_well or bool(recorded.problems))


def _update(old: Pack, project: Project, dry: bool) -> None:
    new, warnings = store.newest(old)
    warn(warnings)
    is_current = new.commit == old.commit
    if is_current:
        say(f"{old.name}: up to date at {old.commit[:7]}")
    else:
        _fetch_to_compare(old)
        say(f"{old.name}: {old.commit[:7] or 'nothing'} -> {new.commit[:7]}")
        _say_changes(old, new)
    if dry:
        return
    if new != old:
        record.save(new, project)
    pack_output.say_if_held(new)


def _fetch_to_compare(old: Pack) -> None:
    if old.is_synced or not old.commit:
        return
    try:
        store.sync(old)
    except WaysError:
        warn([f"{old.name}: {old.commit[:7]} can no longer be fetched, so everything is shown as added"])


def _say_changes(old: Pack, new: Pack) -> None:
    found = changes.between(old, new)
    table((f"  {change.how}", change.kind, change.name) for change in found)
    if not found:
        say("  no way or script changed")
