"""List, check and run step macros.

`ways macro VERB --help` shows a verb's options.
"""

import argparse
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ways.base import places, screen
from ways.base.errors import WaysError
from ways.base.project import current_project, project_around
from ways.base.scope import SCOPES, Scope
from ways.cli import output
from ways.cli.parser import Parser
from ways.hosts.fields import current_session, safe_name
from ways.steps import actions, allowed, call, check, history, listing, prompt, stubs, values
from ways.steps.library import Library
from ways.steps.model import Caller, Macro, Parameter

EXAMPLE = "ways macro run transform_json --param file=config.json --param key=theme --param value=dark --json"

_LOOKS_LIKE_OPTION = re.compile(r"--?[A-Za-z][^ ]*")


def _inherited_scope() -> Scope:
    return next((scope for scope in SCOPES if scope == os.environ.get("WAYS_SCOPE")), "agent")


def _library(args: argparse.Namespace) -> Library:
    session = safe_name(args.session_id or "") or current_session()
    caller = Caller(session, args.agent_type or "", args.scope or _inherited_scope())
    return Library(current_project(), caller, not args.no_workspace_macros)


def _named(args: argparse.Namespace, library: Library) -> tuple[Macro, list[str]]:
    """The macro that was named, and the words after its name, which --file can do without."""
    name = args.words[0] if args.words else ""
    macro = library.from_file(args.file, name) if args.file else library.get(name)
    return macro, args.words[1:] if name == macro.name else args.words


def _table(args: argparse.Namespace, data: object, rows: Iterable[Sequence[str]], header: str) -> int:
    if args.json:
        output.print_json(data)
    else:
        output.table(rows, header.split())
    return 0


def _show(args: argparse.Namespace, data: object, *lines: str) -> int:
    if args.json:
        output.print_json(data)
    else:
        output.say(*lines)
    return 0


def _list(args: argparse.Namespace) -> int:
    rows = listing.rows(_library(args))
    return _table(args, rows, map(listing.cells, rows), "NAME SOURCE ISOLATION STATE DESCRIPTION")


def _info(args: argparse.Namespace) -> int:
    library = _library(args)
    macro, _ = _named(args, library)
    data = listing.details(library, macro)
    if args.json:
        return _show(args, data)
    output.say(output.paint(macro.usage, "bold"))
    facts = [
        ("about", macro.description),
        ("file", places.pretty(macro.path)),
        ("state", ": ".join(filter(None, (data["state"], data["reason"])))),
        ("isolated", values.text(macro.isolated)),
        ("steps", ", ".join(step.label for step in macro.steps)),
    ]
    facts += [(key, values.text(value)) for key, value in data["agent_hints"].items()]
    output.table((f"  {label}", text) for label, text in facts if text)
    if macro.parameters:
        output.say()
        output.table(map(_parameter, macro.parameters), ("PARAMETER", "TYPE", "DEFAULT", "DESCRIPTION"))
    return 0


def _parameter(parameter: Parameter) -> list[str]:
    kind = parameter.type
    for name, bound in (("enum", parameter.enum), ("min", parameter.min), ("max", parameter.max)):
        if bound is not None:
            kind += f", {name} {values.text(bound)}"
    default = "(required)" if parameter.required else values.text(parameter.default)
    return [parameter.name, kind, default, parameter.description]


def _run(args: argparse.Namespace) -> int:
    args.dry_run |= args.verb == "dry-run"
    library = _library(args)
    macro, words = _named(args, library)
    request = call.Invocation("shell", words, args.param, args.dry_run, args.yes)
    report = call.call(library, macro, request)
    error = report.envelope["error"]
    if args.json:
        output.print_json(report.envelope)
        return 1 if error else 0
    text = "\n\n".join(filter(None, [*report.messages, report.text]))
    if text and sys.stdout.isatty():
        output.say_text(text.removesuffix("\n"))
    elif text:  # a program that reads the result gets it exactly
        print(text.removesuffix("\n"))
    output.warn(report.notes)
    if error:
        raise WaysError(error)
    return 0


def _validate(args: argparse.Namespace) -> int:
    library = _library(args)
    if args.words:
        macros = [_named(args, library)[0]]
    else:
        macros = library.in_file(args.file) if args.file else library.macros()
    verdicts: dict[str, dict[str, Any]] = {}
    lines = []
    for macro in macros:
        errors, warnings = (list(map(str, found)) for found in check.problems(library, macro))
        name = f"{macro.name} ({macro.source})" if macro.name in verdicts else macro.name
        verdicts[name] = {"valid": not errors, "errors": errors, "warnings": warnings}
        label = output.paint("invalid", "red") if errors else output.paint("valid", "green")
        lines.append(f"{name}: {label}")
        lines += [f"  {error}" for error in errors]
        lines += [f"  warning: {warning}" for warning in warnings]
    _show(args, verdicts, *lines)
    return 0 if all(verdict["valid"] for verdict in verdicts.values()) else 1


def _define(args: argparse.Namespace) -> int:
    library, name = _library(args), args.words[0]
    path = library.define(name, args.output, in_project=args.project, dry=args.dry_run)
    shown = places.pretty(path)
    if args.dry_run:
        return _done(args, f"Would write {shown}.")
    stubs.sync(library.project)
    first = "Edit it, run `ways trust`" if args.project else "Edit it"
    how = f"--file {shown}" if args.output else name
    return _done(args, f"Wrote {shown}. {first}, then: ways macro run {how}", created=str(path))


