"""List the packs, and ask their repositories which are behind."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from ways.authoring.packs import changes, git, record
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.catalog.packs import Pack
from ways.cli import pack_output
from ways.cli.output import add_json, count, print_json, say, table, warn

EXAMPLE = "ways pack list\nways pack list --offline --json"
_TIMEOUT = 10.0  # seconds
_AT_ONCE = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--offline", action="store_true", help="ask no repository")
    pack_output.add_personal(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    recorded = record.everything(current_project(), args.personal)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        described = list(pool.map(partial(_describe, offline=args.offline), recorded.packs))
    if args.json:
        print_json(described)
    elif described:
        table(map(_row, described), ("NAME", "LAYER", "URL", "REF", "COMMIT", "WAYS", "STATE"))
    elif not recorded.problems:
        say(pack_output.NO_PACKS)
    warn(f"{pack['name']}: {pack['error']}" for pack in described if pack["error"])
    warn(map(str, recorded.problems))
    return 0


def _describe(pack: Pack, offline: bool) -> dict[str, Any]:
    latest = error = None
    if not offline:
        try:
            latest = git.latest(pack, _TIMEOUT) or pack.commit
        except WaysError as failure:
            error = str(failure)
    return {
        "name": pack.name,
        "layer": pack.owner.name,
        "file": pack.owner.config_file,
        "url": pack.url,
        "ref": pack.ref or None,
        "path": pack.path or None,
        "commit": pack.commit or None,
        "synced": pack.is_synced,
        "folder": pack.layer.path,
        "ways": sorted(changes.ways_in(pack)),
        "held_scripts": pack_output.held_scripts(pack),
        "latest": latest,
        "behind": latest != pack.commit if latest else None,
        "error": error,
    }


def _row(pack: dict[str, Any]) -> list[str]:
    states = []
    if not pack["synced"]:
        states.append("not synced")
    if pack["behind"]:
        states.append(f"behind {pack['latest'][:7]}")
    elif pack["latest"]:
        states.append("up to date")
    else:
        states.append("not checked")
    if pack["held_scripts"]:
        states.append(f"{count(pack['held_scripts'], 'script')} held")
    commit = (pack["commit"] or "-")[:7]
    ways = str(len(pack["ways"])) if pack["synced"] else "-"
    return [pack["name"], pack["layer"], pack["url"], pack["ref"] or "-", commit, ways, ", ".join(states)]
