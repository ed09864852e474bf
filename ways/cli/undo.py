"""List what the agent's calls have removed, or bring one entry back.

Entry 1 is the newest. Whatever a restore would overwrite is kept first, as a new entry.
"""

import argparse
import os
import time
from dataclasses import replace

from ways.base import files, places, worktree
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.cli.output import add_json, print_json, say, table, warn
from ways.journal import copies, undo
from ways.journal.repository import STASH
from ways.journal.undo import Entry
from ways.journal.versions import Versions

EXAMPLE = "ways undo\nways undo 1\nways undo 2 src/app.py\nways undo --forget"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("number", nargs="?", type=int, metavar="N", help="the entry to restore")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files or folders of it")
    parser.add_argument("--forget", action="store_true", help="remove every copy, of every project")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.forget:
        return _forget(args)
    root = current_project().root
    entries = undo.entries(root, worktree.main_checkout(root) or root)
    if args.number is None:
        _list(entries, args.json)
        return 0
    if not 1 <= args.number <= len(entries):
        raise WaysError(f"there is no entry {args.number} in this project; `ways undo` lists them")
    return _restore(_narrowed(entries[args.number - 1], args.paths))


def _forget(args: argparse.Namespace) -> int:
    if args.number is not None:
        raise WaysError("--forget removes every copy, so it takes no entry")
    if copies.folder().exists():
        undo.check_writable()
    say(f"Removed {places.pretty(copies.folder())}." if copies.forget() else "The journal has no copies.")
    return 0


def _list(entries: list[Entry], as_json: bool) -> None:
    if as_json:
        print_json([_described(number, entry) for number, entry in enumerate(entries, 1)])
    elif not entries:
        say("No call has removed anything here in the last 7 days.")
    else:
        rows = []
        for number, entry in enumerate(entries, 1):
            unkept = sum(not version.is_kept for version in entry.files.values())
            what = entry.names() + (f" ({unkept:,} not kept)" if unkept else "")
            when = time.strftime("%b %d %H:%M", time.localtime(entry.at))
            rows.append([str(number), when, entry.cause, what])
        table(rows, ["N", "When", "By", "Removed"])


def _described(number: int, entry: Entry) -> dict[str, object]:
    return {
        "number": number,
        "time": entry.at,
        "by": entry.cause,
        "files": [{"path": path, "kept": version.is_kept} for path, version in sorted(entry.files.items())],
        "commits": [{"ref": tip.name, "commit": tip.commit} for tip in entry.tips],
    }


def _narrowed(entry: Entry, paths: list[str]) -> Entry:
    chosen: Versions = {}
    for given in paths:
        folder, name = os.path.split(os.path.abspath(os.path.expanduser(given)))
        meant = (f"{os.path.join(os.path.realpath(folder), name)}/", f"{entry.project}/{given.rstrip('/')}/")
        found = {path: version for path, version in entry.files.items() if f"{path}/".startswith(meant)}
        if not found:
            raise WaysError(f"that entry has no {given}; `ways undo --json` lists all its files")
        chosen |= found
    return replace(entry, files=chosen, tips=[]) if paths else entry


def _restore(entry: Entry) -> int:
    if kept := undo.keep_what_is_there(entry):
        say(f"Kept what was in {kept.names()}, as the new entry 1.")
    problems = []
    for path, version in sorted(entry.files.items()):
        try:
            undo.restore_file(path, version)
            say(f"Restored {entry.shown(path)}")
        except WaysError as error:
            problems.append(f"{entry.shown(path)} was not restored: {error}")
        except OSError as error:
            why = f"{files.cause(error)}; {undo.IN_A_SANDBOX}"
            problems.append(f"{entry.shown(path)} was not restored: {why}")
    for tip in entry.tips:
        branch = undo.restore_tip(tip)
        use = f"; `git stash apply {branch}` applies it" if tip.name.startswith(STASH) else ""
        say(f"Restored {tip.commit[:8]} as the branch {branch}{use}")
    warn(problems)
    return 1 if problems else 0
