"""Print the name of a project's folder under ~/.claude/projects."""

import argparse
import os
from pathlib import Path

from ways.base.project import current_project
from ways.hosts.claude import transcript

EXAMPLE = 'ls ~/.claude/projects/"$(ways project-slug)"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="default: this project")


def run(args: argparse.Namespace) -> int:
    print(transcript.slug(Path(os.path.abspath(args.path)) if args.path else current_project().root))
    return 0
