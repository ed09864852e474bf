"""What each verb of `ways macro` prints."""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from ways.base import places, screen
from ways.base.errors import WaysError
from ways.base.project import current_project, project_around
from ways.base.scope import SCOPES, Scope
from ways.cli import output
from ways.hosts.fields import safe_name
from ways.hosts.session_id import current_session
from ways.steps import api


def _inherited_scope() -> Scope:
    for scope in SCOPES:
        if scope == os.environ.get("WAYS_SCOPE"):
            return scope
    return "agent"


def _macros(args: argparse.Namespace) -> api.Macros:
    session = safe_name(args.session_id or "") or current_session()
    caller = api.Caller(session, args.agent_type or "", args.scope or _inherited_scope())
    return api.Macros(current_project(), caller, not args.no_workspace_macros)


def list_macros(args: argparse.Namespace) -> int:
    rows = _macros(args).rows()
    if args.json:
        output.print_json([row.summary() for row in rows])
    else:
        output.table((row.cells() for row in rows), ("NAME", "SOURCE", "ISOLATION", "STATE", "DESCRIPTION"))
    return 0


def info(args: argparse.Namespace) -> int:
    macro, data = _macros(args).describe(args.words, args.file)
    if args.json:
        output.print_json(data)
        return 0
    output.say(output.paint(f"{macro.name} {macro.hint}".strip(), "bold"))
    facts = [
        ("about", macro.description),
        ("file", places.pretty(macro.path)),
        ("state", ": ".join(filter(None, (data["state"], data["reason"])))),
        ("isolated", api.as_text(macro.isolated)),
        ("steps", ", ".join(step.label for step in macro.steps)),
    ]
    facts += [(key, api.as_text(value)) for key, value in data["agent_hints"].items()]
    output.table((f"  {label}", text) for label, text in facts if text)
    if macro.parameters:
        output.say()
        rows = map(_parameter, data["parameters"].values())
        output.table(rows, ("PARAMETER", "TYPE", "DEFAULT", "DESCRIPTION"))
    return 0


def _parameter(parameter: dict[str, Any]) -> list[str]:
    kind = parameter["type"]
    for bound in ("enum", "min", "max"):
        if parameter[bound] is not None:
            kind += f", {bound} {api.as_text(parameter[bound])}"
    default = "(required)" if parameter["required"] else api.as_text(parameter["default"])
    return [parameter["name"], kind, default, parameter["description"]]


def run(args: argparse.Namespace) -> int:
    args.dry_run |= args.verb == "dry-run"
    report = _macros(args).run(args.words, args.file, args.param, dry=args.dry_run, yes=args.yes)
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


def validate(args: argparse.Namespace) -> int:
    verdicts = _macros(args).validate(args.words, args.file)
    if args.json:
        output.print_json(verdicts)
    else:
        for name, verdict in verdicts.items():
            _print_verdict(name, verdict)
    return 0 if all(verdict["valid"] for verdict in verdicts.values()) else 1


def _print_verdict(name: str, verdict: dict[str, Any]) -> None:
    label = output.paint("valid", "green") if verdict["valid"] else output.paint("invalid", "red")
    output.say(f"{name}: {label}")
    for error in verdict["errors"]:
        output.say(f"  {error}")
    for warning in verdict["warnings"]:
        output.say(f"  warning: {warning}")


def define(args: argparse.Namespace) -> int:
    name = args.words[0]
    path = _macros(args).define(name, args.output, in_project=args.project, dry=args.dry_run)
    shown = places.pretty(path)
    if args.dry_run:
        return _done(args, f"Would write {shown}.")
    first = "Edit it, run `ways trust`" if args.project else "Edit it"
    how = f"--file {shown}" if args.output else name
    return _done(args, f"Wrote {shown}. {first}, then: ways macro run {how}", created=str(path))


def switch(args: argparse.Namespace) -> int:
    on = args.verb == "enable"
    return _done(args, _macros(args).switch(args.words[0], on=on, for_session=args.session, dry=args.dry_run))


def _done(args: argparse.Namespace, message: str, **facts: str) -> int:
    if args.json:
        output.print_json({"success": True, "macro_name": args.words[0], "message": message, **facts})
    else:
        output.say(message)
    return 0


def history(args: argparse.Namespace) -> int:
    runs = api.past_runs(args.limit, "".join(args.words))
    if args.json:
        output.print_json(runs)
    elif not runs:
        output.say("No macro has run yet.")
    else:
        output.table(map(_past_run, runs), ("WHEN", "MACRO", "MS", "OUTCOME"))
    return 0


def _past_run(past: dict[str, Any]) -> list[str]:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(past["timestamp"]))
    return [when, past["macro_name"], str(past["duration_ms"]), "ok" if past["success"] else "failed"]


def backends(args: argparse.Namespace) -> int:
    found = api.backends()
    if args.json:
        output.print_json(found)
    else:
        output.table(map(_backend, found.values()), ("BACKEND", "AVAILABLE", "ACTIONS"))
    return 0


def _backend(backend: dict[str, Any]) -> list[str]:
    available = "yes" if backend["available"] else f"no: {backend['reason']}"
    return [backend["name"], available, ", ".join(backend["actions"])]


def shell_library(args: argparse.Namespace) -> int:
    print(places.bundled() / "ways" / "_lib.sh")
    return 0


def from_way(args: argparse.Namespace) -> int:
    folder, file, *inherited = args.words
    report = api.run_for_way(project_around(Path(folder)), Path(file), inherited)
    if error := report.envelope["error"]:
        print(screen.line(" ".join(error.split())), file=sys.stderr)
        return 1
    if report.text:
        print(report.text.removesuffix("\n"))
    return 0


def from_prompt(args: argparse.Namespace) -> int:
    folder, session, agent_type, text = args.words
    caller = api.Caller(session, agent_type, _inherited_scope())
    print(json.dumps(api.answer_prompt(text, project_around(Path(folder)), caller)))
    return 0
