"""`ways macro run`, and the two forms of it that the hook starts."""

import argparse
import json
import os
import sys
from pathlib import Path

from ways.base.errors import WaysError
from ways.cli import output
from ways.cli.macro import caller_of, entry_of, library_of
from ways.steps import call, parameters
from ways.steps.allowed import Caller
from ways.steps.library import Library


def do_run(args: argparse.Namespace) -> int:
    library = library_of(args)
    entry, words = entry_of(args, library)
    request = call.Request(
        "shell", caller_of(args), words, parameters.named(args.param), args.dry_run, args.yes
    )
    report = call.call(library, entry, request)
    if args.json:
        output.print_json(report.envelope)
        return 0 if report.envelope["success"] else 1
    if text := "\n\n".join(filter(None, [*report.messages, report.text])):
        (output.say if sys.stdout.isatty() else print)(text.removesuffix("\n"))
    for note in report.notes:
        print(f"ways: {note}", file=sys.stderr)
    if error := report.envelope["error"]:
        raise WaysError(error)
    return 0


def do_dry_run(args: argparse.Namespace) -> int:
    args.dry_run = True
    return do_run(args)


def do_from_way(args: argparse.Namespace) -> int:
    library = Library(Path(args.words[0]))
    entry = library.from_file(Path(args.words[1]))
    macro = entry.macro._replace(env=(*entry.macro.env, *args.words[2:]))  # with the way's own env:
    report = call.call(library, entry._replace(macro=macro), call.Request("way"))
    if error := report.envelope["error"]:
        print(" ".join(error.split()), file=sys.stderr)
        return 1
    if report.text:
        print(report.text.removesuffix("\n"))
    return 0


def do_from_prompt(args: argparse.Namespace) -> int:
    from ways.steps import prompt

    project, session, agent_type, text = args.words
    caller = Caller(session, agent_type, os.environ.get("WAYS_SCOPE") or "agent")
    print(json.dumps(prompt.answer(text, Path(project), caller)))
    return 0