def _switch(args: argparse.Namespace) -> int:
    library, name = _library(args), args.words[0]
    if args.dry_run:
        return _done(args, f"Would {args.verb} {library.get(name).name}.")
    message = allowed.switch(library, name, args.verb == "enable", args.session)
    stubs.sync(library.project)
    return _done(args, message)


def _done(args: argparse.Namespace, message: str, **facts: str) -> int:
    return _show(args, {"success": True, "macro_name": args.words[0], "message": message, **facts}, message)


def _history(args: argparse.Namespace) -> int:
    runs = history.latest(args.limit, "".join(args.words))
    if not runs:
        return _show(args, runs, "No macro has run yet.")
    rows = []
    for past in runs:
        when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(past["timestamp"]))
        outcome = "ok" if past["success"] else "failed"
        rows.append([when, past["macro_name"], str(past["duration_ms"]), outcome])
    return _table(args, runs, rows, "WHEN MACRO MS OUTCOME")


def _backends(args: argparse.Namespace) -> int:
    found, rows = {}, []
    for name in actions.BACKENDS:
        reason, its_actions = actions.why_unavailable(name), list(actions.names(name))
        found[name] = {"name": name, "available": not reason, "reason": reason, "actions": its_actions}
        rows.append([name, f"no: {reason}" if reason else "yes", ", ".join(its_actions)])
    return _table(args, found, rows, "BACKEND AVAILABLE ACTIONS")


def _shell_library(args: argparse.Namespace) -> int:
    print(places.bundled() / "ways" / "_lib.sh")
    return 0


def _from_way(args: argparse.Namespace) -> int:
    folder, file, *env_of_way = args.words
    library = Library(project_around(Path(folder)))
    macro = library.from_file(Path(file))
    report = call.call(library, macro._replace(env=(*macro.env, *env_of_way)), call.Invocation("way"))
    if error := report.envelope["error"]:
        print(screen.line(" ".join(error.split())), file=sys.stderr)
        return 1
    if report.text:
        print(report.text.removesuffix("\n"))
    return 0


def _from_prompt(args: argparse.Namespace) -> int:
    folder, session, agent_type, text = args.words
    library = Library(project_around(Path(folder)), Caller(session, agent_type, _inherited_scope()))
    print(json.dumps(prompt.answer(text, library)))
    return 0


class _Verb(NamedTuple):
    run: Callable[[argparse.Namespace], int]
    about: str  # empty for a verb that only the hook uses
    words: str = ""  # as a usage line shows them
    sample: str = "git_diff"


_VERBS = {
    "list": _Verb(_list, "every macro, with its source and state", sample="--json"),
    "info": _Verb(_info, "the parameters and definition of one", "NAME"),
    "run": _Verb(_run, "run one, or a file", "NAME [ARGS]", "git_diff main..HEAD"),
    "dry-run": _Verb(_run, "show what a run would do", "NAME [ARGS]"),
    "validate": _Verb(_validate, "check without running", "[NAME]"),
    "define": _Verb(_define, "write a new one", "NAME", "standup"),
    "history": _Verb(_history, "past runs", "[NAME]"),
    "backends": _Verb(_backends, "the actions, and which of them work here", sample="--json"),
    "shell-library": _Verb(_shell_library, "the path of the bundled shell functions", sample=""),
    "enable": _Verb(_switch, "add one to enabled_macros", "NAME"),
    "disable": _Verb(_switch, "take one out of enabled_macros", "NAME"),
    "from-way": _Verb(_from_way, "", "PROJECT FILE [ARGS]"),
    "from-prompt": _Verb(_from_prompt, "", "PROJECT SESSION AGENT_TYPE PROMPT"),
}


def _path(written: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(written)))


def _add_options(parser: Parser, verb: str = "") -> None:
    output.add_json(parser)
    add = parser.add_argument
    add("--dry-run", action="store_true", help="check and show what would happen, and change nothing")
    add("--no-workspace-macros", action="store_true", help="ignore the project's macros")
    add("--session-id", metavar="ID", help="apply this session's enabled_macros (default: the current one)")
    add("--agent-type", metavar="TYPE", help="apply this agent type's enabled_macros")
    add("--scope", choices=SCOPES, help="apply this scope's enabled_macros")
    if verb in ("info", "run", "dry-run", "validate"):
        add("--file", "--macro-file", type=_path, metavar="PATH", help="take the macro from this file")
    if verb in ("run", "dry-run"):
        add("--param", "-p", action="append", metavar="K=V", help="a parameter by name")
        add("--yes", action="store_true", help="run it although it is marked dangerous")
    if verb == "define":
        about = "write it here, not among your personal macros"
        add("--output", "-o", type=_path, metavar="PATH", help=about)
        add("--project", action="store_true", help="write it among the project's macros")
    if verb == "history":
        add("--limit", type=int, metavar="N", help="how many runs to show (default: 10)")
    if verb in ("enable", "disable"):
        add("--session", action="store_true", help="for this session only")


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
    _add_options(parser)
    # The defaults are all here: a verb's own would undo an option that stands before the verb.
    parser.set_defaults(
        words=[], file=None, param=[], yes=False, output=None, project=False, limit=10, session=False
    )
    choices = parser.add_subparsers(dest="verb", metavar="VERB", parser_class=_VerbParser)
    for name, verb in _VERBS.items():
        own = choices.add_parser(
            name,
            usage=f"%(prog)s {verb.words} [OPTIONS]",
            epilog=f"example: ways macro {name} {verb.sample}",
            allow_abbrev=False,
            argument_default=argparse.SUPPRESS,
            help=verb.about or argparse.SUPPRESS,
        )
        _add_options(own, name)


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
    output.print_json(call.envelope(words[0], message, dry_run or getattr(args, "dry_run", False)))
