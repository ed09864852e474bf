"""Let a project's scripts run.

Their files are pinned as they are now. One that changes later is held until you trust it again.
"""

import argparse
from pathlib import Path

from ways.base import pins, trust
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.cli.output import count, say

EXAMPLE = "ways trust\nways trust ~/src/app --no-pin"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the project (default: this one)")
    parser.add_argument("--no-pin", action="store_true", help="trust the path, whatever it comes to hold")


def project_at(path: str | None) -> Path:
    return Path(path).expanduser().resolve() if path else current_project().nearest.resolve()


def _may_be_run(name: str) -> bool:
    return not name.lower().endswith(".md") and not pins.is_litter(name)


def run(args: argparse.Namespace) -> int:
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
    say("These can now run, with your permissions:" if scripts else "This project has no scripts yet.")
    for line in scripts:
        say(line)
    if helpers:
        say(f"  and {count(helpers, 'other file')} beside them, which they may use")
    trust.grant(project, pin=not args.no_pin, covered=folders)
    later = "runs without asking" if args.no_pin else "is held until you run `ways trust` again"
    say(f"Trusted {project}. A new or changed script {later}.")
    return 0
