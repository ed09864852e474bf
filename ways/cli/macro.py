"""List, check and run step macros.

  list                 every macro, with its source and state
  info NAME            its parameters and definition
  run NAME [ARGS]      run one; `run --file PATH` runs a file
  validate [NAME]      check without running
  define NAME          write a new one
  history [NAME]       past runs
  backends             the actions, and which of them work here
  shell-library        the path of the bundled macros' shell functions
  enable NAME          add it to enabled_macros
  disable NAME         take it out

`ways macro VERB --help` shows a verb's options.
"""

import argparse
import os
import re
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from ways.base.errors import WaysError, message_for
from ways.base.project import current_project
from ways.cli import output
from ways.steps import memo, values
from ways.steps.allowed import Caller
from ways.steps.library import Entry, Library

EXAMPLE = "ways macro run transform_json --param file=config.json --param key=theme --param value=dark --json"

# Each verb's module, positional arguments and own options. Only the typed verb's parser is built.
_VERBS = {
    "list": ("inspect", "", ""),
    "info": ("inspect", "NAME", "--file"),
    "run": ("run", "NAME [ARGS]", "--file --param --yes"),
    "dry-run": ("run", "NAME [ARGS]", "--file --param --yes"),
    "validate": ("inspect", "[NAME]", "--file"),
    "define": ("change", "NAME", "--output --project"),
    "history": ("inspect", "[NAME]", "--limit"),
    "backends": ("inspect", "", ""),
    "enable": ("change", "NAME", "--session"),
    "disable": ("change", "NAME", "--session"),
    "shell-library": ("inspect", "", ""),
    "from-way": ("run", "PROJECT FILE [ARGS]", ""),
    "from-prompt": ("run", "PROJECT SESSION AGENT_TYPE PROMPT", ""),
}
_SAMPLE_ARGUMENTS = {
    "list": "--json",
    "backends": "--json",
    "define": "standup",
    "run": "git_diff main..HEAD",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise WaysError(f"{message}; see `{self.prog} --help`")


def _add_common(parser: argparse.ArgumentParser) -> None:
    output.add_json(parser)
    add = parser.add_argument
    add("--dry-run", action="store_true", help="check and show what would happen, and change nothing")
    add("--no-workspace-macros", action="store_true", help="ignore the project's macros")
    add("--session-id", metavar="ID", help="apply this session's enabled_macros (default: the current one)")
    add("--agent-type", metavar="TYPE", help="apply this agent type's enabled_macros")
    add("--scope", choices=("agent", "subagent", "teammate"), help="apply this scope's enabled_macros")


def configure(parser: argparse.ArgumentParser) -> None:
    _add_common(parser)
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="VERB ...")


def _parser(verb: str) -> argparse.ArgumentParser:
    _, positional, options = _VERBS[verb]
    example = f"example: ways macro {verb} {_SAMPLE_ARGUMENTS.get(verb, 'git_diff')}"
    usage = f"%(prog)s {positional} [OPTIONS]"
    parser = _Parser(f"ways macro {verb}", usage=usage, epilog=example, allow_abbrev=False)
    _add_common(parser)
    add, wanted = parser.add_argument, options.split()
    if "--file" in wanted:
        add("--file", "--macro-file", metavar="PATH", help="take the macro from this file")
    if "--param" in wanted:
        add("--param", "-p", action="append", default=[], metavar="K=V", help="a parameter by name")
        add("--yes", action="store_true", help="run it although it is marked dangerous")
    if "--output" in wanted:
        add("--output", "-o", metavar="PATH", help="write it here, not among your personal macros")
        add("--project", action="store_true", help="write it among the project's macros")
    if "--limit" in wanted:
        add("--limit", type=int, default=10, metavar="N", help="how many runs to show (default: 10)")
    if "--session" in wanted:
        add("--session", action="store_true", help="for this session only")
    return parser


def run(args: argparse.Namespace) -> int:
    verb, *words = args.words or ["list"]
    split = words.index("--") if "--" in words else len(words)
    args.json = args.json or "--json" in words[:split]
    args.words = []
    try:
        if verb not in _VERBS:
            raise WaysError(values.unknown("verb", verb, (name for name in _VERBS if "-" not in name)))
        _, plain = _parser(verb).parse_known_args(words[:split], args)
        if stray := next((word for word in plain if re.fullmatch(r"--?[A-Za-z][^ ]*", word)), None):
            raise WaysError(f"unknown option {stray}; see `ways macro {verb} --help`, or put -- before it")
        args.verb, args.words = verb, [*plain, *words[split + 1 :]]
        module, positional, _ = _VERBS[verb]
        least = 0 if getattr(args, "file", None) else sum(word[0] != "[" for word in positional.split())
        if len(args.words) < least or (
            len(args.words) > len(positional.split()) and "ARGS" not in positional
        ):
            raise WaysError(f"usage: ways macro {verb} {positional}".strip())
        code: int = getattr(import_module(f"ways.cli.macro_{module}"), f"do_{verb.replace('-', '_')}")(args)
        if not args.dry_run:
            memo.save()
        return code
    except BrokenPipeError:
        raise
    except Exception as error:
        if not args.json:
            raise
        from ways.steps import call

        message = message_for(error)
        output.print_json(call.envelope(next(iter(args.words), ""), message, args.dry_run))
        return 1


def library_of(args: argparse.Namespace) -> Library:
    return Library(current_project().nearest, not args.no_workspace_macros)


def caller_of(args: argparse.Namespace) -> Caller:
    session = os.environ.get("CLAUDE_SESSION_ID") or os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    scope = args.scope or os.environ.get("WAYS_SCOPE") or "agent"
    return Caller(args.session_id or session, args.agent_type or "", scope)


def entry_of(args: argparse.Namespace, library: Library) -> tuple[Entry, list[str]]:
    """The macro that was named, and the words after its name."""
    if not args.file:
        return library.get(args.words[0]), args.words[1:]
    path = Path(os.path.abspath(os.path.expanduser(args.file)))
    entry = library.from_file(path, next(iter(args.words), ""))
    return entry, args.words[args.words[:1] == [entry.macro.name] :]
