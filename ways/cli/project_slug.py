"""Print the name of a project's folder under ~/.claude/projects."""

import argparse
import os
from pathlib import Path

from ways.host import transcript
from ways.project import current_project

EXAMPLE = 'ls ~/.claude/projects/"$(ways project-slug)"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="default: this project")


def run(args: argparse.Namespace) -> int:
    print(transcript.slug(Path(os.path.abspath(args.path)) if args.path else current_project()))
    return 0
