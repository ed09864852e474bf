"""Let a project's scripts run, or stop them.

Trust pins their files as they are now. One that changes later does not run until you trust it again,
and then you are shown the change. Every version that you have trusted stays trusted until `ways untrust`.
A new include of a file that the project does not share waits for that too.
"""

import argparse
from collections.abc import Iterable
from difflib import unified_diff
from itertools import chain
from pathlib import Path

from ways.authoring.packs import record
from ways.base import layer, places
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.paths import real_path
from ways.base.project import current_project, project_around
from ways.catalog import includes
from ways.catalog.confinement import Read
from ways.catalog.packs import Pack
from ways.cli.output import count, say, warn
from ways.trust import gate, pins

EXAMPLE = "ways trust\nways trust ~/src/app --no-pin\nways untrust ~/src/app"
_DIFF_FILES = 20
_DIFF_LINES = 60  # of each file
_DIFF_WIDTH = 300


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the project (default: this one)")
    if parser.get_default("subcommand") == "trust":
        parser.add_argument("--no-pin", action="store_true", help="trust the path, whatever it comes to hold")
    parser.add_argument("--personal", action="store_true", help="only your own packs, and no project")


def _project_at(path: str | None) -> Path:
    return Path(real_path(Path(path).expanduser() if path else current_project().nearest))


def run(args: argparse.Namespace) -> int:
    return _trust(args) if args.subcommand == "trust" else _untrust(args)


def _untrust(args: argparse.Namespace) -> int:
    if args.personal:
        pins.forget_packs(None)
        say("Your own packs are no longer trusted.")
        return 0
    project = _project_at(args.path)
    was_trusted = gate.is_trusted(project)
    gate.revoke(project)
    if entry := gate.entry_of(project):
        raise WaysError(f"{project} is trusted along with {entry.listed}; run `ways untrust` there")
    say(f"{project} is no longer trusted." if was_trusted else f"{project} was not trusted.")
    return 0


def _trust(args: argparse.Namespace) -> int:
    project = _project_at(None if args.personal else args.path)
    if not project.is_dir():
        raise WaysError(f"{project} is not a folder")
    folders = [] if args.personal else gate.covered_by(project)
    # Not the packs that a worktree takes from its main checkout, which are trusted there.
    owners = [*map(gate.project_layer, folders), layer.personal()]
    packs = [pack for owner in owners for pack in _packs_of(owner)]
    _say_scripts(project, folders, packs)
    reads = {folder: _reads_of_folder(folder) for folder in folders}
    pack_reads = {pack: _reads_of_pack(pack.layer, project) for pack in packs}
    _say_reads(chain(*reads.values(), *pack_reads.values()), project)
    if folders:
        reached = {folder: [read.pin for read in found] for folder, found in reads.items()}
        gate.grant(project, not args.no_pin, reached)
    for pack, found in pack_reads.items():
        pins.of_pack(pack.layer, pack.owner.folder).save(read.pin for read in found)
    if folders:
        later = "runs without asking" if args.no_pin else "is not trusted until you run `ways trust` again"
        say(f"Trusted {project}. A new or changed script {later}.")
        if args.no_pin and packs:
            say("A pack's scripts are pinned all the same.")
    return 0


def _packs_of(owner: Layer) -> list[Pack]:
    """What is not here cannot be read, and so cannot be trusted."""
    packs = record.of_owner(owner).packs
    warn(str(pack.unsynced()) for pack in packs if not pack.is_synced)
    return [pack for pack in packs if pack.is_synced]


def _say_scripts(project: Path, folders: list[Path], packs: list[Pack]) -> None:
    """What has changed since the last time, and then all that will be able to run."""
    scripts, helpers = [], 0
    for folder in folders:
        pinned = gate.pins_of(folder)
        _say_news(pinned, str(folder))
        for name in pinned.names:
            if name.lower().endswith(".md") or pins.is_litter(name):
                continue
            if not pins.is_entry_point(name):
                helpers += 1
                continue
            changed = pinned.changed_for(folder / name)
            note = f"  ({changed} changed)" if changed else ""
            scripts.append(f"  {(folder / name).relative_to(project)}{note}")
    for pack in packs:
        root = pack.layer
        trusted = gate.Standing(root).pins
        if trusted:
            _say_news(trusted, f"the pack {pack.name}")
        for script in pins.scripts(pack.entry):
            note = "  (changed)" if trusted and trusted.changed_for(script) else ""
            scripts.append(f"  {root.label}: {script.relative_to(root.path)}{note}")
    if scripts:
        say("These can now run, with your permissions:", *scripts)
    else:
        say("This project has no scripts yet." if folders else "Your own packs have no scripts.")
    if helpers:
        say(f"  and {count(helpers, 'other file')} beside them, which they may use")


def _say_news(pinned: pins.Pins, where: str) -> None:
    changes = pinned.news()
    if changes:
        say(f"Changed since you last trusted {where}:")
    for name, before, now in changes[:_DIFF_FILES]:
        old, new = (text.removesuffix("\n").split("\n") if text else [] for text in (before, now))
        lines = list(unified_diff(old, new, lineterm=""))[2:]
        say(f"  {name}", *(f"    {_fitted(line)}" for line in lines[:_DIFF_LINES]))
        if rest := lines[_DIFF_LINES:]:
            say(f"    and {count(len(rest), 'more line')}; read the file")
    if others := changes[_DIFF_FILES:]:
        say(f"  and {count(len(others), 'more file')}")


def _fitted(line: str) -> str:
    line = line.expandtabs(4)
    return line if len(line) <= _DIFF_WIDTH else f"{line[:_DIFF_WIDTH]}… (the line goes on)"


def _reads_of_folder(folder: Path) -> list[Read]:
    """With those to which its links lead the user's own ways."""
    own = gate.project_layer(folder)
    top = own.top or folder
    roots = [layer.of_project(top, own.under, trusted=True)]
    if not own.under:
        roots += [layer.personal(), layer.shipped()]
    return [read for root in roots for read in includes.private_reads(root, top)]


def _reads_of_pack(pack: Layer, project: Path) -> list[Read]:
    return includes.private_reads(pack, pack.top or project_around(project).root)


def _say_reads(reads: Iterable[Read], project: Path) -> None:
    lines = dict.fromkeys(f"  {_asker(read, project)}: {read.target}" for read in reads)
    if lines:
        say("These can now send a file that the project does not share, whatever it comes to hold:", *lines)


def _asker(read: Read, project: Path) -> str:
    if read.layer.pack:
        return f"{read.layer.label}: {read.asker.relative_to(read.layer.path)}"
    is_inside = read.asker.is_relative_to(project)
    return str(read.asker.relative_to(project)) if is_inside else places.pretty(read.asker)
