"""Turn ways on, by id or pattern.

In a pattern, * is one segment of an id and ** is one or more.
"""

import argparse

from ways.base import layer, places
from ways.base.project import current_project
from ways.cli.output import count, say, warn

EXAMPLE = "ways enable softwaredev/delivery/commits --project"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pattern", metavar="PATTERN")
    parser.add_argument("--project", action="store_true", help="write .claude/ways.yaml, not your own config")


def run(args: argparse.Namespace, on: bool = True) -> int:
    from ways.authoring import own_config
    from ways.catalog import config_edit, layers, toggles

    project, pattern = current_project(), args.pattern.strip("/")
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
    for way_id in covered:
        if way_id in catalog.overruled:
            warn([f"{way_id} still holds, until you run `ways trust`"])
    if not covered:
        warn([_no_such_way(pattern, ids)])
    return 0


def _no_such_way(pattern: str, ids: list[str]) -> str:
    message = "no way here has that id"
    if any(way_id.startswith(f"{pattern}/") for way_id in ids):
        return f"{message}; did you mean '{pattern}/**'?"
    for way_id in ids:
        if way_id.endswith(f"/{pattern}"):
            return f"{message}; did you mean '{way_id}'?"
    return message
