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
    names = list(filter(_may_be_run, pins.contents(project)))
    scripts = [name for name in names if pins.is_entry_point(name)]
    say("These can now run, with your permissions:" if scripts else "This project has no scripts yet.")
    compared = pins.Comparison(project)
    for name in scripts:
        if changed := compared.changed_for(project / name):
            say(f"  {name}  (was held: {changed} changed)")
        else:
            say(f"  {name}")
    if helpers := len(names) - len(scripts):
        say(f"  and {count(helpers, 'other file')} beside them, which they may use")
    trust.grant(project, pin=not args.no_pin)
    later = "runs without asking" if args.no_pin else "is held until you run `ways trust` again"
    say(f"Trusted {project}. A new or changed script {later}.")
    return 0
