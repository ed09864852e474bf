"""Let a project's scripts run, with those of its packs and your own packs.

Their files are pinned as they are now. One that changes later is held until you trust it again.
"""

import argparse
from itertools import chain
from pathlib import Path

from ways.authoring.packs import record
from ways.base import layer, pack_trust, pins, trust
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.catalog.packs import Pack
from ways.cli.output import count, say, warn

EXAMPLE = "ways trust\nways trust ~/src/app --no-pin"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the project (default: this one)")
    parser.add_argument("--no-pin", action="store_true", help="trust the path, whatever it comes to hold")
    parser.add_argument("--personal", action="store_true", help="only your own packs, and no project")


def project_at(path: str | None) -> Path:
    return Path(path).expanduser().resolve() if path else current_project().nearest.resolve()


def _may_be_run(name: str) -> bool:
    return not name.lower().endswith(".md") and not pins.is_litter(name)


def run(args: argparse.Namespace) -> int:
    personal = _with_files(record.of_owner(layer.personal()).packs)
    if args.personal:
        return _trust_personal(personal)
    project = project_at(args.path)
    if not project.is_dir():
        raise WaysError(f"{project} is not a folder")
    folders = trust.covered_by(project)
    scripts, helpers = [], 0
    for folder in folders:
        compared = trust.comparison(folder)
        for name in filter(_may_be_run, pins.contents(folder)):
            if not pins.is_entry_point(name):
                helpers += 1
                continue
            changed = compared.changed_for(folder / name)
            was_held = f"  (was held: {changed} changed)" if changed else ""
            scripts.append(f"  {(folder / name).relative_to(project)}{was_held}")
    packs: dict[Path | None, list[Pack]] = {folder: _packs_of(folder) for folder in folders}
    packs[None] = personal
    for pack in chain(*packs.values()):
        scripts += _script_lines(pack)
    say("These can now run, with your permissions:" if scripts else "This project has no scripts yet.")
    for line in scripts:
        say(line)
    if helpers:
        say(f"  and {count(helpers, 'other file')} beside them, which they may use")
    trust.grant(project, pin=not args.no_pin, covered=folders)
    for owner, owned in packs.items():
        for pack in owned:
            pack_trust.save(pack.layer, owner)
    later = "runs without asking" if args.no_pin else "is held until you run `ways trust` again"
    say(f"Trusted {project}. A new or changed script {later}.")
    if args.no_pin and any(packs.values()):
        say("A pack's scripts are pinned all the same.")
    return 0


def _packs_of(folder: Path) -> list[Pack]:
    """Not those that a worktree takes from its main checkout, which are trusted there."""
    return _with_files(record.of_owner(trust.project_layer(folder)).packs)


def _with_files(packs: list[Pack]) -> list[Pack]:
    """What is not here cannot be read, and so cannot be trusted."""
    warn(str(pack.unsynced()) for pack in packs if not pack.is_synced)
    return [pack for pack in packs if pack.is_synced]


def _script_lines(pack: Pack) -> list[str]:
    root = pack.layer
    compared = trust.pack_comparison(root)
    lines = []
    for script in pack_trust.scripts(root):
        was_held = "  (was held)" if compared and compared.changed_for(script) else ""
        lines.append(f"  {root.label}: {script.relative_to(root.path)}{was_held}")
    return lines


def _trust_personal(packs: list[Pack]) -> int:
    scripts = list(chain(*map(_script_lines, packs)))
    say("These can now run, with your permissions:" if scripts else "Your own packs have no scripts.")
    for line in scripts:
        say(line)
    for pack in packs:
        pack_trust.save(pack.layer, None)
    return 0
