"""Print the name of a project's folder under ~/.claude/projects."""

import argparse
import os
from pathlib import Path

from ways.base.project import current_project
from ways.hosts import registry

EXAMPLE = 'ls ~/.claude/projects/"$(ways project-slug)"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="default: this project")


def run(args: argparse.Namespace) -> int:
    folder = Path(os.path.abspath(args.path)) if args.path else current_project().root
    print(registry.DEFAULT.transcript_folder(folder).name)
    return 0
