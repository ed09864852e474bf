"""`ways macro list`, `info`, `validate`, `history` and `backends`."""

import argparse
import os
import time
from pathlib import Path
from typing import Any

from ways.base import places
from ways.base.errors import WaysError
from ways.cli import output
from ways.cli.macro import caller_of, entry_of, library_of
from ways.steps import actions, allowed, check, history, listing, values
from ways.steps.library import Entry, Library
from ways.steps.model import Parameter, Step


def do_list(args: argparse.Namespace) -> int:
    library = library_of(args)
    rows = listing.rows(library, allowed.deciding(library, caller_of(args)))
    if args.json:
        output.print_json([row.summary() for row in rows])
    else:
        output.table((row.cells() for row in rows), ("NAME", "SOURCE", "ISOLATION", "STATE", "DESCRIPTION"))
    return 0


def do_info(args: argparse.Namespace) -> int:
    library = library_of(args)
    entry, _ = entry_of(args, library)
    macro = entry.macro
    if macro.problem:
        raise WaysError(macro.problem)
    row = listing.row(
        library, allowed.Allowed() if args.file else allowed.deciding(library, caller_of(args)), entry
    )
    if args.json:
        details = {
            "parameters": {each.name: each._asdict() for each in macro.parameters},
            "preconditions": [{each.target: each.args["of"]} for each in macro.preconditions],
            "steps": list(map(_step, macro.steps)),
            "postconditions": [{each.target: each.args["of"]} for each in macro.postconditions],
            "outputs": [{"name": name, "value": value} for name, value in macro.outputs],
            "agent_hints": macro.hints or {},
        }
        output.print_json(row.summary() | details)
        return 0
    output.say(output.paint(f"{macro.name} {macro.hint}".strip(), "bold"))
    facts = [("about", macro.description), ("file", places.pretty(macro.path))]
    facts += [
        ("state", ": ".join(filter(None, (row.state, row.reason)))),
        ("isolated", values.text(macro.isolated)),
    ]
    facts += [("steps", ", ".join(step.label for step in macro.steps))]
    facts += [(key, values.text(value)) for key, value in (macro.hints or {}).items()]
    output.table((f"  {label}", text) for label, text in facts if text)
    if macro.parameters:
        output.say()
        output.table(map(_parameter, macro.parameters), ("PARAMETER", "TYPE", "DEFAULT", "DESCRIPTION"))
    return 0


def _parameter(each: Parameter) -> list[str]:
    bounds = [
        f"{key} {values.text(value)}"
        for key in ("enum", "min", "max")
        if (value := getattr(each, key)) is not None
    ]
    default = "(required)" if each.required else values.text(each.default)
    return [each.name, ", ".join([each.type, *bounds]), default, each.description]


def _step(step: Step) -> dict[str, Any]:
    backend, _, action = step.target.partition(".")
    what = (
        {"use": step.target}
        if step.kind == "use"
        else {"backend": backend, "action": action}
        if action
        else {}
    )
    blocks = {name: list(map(_step, block)) for name, block in step.blocks.items() if block}
    policy = {"timeout": step.timeout, "retries": len(step.waits), "on_failure": step.on_failure}
    return {"id": step.id, "type": step.kind, **what, "params": step.args, **policy, **blocks}


def do_validate(args: argparse.Namespace) -> int:
    library = library_of(args)
    if args.file and not args.words:
        entries = library.in_file(Path(os.path.abspath(args.file)), "file")
    else:
        entries = [entry_of(args, library)[0]] if args.words else library.entries()
    verdicts: dict[str, dict[str, Any]] = {}
    for entry in entries:
        name = entry.macro.name
        verdicts[f"{name} ({entry.source})" if name in verdicts else name] = _verdict(library, entry)
    if args.json:
        output.print_json(verdicts)
    for name, verdict in () if args.json else verdicts.items():
        output.say(
            f"{name}: "
            + (output.paint("valid", "green") if verdict["valid"] else output.paint("invalid", "red"))
        )
        for line in (*verdict["errors"], *(f"warning: {each}" for each in verdict["warnings"])):
            output.say(f"  {line}")
    return 0 if all(verdict["valid"] for verdict in verdicts.values()) else 1


def _verdict(library: Library, entry: Entry) -> dict[str, Any]:
    try:
        return {"valid": True, "errors": [], "warnings": check.commands(check.program(library, entry))}
    except WaysError as error:
        return {"valid": False, "errors": [str(error)], "warnings": []}


def do_history(args: argparse.Namespace) -> int:
    runs = history.latest(args.limit, "".join(args.words))
    if args.json:
        output.print_json(runs)
    elif not runs:
        output.say("No macro has run yet.")
    else:
        output.table(map(_past_run, runs), ("WHEN", "MACRO", "MS", "OUTCOME"))
    return 0


def _past_run(run: dict[str, Any]) -> list[str]:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(run["timestamp"]))
    return [when, run["macro_name"], str(run["duration_ms"]), "ok" if run["success"] else "failed"]


def do_shell_library(args: argparse.Namespace) -> int:
    print(places.bundled() / "ways" / "_lib.sh")
    return 0


def do_backends(args: argparse.Namespace) -> int:
    found = {
        name: {
            "name": name,
            "available": not (reason := actions.why_unavailable(name)),
            "reason": reason,
            "actions": own,
        }
        for name, own in actions.backends().items()
    }
    if args.json:
        output.print_json(found)
    else:
        rows = (
            [
                name,
                "yes" if each["available"] else f"no: {each['reason']}",
                ", ".join(actions.backends()[name]),
            ]
            for name, each in found.items()
        )
        output.table(rows, ("BACKEND", "AVAILABLE", "ACTIONS"))
    return 0
