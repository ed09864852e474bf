"""From the words typed to a command's module, and the one boundary at which errors are printed.

A command's module has a docstring (its help), `EXAMPLE`, `configure(parser)` and `run(args) -> int`.
Only the module of the command that was typed is imported.
"""

import argparse
import os
import sys
from importlib import import_module
from typing import Any

from ways.base.errors import WaysError, message_for

COMMANDS = {
    "install": "install",
    "uninstall": "uninstall",
    "doctor": "doctor",
    "list": "list_ways",
    "match": "match",
    "show": "show",
    "session": "session",
    "stats": "stats",
    "trust": "trust",
    "untrust": "untrust",
    "enable": "enable",
    "disable": "disable",
    "author new": "author_new",
    "author lint": "author_lint",
    "author test": "author_test",
    "author import": "author_import",
    "author permissions": "author_permissions",
    "macro": "macro",
    "context": "context",
    "sessions-root": "sessions_root",
    "project-slug": "project_slug",
    "daemon": "daemon",
    "completion": "completion",
    "hook": "hook",
}
_GROUPS = {"author": "Write, check and import ways."}
_FLOATING = ("--json", "--dry-run", "--no-workspace-macros")  # also accepted before the command


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        print(f"ways {version('ways')}")
        parser.exit()


def _add(parent: Any, name: str, about: str, example: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = parent.add_parser(
        name,
        help=about.partition("\n")[0],
        description=about,
        epilog="example:\n  " + example.replace("\n", "\n  "),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    return parser


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ways",
        description="Guidance for Claude Code, delivered at the moment it applies.",
        epilog='example: ways match "commit these changes"',
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    levels = {"": parser.add_subparsers(metavar="COMMAND", required=True)}
    for words in [only] if only else COMMANDS:
        group, _, name = words.rpartition(" ")
        if group not in levels:
            holder = _add(levels[""], group, _GROUPS[group], f"ways {group} lint")
            levels[group] = holder.add_subparsers(metavar="COMMAND", required=True)
        module = import_module(f"ways.cli.{COMMANDS[words]}")
        command = _add(levels[group], name, module.__doc__ or "", module.EXAMPLE)
        command.set_defaults(run=module.run)
        module.configure(command)
    return parser


def run(argv: list[str]) -> int:
    if not argv or (len(argv) == 1 and argv[0] in _GROUPS):
        argv = [*argv, "--help"]
    if argv[0] not in COMMANDS and f"author {argv[0]}" in COMMANDS:
        raise WaysError(f"did you mean `ways author {argv[0]}`?")
    start = next((at for at, word in enumerate(argv) if word not in _FLOATING), 0)
    flags, words = argv[:start], argv[start:]
    typed = next((name for name in (" ".join(words[:2]), " ".join(words[:1])) if name in COMMANDS), None)
    length = len(typed.split()) if typed else 0
    args = build_parser(typed).parse_args([*words[:length], *flags, *words[length:]])
    code: int = args.run(args)
    return code


def main(argv: list[str]) -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        code = run(argv)
        sys.stdout.flush()
    except BrokenPipeError:
        code = 0
    except KeyboardInterrupt:
        code = 130
    except Exception as error:
        print(f"ways: {message_for(error)}", file=sys.stderr)
        code = 1
    try:
        sys.stdout.flush()
    finally:
        os._exit(code)  # nothing is left to clean up, and the interpreter would take 10 ms over it
