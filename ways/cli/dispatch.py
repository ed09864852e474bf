"""From the words typed to a command's module, and the one boundary at which errors are printed.

A command's module has `EXAMPLE`, `run(args) -> int`, and `configure(parser)` if it takes arguments. Its
docstring, after the first paragraph, is the rest of its help. Only the typed command's module is imported.
"""

import argparse
import gc
import os
import sys
from collections.abc import Collection
from importlib import import_module
from itertools import takewhile
from typing import Any

from ways.base import screen
from ways.base.errors import WaysError, message_for
from ways.cli.parser import Formatter, Parser

COMMANDS = {  # each with its module and summary
    "install": ("install", "Wire ways into Claude Code or Codex, and fetch the matching model."),
    "uninstall": ("uninstall", "Remove the hook, model and undo's copies. Your ways, config and trust stay."),
    "doctor": ("doctor", "Check that ways works here, and say what to mend. Exits 1 on any fault."),
    "list": ("list_ways", "List this project's ways: layer, triggers, macro and what each one replaces."),
    "match": ("match", "Show which ways a prompt, command or file would bring, and why others would not."),
    "show": ("show", "Print the core, one way or the table of ways as the model would get it."),
    "session": ("session", "Show a session as a timeline: what each agent was given, why, and at what cost."),
    "stats": ("stats", "Show what each way has cost, which never fire, and which almost always do."),
    "replay": ("replay", "Show what your ways would have done in past sessions."),
    "undo": ("undo", "List what the agent's calls have removed, or bring one entry back."),
    "trust": ("trust", "Let a project's scripts run, with those of its packs and your own packs."),
    "untrust": ("trust", "Stop a project's scripts from running."),
    "enable": ("toggle", "Turn ways on, by id or pattern."),
    "disable": ("toggle", "Turn ways off, by id or pattern."),
    "pack add": ("pack", "Use a folder of ways from a git repository, and record its URL and exact commit."),
    "pack list": ("pack", "List the packs, and ask their repositories which are behind."),
    "pack update": ("pack", "Move packs to the commit that their ref names now, and show what changed."),
    "pack remove": ("pack", "Stop using a pack."),
    "pack sync": ("pack", "Fetch the recorded commit of each pack that is not on this machine."),
    "author new": ("author_new", "Start a new way that fires as it is."),
    "author lint": ("author_lint", "Check ways for mistakes, without running any of their scripts."),
    "author test": ("author_test", "Check that prompts, commands, files and outputs bring the right ways."),
    "author adopt": ("author_adopt", "Print the steps by which an agent moves a project's rules into ways."),
    "author import": ("author_import", "Turn AGENTS.md files and other tools' rules into ways."),
    "author permissions": ("author_permissions", "Compare each way's `requires:` with the permission rules."),
    "macro": ("macro", "List, check and run step macros."),
    "context": ("context", "Show how much of a session's context window is in use."),
    "sessions-root": ("sessions_root", "Print the folder of scripts' session folders (WAYS_SESSIONS_ROOT)."),
    "project-slug": ("project_slug", "Print the name of a project's folder under ~/.claude/projects."),
    "daemon": ("daemon", "Look at or stop the background process. The next hook starts it again."),
    "completion": ("completion", "Print a script that gives your shell tab completion for ways."),
    "hook": ("hook", "Answer one Claude Code hook event, given as JSON on standard input."),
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


def _add(parent: Any, name: str, summary: str) -> Parser:
    parser: Parser = parent.add_parser(name, help=summary, description=summary, formatter_class=Formatter)
    return parser


def _load(command: Parser, words: str) -> None:
    name, summary = COMMANDS[words]
    module = import_module(f"ways.cli.{name}")
    details = (module.__doc__ or "").partition("\n\n")[2]
    command.description = f"{summary}\n\n{details}".strip()
    command.epilog = "example:\n  " + module.EXAMPLE.replace("\n", "\n  ")
    command.set_defaults(run=module.run, subcommand=words.rpartition(" ")[2])
    if hasattr(module, "configure"):
        module.configure(command)


def build_parser(loaded: Collection[str] = ()) -> argparse.ArgumentParser:
    """With the options of the `loaded` commands, or else with every command's summary alone."""
    parser = Parser(
        prog="ways",
        description="Guidance for Claude Code, delivered at the moment it applies.",
        epilog='example: ways match "commit these changes"',
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    levels = {"": parser.add_subparsers(metavar="COMMAND", required=True)}
    for words in loaded or COMMANDS:
        group, _, name = words.rpartition(" ")
        if group not in levels:
            summary, example = _GROUPS[group]
            holder = _add(levels[""], group, summary)
            holder.epilog = f"example:\n  {example}"
            levels[group] = holder.add_subparsers(metavar="COMMAND", required=True)
        command = _add(levels[group], name, COMMANDS[words][1])
        if loaded:
            _load(command, words)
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
    parser = build_parser([command] if command else [])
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
