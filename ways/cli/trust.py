"""Let a project's scripts run, or stop them.

Trust pins their files as they are now. One that changes later does not run until you trust it again,
and then you are shown the change. Every version that you have trusted stays trusted until `ways untrust`.
A new include of a file that the project does not share waits for that too.
"""

import argparse
from collections.abc import Iterable
from difflib import unified_diff
from itertools import chain, filterfalse
from pathlib import Path

from ways.authoring.packs import record
from ways.base import layer, places
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.paths import real_path
from ways.base.project import current_project, project_around
from ways.catalog import includes
from ways.catalog.confinement import Read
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
    folders = {} if args.personal else {each: gate.project_layer(each) for each in gate.covered_by(project)}
    # Not the packs that a worktree takes from its main checkout, which are trusted there.
    packs = [pack for owner in (*folders.values(), layer.personal()) for pack in _packs_of(owner)]
    roots = [*folders.values(), *packs]
    _say_scripts(project, roots, args.personal)
    reads = {root: _reads_of(root, project) for root in roots}
    _say_reads(chain(*reads.values()), project)
    if folders:
        reached = {folder: [read.pin for read in reads[root]] for folder, root in folders.items()}
        gate.grant(project, not args.no_pin, reached)
    for pack in packs:
        pins.of(pack, pack.folder).save(read.pin for read in reads[pack])
    if folders:
        later = "runs without asking" if args.no_pin else "is not trusted until you run `ways trust` again"
        say(f"Trusted {project}. A new or changed script {later}.")
        if args.no_pin and packs:
            say("A pack's scripts are pinned all the same.")
    return 0


def _packs_of(owner: Layer) -> list[Layer]:
    """What is not here cannot be read, and so cannot be trusted."""
    packs = record.of_owner(owner).packs
    warn(str(pack.unsynced()) for pack in packs if not pack.is_synced)
    return [pack.layer for pack in packs if pack.is_synced]


def _say_scripts(project: Path, roots: list[Layer], personal: bool) -> None:
    """What has changed since the last time, and then all that will be able to run."""
    scripts, helpers = [], 0
    for root in roots:
        pinned = gate.Standing(root).pins
        _say_news(pinned, f"the pack {root.pack}" if root.pack else str(root.folder))
        for name in filterfalse(pins.is_litter, pinned.names):
            if pins.is_entry_point(name):
                script = pinned.project / name
                changed = pinned.changed_for(script)
                note = "  (changed)" if root.pack else f"  ({changed} changed)"
                scripts.append(f"  {_shown(script, root, project)}{note if changed else ''}")
            elif not root.pack and not name.lower().endswith(".md"):
                helpers += 1
    if scripts:
        say("These can now run, with your permissions:", *scripts)
    else:
        say("Your own packs have no scripts." if personal else "This project has no scripts yet.")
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


def _reads_of(root: Layer, project: Path) -> list[Read]:
    """A project's come with those to which its links lead the user's own ways."""
    top = root.top or project_around(project).root
    askers = [root if root.pack else layer.of_project(top, root.under, trusted=True)]
    if not root.pack and not root.under:
        askers += [layer.personal(), layer.shipped()]
    return [read for asker in askers for read in includes.private_reads(asker, top)]


def _say_reads(reads: Iterable[Read], project: Path) -> None:
    lines = dict.fromkeys(f"  {_shown(read.asker, read.layer, project)}: {read.target}" for read in reads)
    if lines:
        say("These can now send a file that the project does not share, whatever it comes to hold:", *lines)


def _shown(path: Path, root: Layer, project: Path) -> str:
    if root.pack:
        return f"{root.label}: {path.relative_to(root.path)}"
    return str(path.relative_to(project)) if path.is_relative_to(project) else places.pretty(path)
