"""From the words typed to a command's module, and the one boundary at which errors are printed.

A command's module has a docstring (its help), `EXAMPLE`, `configure(parser)` and `run(args) -> int`.
Only the module of the command that was typed is imported.
"""

import argparse
import gc
import os
import sys
from importlib import import_module
from itertools import takewhile
from typing import Any

from ways.base import screen
from ways.base.errors import WaysError, message_for
from ways.cli.parser import Formatter, Parser

COMMANDS = {
    "install": "ways.cli.install",
    "uninstall": "ways.cli.uninstall",
    "doctor": "ways.cli.doctor",
    "list": "ways.cli.list_ways",
    "match": "ways.cli.match",
    "show": "ways.cli.show",
    "session": "ways.cli.session",
    "stats": "ways.cli.stats",
    "replay": "ways.cli.replay",
    "trust": "ways.cli.trust",
    "untrust": "ways.cli.untrust",
    "enable": "ways.cli.enable",
    "disable": "ways.cli.disable",
    "pack add": "ways.cli.pack_add",
    "pack list": "ways.cli.pack_list",
    "pack update": "ways.cli.pack_update",
    "pack remove": "ways.cli.pack_remove",
    "pack sync": "ways.cli.pack_sync",
    "author new": "ways.cli.author_new",
    "author lint": "ways.cli.author_lint",
    "author test": "ways.cli.author_test",
    "author import": "ways.cli.author_import",
    "author permissions": "ways.cli.author_permissions",
    "macro": "ways.cli.macro",
    "context": "ways.cli.context",
    "sessions-root": "ways.cli.sessions_root",
    "project-slug": "ways.cli.project_slug",
    "daemon": "ways.cli.daemon",
    "completion": "ways.cli.completion",
    "hook": "ways.cli.hook",
}
_GROUPS = {  # each with its help and example
    "pack": ("Share ways through git repositories.", "ways pack list"),
    "author": ("Write, check and import ways.", "ways author lint"),
}
_FLOATING = ("--json", "--dry-run", "--no-workspace-macros")  # also accepted before the command


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        print(f"ways {version('ways')}")
        parser.exit()


def _add(parent: Any, name: str, about: str, example: str) -> Parser:
    parser: Parser = parent.add_parser(
        name,
        help=about.partition("\n")[0],
        description=about,
        epilog="example:\n  " + example.replace("\n", "\n  "),
        formatter_class=Formatter,
    )
    return parser


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    parser = Parser(
        prog="ways",
        description="Guidance for Claude Code, delivered at the moment it applies.",
        epilog='example: ways match "commit these changes"',
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    levels = {"": parser.add_subparsers(metavar="COMMAND", required=True)}
    for words in [only] if only else COMMANDS:
        group, _, name = words.rpartition(" ")
        if group not in levels:
            holder = _add(levels[""], group, *_GROUPS[group])
            levels[group] = holder.add_subparsers(metavar="COMMAND", required=True)
        module = import_module(COMMANDS[words])
        command = _add(levels[group], name, module.__doc__ or "", module.EXAMPLE)
        command.set_defaults(run=module.run)
        module.configure(command)
    return parser


def _split(argv: list[str]) -> tuple[str | None, list[str]]:
    """The command that was typed, if it is one, and the arguments with any leading flags moved after it."""
    flags = list(takewhile(lambda word: word in _FLOATING, argv))
    words = argv[len(flags) :]
    for length in (2, 1):
        command = " ".join(words[:length])
        if command in COMMANDS:
            return command, [*words[:length], *flags, *words[length:]]
    return None, argv


def run(argv: list[str], args: argparse.Namespace | None = None) -> int:
    if not argv or (len(argv) == 1 and argv[0] in _GROUPS):
        argv = [*argv, "--help"]
    if argv[0] not in COMMANDS and f"author {argv[0]}" in COMMANDS:
        raise WaysError(f"did you mean `ways author {argv[0]}`?")
    command, arguments = _split(argv)
    gc.disable()  # importing a command makes many objects and no garbage
    parser = build_parser(command)
    gc.freeze()
    gc.enable()
    args = parser.parse_args(arguments, args)
    code: int = args.run(args)
    return code


def _print_failure(message: str, argv: list[str], args: argparse.Namespace) -> None:
    command, arguments = _split(argv)
    options = list(takewhile(lambda word: word != "--", arguments))
    if command == "macro" and "--json" in options:
        from ways.cli import macro

        macro.print_failure(message, args, "--dry-run" in options)
    else:
        print(f"ways: {screen.line(message)}", file=sys.stderr)


def main(argv: list[str]) -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    args = argparse.Namespace()
    try:
        code = run(argv, args)
        sys.stdout.flush()
    except BrokenPipeError:
        code = 0
    except KeyboardInterrupt:
        code = 130
    except Exception as error:
        _print_failure(message_for(error), argv, args)
        code = 1
    try:
        sys.stdout.flush()
    finally:
        os._exit(code)  # nothing is left to clean up, and the interpreter would take 10 ms over it
