"""Turn ways on or off, by id or pattern.

In a pattern, * is one segment of an id and ** is one or more.
"""

import argparse
from difflib import get_close_matches
from shlex import quote

from ways.authoring import own_config
from ways.base import layer, places
from ways.base.errors import WaysError
from ways.base.project import Project, current_project
from ways.catalog import config_edit, layers, toggles
from ways.cli.output import count, say, warn

EXAMPLE = "ways enable softwaredev/delivery/commits --project\nways disable 'softwaredev/code/**'"


def configure(parser: argparse.ArgumentParser) -> None:
    about = "a whole id, as `ways list` gives it, or a pattern"
    parser.add_argument("pattern", metavar="PATTERN", help=about)
    parser.add_argument("--project", action="store_true", help="write .claude/ways.yaml, not your own config")


def run(args: argparse.Namespace) -> int:
    on = args.subcommand == "enable"
    project, pattern = current_project(), args.pattern.strip("/")
    _refuse_folder_and_id(pattern, project, on)
    owner = own_config.owner_at(project, project.nearest) if args.project else layer.personal()
    path = own_config.file_for(owner, project)
    with own_config.editing(owner, project) as document:
        config_edit.set_toggle(document, pattern, on)
    catalog = layers.load(project)
    ids = [way.id for way in catalog.ways()]
    covered = [way_id for way_id in ids if toggles.matches(pattern, way_id)]
    say(f"{pattern}: {'on' if on else 'off'} in {places.pretty(path)} ({count(len(covered), 'way')} here)")
    for way_id in covered:
        reason = catalog.config.why_off(way_id)
        if on and reason:
            warn([f"{way_id} is still off: {reason}"])
        elif not on and not reason:
            warn([f"{way_id} is still on: a closer toggle decides"])
        if way_id in catalog.overruled:
            warn([f"{way_id} still holds, until you run `ways trust`"])
    if not covered:
        warn([f"no way here has that id{_suggestion(pattern, ids)}"])
    return 0


def _suggestion(pattern: str, ids: list[str]) -> str:
    meant = [f"{pattern}/**" for way_id in ids if way_id.startswith(f"{pattern}/")]
    meant += [way_id for way_id in ids if way_id.endswith(f"/{pattern}")]
    meant += get_close_matches(pattern, ids, n=1)
    return f"; did you mean '{meant[0]}'?" if meant else ""


def _refuse_folder_and_id(pattern: str, project: Project, on: bool) -> None:
    """Other commands name a nested way FOLDER:ID, but a toggle written so would cover nothing."""
    under, colon, way_id = pattern.rpartition(":")
    folder = project.checkout / under
    if not colon or not places.project_ways(folder).is_dir():
        return
    command = f"ways {'enable' if on else 'disable'} {quote(way_id)} --project"
    raise WaysError(f"a toggle names no folder; in {places.pretty(folder)}, run `{command}`")
