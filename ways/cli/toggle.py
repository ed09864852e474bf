"""Turn ways on or off, by id or pattern.

In a pattern, * is one segment of an id and ** is one or more.
"""

import argparse
from shlex import quote

from ways.authoring import own_config
from ways.base import layer, places
from ways.base.errors import WaysError
from ways.base.project import Project, current_project
from ways.catalog import config_edit
from ways.cli.output import count, say, warn
from ways.transport.asking import query

EXAMPLE = "ways enable softwaredev/delivery/commits --project\nways disable 'softwaredev/code/**'"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pattern", metavar="PATTERN", help="a whole id, as `ways list` gives it, or a pattern"
    )
    parser.add_argument("--project", action="store_true", help="write .claude/ways.yaml, not your own config")


def run(args: argparse.Namespace) -> int:
    on = args.subcommand == "enable"
    project, pattern = current_project(), args.pattern.strip("/")
    _refuse_folder_and_id(pattern, project, on)
    owner = own_config.owner_at(project, project.nearest) if args.project else layer.personal()
    path = own_config.file_for(owner, project)
    with own_config.editing(owner, project) as document:
        config_edit.set_toggle(document, pattern, on)
    standing = query("standing of pattern", pattern=pattern)
    covered = standing["why_off"]
    say(f"{pattern}: {'on' if on else 'off'} in {places.pretty(path)} ({count(len(covered), 'way')} here)")
    for way_id, reason in covered.items():
        if on and reason:
            warn([f"{way_id} is still off: {reason}"])
        elif not on and not reason:
            warn([f"{way_id} is still on: a closer toggle decides"])
    for way_id in standing["overruled"]:
        warn([f"{way_id} still holds, until you run `ways trust`"])
    if standing["meant"]:
        warn([f"no way here has that id; did you mean '{standing['meant']}'?"])
    elif not covered:
        warn(["no way here has that id"])
    return 0


def _refuse_folder_and_id(pattern: str, project: Project, on: bool) -> None:
    """Other commands name a nested way FOLDER:ID, but a toggle written so would cover nothing."""
    under, colon, way_id = pattern.rpartition(":")
    folder = project.checkout / under
    if not colon or not places.project_ways(folder).is_dir():
        return
    command = f"ways {'enable' if on else 'disable'} {quote(way_id)} --project"
    raise WaysError(f"a toggle names no folder; in {places.pretty(folder)}, run `{command}`")
