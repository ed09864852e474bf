"""List, check and run step macros.

`ways macro VERB --help` shows a verb's options.
"""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ways.base.errors import WaysError
from ways.base.scope import SCOPES
from ways.cli import macro_verbs as verbs
from ways.cli import output
from ways.cli.parser import Parser
from ways.steps import api

EXAMPLE = "ways macro run transform_json --param file=config.json --param key=theme --param value=dark --json"

_LOOKS_LIKE_OPTION = re.compile(r"--?[A-Za-z][^ ]*")


def _path(written: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(written)))


def _common_options(parser: Parser) -> None:
    output.add_json(parser)
    add = parser.add_argument
    add("--dry-run", action="store_true", help="check and show what would happen, and change nothing")
    add("--no-workspace-macros", action="store_true", help="ignore the project's macros")
    add("--session-id", metavar="ID", help="apply this session's enabled_macros (default: the current one)")
    add("--agent-type", metavar="TYPE", help="apply this agent type's enabled_macros")
    add("--scope", choices=SCOPES, help="apply this scope's enabled_macros")


def _file_option(parser: Parser) -> None:
    parser.add_argument(
        "--file", "--macro-file", type=_path, metavar="PATH", help="take the macro from this file"
    )


def _run_options(parser: Parser) -> None:
    _file_option(parser)
    parser.add_argument("--param", "-p", action="append", metavar="K=V", help="a parameter by name")
    parser.add_argument("--yes", action="store_true", help="run it although it is marked dangerous")


def _define_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--output", "-o", type=_path, metavar="PATH", help="write it here, not among your personal macros")
    add("--project", action="store_true", help="write it among the project's macros")


def _limit_option(parser: Parser) -> None:
    parser.add_argument("--limit", type=int, metavar="N", help="how many runs to show (default: 10)")


def _session_option(parser: Parser) -> None:
    parser.add_argument("--session", action="store_true", help="for this session only")


class _Verb(NamedTuple):
    run: Callable[[argparse.Namespace], int]
    about: str  # empty for a verb that only the hook uses
    words: str = ""  # as a usage line shows them
    add_options: Callable[[Parser], None] | None = None
    sample: str = "git_diff"


_VERBS = {
    "list": _Verb(verbs.list_macros, "every macro, with its source and state", sample="--json"),
    "info": _Verb(verbs.info, "the parameters and definition of one", "NAME", _file_option),
    "run": _Verb(verbs.run, "run one, or a file", "NAME [ARGS]", _run_options, "git_diff main..HEAD"),
    "dry-run": _Verb(verbs.run, "show what a run would do", "NAME [ARGS]", _run_options),
    "validate": _Verb(verbs.validate, "check without running", "[NAME]", _file_option),
    "define": _Verb(verbs.define, "write a new one", "NAME", _define_options, "standup"),
    "history": _Verb(verbs.history, "past runs", "[NAME]", _limit_option),
    "backends": _Verb(verbs.backends, "the actions, and which of them work here", sample="--json"),
    "shell-library": _Verb(verbs.shell_library, "the path of the bundled shell functions", sample=""),
    "enable": _Verb(verbs.switch, "add one to enabled_macros", "NAME", _session_option),
    "disable": _Verb(verbs.switch, "take one out of enabled_macros", "NAME", _session_option),
    "from-way": _Verb(verbs.from_way, "", "PROJECT FILE [ARGS]"),
    "from-prompt": _Verb(verbs.from_prompt, "", "PROJECT SESSION AGENT_TYPE PROMPT"),
}


class _VerbParser(Parser):
    """Options may stand anywhere among a verb's words, and whatever follows `--` is a word."""

    raises = True

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        end = args.index("--") if "--" in args else len(args)
        parsed, words = super().parse_known_args(args[:end], namespace)
        for word in words:
            if _LOOKS_LIKE_OPTION.fullmatch(word):
                raise WaysError(f"unknown option {word}; see `{self.prog} --help`, or put -- before it")
        parsed.words = [*words, *args[end + 1 :]]
        return parsed, []


def configure(parser: Parser) -> None:
    parser.raises = True
    parser.allow_abbrev = False
    _common_options(parser)
    # The defaults are all here: a verb's own would undo an option that stands before the verb.
    parser.set_defaults(
        words=[], file=None, param=[], yes=False, output=None, project=False, limit=10, session=False
    )
    choices = parser.add_subparsers(dest="verb", metavar="VERB", parser_class=_VerbParser)
    common = _VerbParser(add_help=False, argument_default=argparse.SUPPRESS)
    _common_options(common)
    for name, verb in _VERBS.items():
        own = choices.add_parser(
            name,
            usage=f"%(prog)s {verb.words} [OPTIONS]",
            epilog=f"example: ways macro {name} {verb.sample}",
            allow_abbrev=False,
            argument_default=argparse.SUPPRESS,
            parents=[common],
            help=verb.about or argparse.SUPPRESS,
        )
        if verb.add_options:
            verb.add_options(own)


def run(args: argparse.Namespace) -> int:
    name = args.verb or "list"
    verb = _VERBS[name]
    slots = verb.words.split()
    required = [slot for slot in slots if not slot.startswith("[")]
    too_few = len(args.words) < len(required) and not args.file
    too_many = len(args.words) > len(slots) and "[ARGS]" not in slots
    if too_few or too_many:
        raise WaysError(f"usage: ways macro {name} {verb.words}".strip())
    return verb.run(args)


def print_failure(message: str, args: argparse.Namespace, dry_run: bool) -> None:
    """With --json, every failure has the shape of a run's result. `args` may be only partly parsed."""
    words = getattr(args, "words", None) or [""]
    output.print_json(api.envelope(words[0], message, dry_run or getattr(args, "dry_run", False)))
