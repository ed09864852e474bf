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
from ways.base.project import current_project, project_around
from ways.catalog import private_reads
from ways.catalog.confinement import Read
from ways.catalog.packs import Pack
from ways.cli.output import count, say, warn
from ways.trust import gate, pack_trust, pins

EXAMPLE = "ways trust\nways trust ~/src/app --no-pin\nways untrust ~/src/app"
_CAN_RUN = "These can now run, with your permissions:"
_DIFF_FILES = 20
_DIFF_LINES = 60  # of each file
_DIFF_WIDTH = 300


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the project (default: this one)")
    if parser.get_default("subcommand") == "trust":
        parser.add_argument("--no-pin", action="store_true", help="trust the path, whatever it comes to hold")
    parser.add_argument("--personal", action="store_true", help="only your own packs, and no project")


def _project_at(path: str | None) -> Path:
    return Path(path).expanduser().resolve() if path else current_project().nearest.resolve()


def _may_be_run(name: str) -> bool:
    return not name.lower().endswith(".md") and not pins.is_litter(name)


def run(args: argparse.Namespace) -> int:
    return _trust(args) if args.subcommand == "trust" else _untrust(args)


def _untrust(args: argparse.Namespace) -> int:
    if args.personal:
        pack_trust.forget(None)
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
    personal = _with_files(record.of_owner(layer.personal()).packs)
    if args.personal:
        return _trust_personal(personal)
    project = _project_at(args.path)
    if not project.is_dir():
        raise WaysError(f"{project} is not a folder")
    folders = gate.covered_by(project)
    scripts, helpers = [], 0
    for folder in folders:
        compared = gate.comparison(folder)
        for name in filter(_may_be_run, pins.contents(folder)):
            if not pins.is_entry_point(name):
                helpers += 1
                continue
            changed = compared.changed_for(folder / name)
            note = f"  ({changed} changed)" if changed else ""
            scripts.append(f"  {(folder / name).relative_to(project)}{note}")
    packs: dict[Path | None, list[Pack]] = {folder: _packs_of(folder) for folder in folders}
    packs[None] = personal
    for pack in chain(*packs.values()):
        scripts += _script_lines(pack)
    for folder in folders:
        _say_news(gate.comparison(folder), str(folder))
    _say_news_of_packs(chain(*packs.values()))
    say(_CAN_RUN if scripts else "This project has no scripts yet.", *scripts)
    if helpers:
        say(f"  and {count(helpers, 'other file')} beside them, which they may use")
    reads = {folder: private_reads.of_project(folder) for folder in folders}
    pack_reads = {pack: _reads_of(pack, project) for pack in chain(*packs.values())}
    _say_reads(chain(*reads.values(), *pack_reads.values()), project)
    gate.grant(project, not args.no_pin, {folder: _pins(found) for folder, found in reads.items()})
    for owner, owned in packs.items():
        for pack in owned:
            pack_trust.save(pack.layer, owner, _pins(pack_reads[pack]))
    later = "runs without asking" if args.no_pin else "is not trusted until you run `ways trust` again"
    say(f"Trusted {project}. A new or changed script {later}.")
    if args.no_pin and any(packs.values()):
        say("A pack's scripts are pinned all the same.")
    return 0


def _say_news_of_packs(packs: Iterable[Pack]) -> None:
    for pack in packs:
        if compared := gate.pack_comparison(pack.layer):
            _say_news(compared, f"the pack {pack.name}")


def _say_news(compared: pins.Comparison, where: str) -> None:
    changes = compared.news()
    if changes:
        say(f"Changed since you last trusted {where}:")
    for name, before, now in changes[:_DIFF_FILES]:
        lines = list(unified_diff(before.split("\n"), now.split("\n"), lineterm=""))[2:]
        say(f"  {name}", *(f"    {_fitted(line)}" for line in lines[:_DIFF_LINES]))
        if rest := lines[_DIFF_LINES:]:
            say(f"    and {count(len(rest), 'more line')}; read the file")
    if others := changes[_DIFF_FILES:]:
        say(f"  and {count(len(others), 'more file')}")


def _fitted(line: str) -> str:
    line = line.expandtabs(4)
    return line if len(line) <= _DIFF_WIDTH else f"{line[:_DIFF_WIDTH]}… (the line goes on)"


def _reads_of(pack: Pack, project: Path) -> list[Read]:
    return private_reads.of_layer(pack.layer, pack.layer.top or project_around(project).root)


def _pins(reads: list[Read]) -> list[pins.Place]:
    return [read.pin for read in reads]


def _say_reads(reads: Iterable[Read], project: Path) -> None:
    lines = dict.fromkeys(f"  {_asker(read, project)}: {read.target}" for read in reads)
    if lines:
        say("These can now send a file that the project does not share, whatever it comes to hold:", *lines)


def _asker(read: Read, project: Path) -> str:
    if read.layer.pack:
        return f"{read.layer.label}: {read.asker.relative_to(read.layer.path)}"
    is_inside = read.asker.is_relative_to(project)
    return str(read.asker.relative_to(project)) if is_inside else places.pretty(read.asker)


def _packs_of(folder: Path) -> list[Pack]:
    """Not those that a worktree takes from its main checkout, which are trusted there."""
    return _with_files(record.of_owner(gate.project_layer(folder)).packs)


def _with_files(packs: list[Pack]) -> list[Pack]:
    """What is not here cannot be read, and so cannot be trusted."""
    warn(str(pack.unsynced()) for pack in packs if not pack.is_synced)
    return [pack for pack in packs if pack.is_synced]


def _script_lines(pack: Pack) -> list[str]:
    root = pack.layer
    compared = gate.pack_comparison(root)
    lines = []
    for script in pack_trust.scripts(root):
        note = "  (changed)" if compared and compared.changed_for(script) else ""
        lines.append(f"  {root.label}: {script.relative_to(root.path)}{note}")
    return lines


def _trust_personal(packs: list[Pack]) -> int:
    _say_news_of_packs(packs)
    scripts = list(chain(*map(_script_lines, packs)))
    say(_CAN_RUN if scripts else "Your own packs have no scripts.", *scripts)
    project = _project_at(None)
    reads = {pack: _reads_of(pack, project) for pack in packs}
    _say_reads(chain(*reads.values()), project)
    for pack in packs:
        pack_trust.save(pack.layer, None, _pins(reads[pack]))
    return 0
