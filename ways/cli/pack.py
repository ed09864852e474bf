"""The `ways pack` commands."""

import argparse
from functools import partial
from typing import Any

from ways.authoring import own_config
from ways.authoring.packs import git, record, store
from ways.base import layer, places
from ways.base.errors import WaysError
from ways.base.project import Project, current_project
from ways.catalog import pack_source
from ways.catalog.packs import MAX_PACKS, Pack
from ways.cli.output import add_json, count, print_json, say, table, warn
from ways.trust import gate, pins

EXAMPLE = """\
ways pack add git@example.com:acme/team-ways
ways pack add https://example.com/acme/tools@v2 --path guidance --personal
ways pack list --offline --json
ways pack update team-ways --dry-run
ways pack remove team-ways
ways pack sync"""

_NO_PACKS = "There are no packs. Add one with `ways pack add URL`."
_TIMEOUT = 10.0  # seconds, to ask a repository whether a pack is behind
_AT_ONCE = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    verb = parser.get_default("subcommand")
    if verb == "add":
        add("url", metavar="URL[@REF]", help="a repository, and a branch, tag or commit of it")
        add("--path", default="", metavar="DIR", help="its folder of ways (default: looked for)")
        add("--name", default="", help="what to call it (default: the repository's name)")
    elif verb == "list":
        add("--offline", action="store_true", help="ask no repository")
        add_json(parser)
    elif verb == "update":
        add("names", nargs="*", metavar="NAME", help="the packs to update (default: all)")
        add("--dry-run", action="store_true", help="show the changes and record nothing")
    elif verb == "remove":
        add("name", metavar="NAME", help="as `ways pack list` gives it, or its URL")
    add("--personal", action="store_true", help="your own packs, which apply in every project")


def run(args: argparse.Namespace) -> int:
    project = current_project()
    if args.subcommand == "add":
        _add(args, project)
        return 0
    recorded = record.everything(project, args.personal)
    warn(map(str, recorded.problems))
    if args.subcommand == "remove":
        pack = record.named(recorded.packs, args.name)
        record.remove(pack, project)
        say(f"Removed {pack.name} from {places.pretty(own_config.file_for(pack.owner, project))}.")
        return 0
    if args.subcommand == "list":
        _list(recorded, args.offline, args.json)
        return 0
    chosen = [record.named(recorded.packs, name) for name in getattr(args, "names", ())]
    failed = bool(recorded.problems)
    if not recorded.packs and not failed:
        say(_NO_PACKS)
    for pack in chosen or recorded.packs:
        try:
            if args.subcommand == "update":
                _update(pack, project, args.dry_run)
            else:
                _sync(pack, project)
        except (WaysError, OSError) as error:  # one pack that fails does not stop the others
            warn([f"{pack.name}: {error}"])
            failed = True
    return int(failed)


def _fetched(pack: Pack, commit: str = "") -> Pack:
    """At that commit, or at the one that its ref names now."""
    pack, warnings = store.fetch(pack, commit or git.latest(pack) or pack.ref)
    warn(warnings)
    return pack


def _add(args: argparse.Namespace, project: Project) -> None:
    owner = layer.personal() if args.personal else own_config.owner_at(project, project.nearest)
    pack = _fetched(record.from_typed(owner, args.url, args.path, args.name))
    _require_room(pack, record.of_owner(owner).packs)
    ways = store.ways_in(pack)
    if not ways:
        raise WaysError(f'{pack.url} has no ways in "{pack.path}"; name their folder with --path')
    record.save(pack, project)
    file = places.pretty(own_config.file_for(owner, project))
    say(f"Added {pack.name} at {pack.commit[:7]} to {file}: {count(len(ways), 'way')}.")
    if pack.url != pack.url_with_login:
        say("The login in the URL was not recorded; later fetches need git's credential helper.")
    if not args.personal and pack_source.is_local(pack.url):
        say("That is a folder on this machine. To share the pack, push it and add it by its URL instead.")
    elif not args.personal:
        say("Commit that file. Teammates get the same ways with `ways pack sync`.")
    _say_if_untrusted(pack)


def _require_room(pack: Pack, others: list[Pack]) -> None:
    """Adding the same folder of the same repository again moves it to the new ref."""
    if other := next((other for other in others if other.name == pack.name), None):
        if other.location == pack.location and other.path in ("", pack.path):
            return
        raise WaysError(f"there is already a pack called {pack.name}; remove it, or give this one a --name")
    if len(others) >= MAX_PACKS:
        raise WaysError(f"there are already {MAX_PACKS} packs; remove one first")


def _list(recorded: record.Recorded, offline: bool, as_json: bool) -> None:
    from concurrent.futures import ThreadPoolExecutor  # slow to import

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        described = list(pool.map(partial(_describe, offline=offline), recorded.packs))
    if as_json:
        print_json(described)
    elif described:
        table(map(_row, described), ("NAME", "LAYER", "URL", "REF", "COMMIT", "WAYS", "STATE"))
    elif not recorded.problems:
        say(_NO_PACKS)
    warn(f"{pack['name']}: {pack['error']}" for pack in described if pack["error"])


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
        "ways": sorted(store.ways_in(pack)),
        "held_scripts": _untrusted_scripts(pack),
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
        states.append(f"{count(pack['held_scripts'], 'script')} not trusted")
    commit = (pack["commit"] or "-")[:7]
    ways = str(len(pack["ways"])) if pack["synced"] else "-"
    return [pack["name"], pack["layer"], pack["url"], pack["ref"] or "-", commit, ways, ", ".join(states)]


def _sync(pack: Pack, project: Project) -> None:
    if pack.is_synced:
        say(f"{pack.name}: already has {pack.commit[:7]}")
    elif pack.commit:
        _fetched(pack, pack.commit)
        say(f"{pack.name}: fetched {pack.commit[:7]} from {pack.url}")
    else:
        pack = _fetched(pack)
        record.save(pack, project)
        say(f"{pack.name}: fetched {pack.commit[:7]} from {pack.url}, and recorded that commit")
    _say_if_untrusted(pack)


def _update(old: Pack, project: Project, dry: bool) -> None:
    new = _fetched(old)
    if new.commit == old.commit:
        say(f"{old.name}: up to date at {old.commit[:7]}")
    else:
        _say_changes(old, new)
    if dry:
        return
    if new != old:
        record.save(new, project)
    _say_if_untrusted(new)


def _say_changes(old: Pack, new: Pack) -> None:
    try:
        if old.commit:
            store.fetch(old, old.commit)
    except WaysError:
        warn([f"{old.name}: {old.commit[:7]} can no longer be fetched, so everything is shown as added"])
    say(f"{old.name}: {old.commit[:7] or 'nothing'} -> {new.commit[:7]}")
    rows = [(f"  {how}", kind, name) for how, kind, name in store.changes(old, new)]
    table(rows)
    if not rows:
        say("  no way or script changed")


def _untrusted_scripts(pack: Pack) -> int:
    standing = gate.Standing(pack.layer)
    return sum(standing.refusal(script) is not None for script in pins.scripts(pack.entry))


def _say_if_untrusted(pack: Pack) -> None:
    if untrusted := _untrusted_scripts(pack):
        command = gate.Standing(pack.layer).command
        folder = places.pretty(pack.layer.path)
        say(f"{count(untrusted, 'script')} will not run until you read {folder} and run `{command}`.")
