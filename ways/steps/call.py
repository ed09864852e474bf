"""One call of a macro, from the gate to the report. A shell, a prompt and a way all come through here."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from ways.base import screen
from ways.base.errors import WaysError
from ways.steps import actions, allowed, check, history, interpreter, values
from ways.steps.expression import PENDING
from ways.steps.frame import Frame, Run
from ways.steps.library import Library
from ways.steps.model import Fault, Macro, Origin, Program


class Invocation(NamedTuple):
    origin: Origin
    words: Sequence[str] = ()
    pairs: Sequence[str] = ()  # each NAME=VALUE
    dry: bool = False
    yes: bool = False


class RunReport(NamedTuple):
    envelope: dict[str, Any]
    text: str = ""  # what it emitted, then its result
    messages: Sequence[str] = ()  # for the live session
    notes: Sequence[str] = ()  # for the person


def envelope(name: str, error: str, dry: bool = False) -> dict[str, Any]:
    telemetry = {"duration_ms": 0, "steps_total": 0, "steps_run": 0, "backends_used": [], "dry_run": dry}
    return {
        "success": not error,
        "macro_name": name,
        "output": {},
        "error": error,
        "telemetry": telemetry,
        "steps": [],
    }


def _admit(library: Library, main: Macro, request: Invocation) -> Program:
    """The macro with all that it uses, if every one of them may run for this request."""
    if refusal := library.refusal(main):
        raise WaysError(refusal)
    if main.layer and (reason := allowed.deciding(library).why_not(main.name)):
        raise WaysError(reason)
    program = check.program(library, main)
    for macro in program.macros:
        if macro.path != main.path and (refusal := library.refusal(macro)):
            raise WaysError(refusal)
        if macro.dangerous and request.origin == "way":
            raise Fault(macro.at(0, f"{macro.name} is marked dangerous, so a way cannot run it"))
        if macro.dangerous and not (request.yes or request.dry):
            raise WaysError(f"{macro.name} is marked dangerous; see its plan with --dry-run, then add --yes")
    for macro, step in program.steps():
        if step.kind == "agent" and request.origin == "way":
            raise Fault(macro.at(step.line, "a way's macro never starts a model; use emit to give it text"))
    for step in main.steps:  # those inside a branch or a try may never be needed
        if step.kind == "action" and step.on_failure == "fail":
            with main.blamed(step.line):
                actions.require_available(step.backend)
    check.commands(program)
    return program


def _named(pairs: Sequence[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or name in found:
            raise WaysError(f"--param {values.shown(pair)}: write NAME=VALUE, once for each name")
        found[name] = value
    return found


def call(library: Library, macro: Macro, request: Invocation) -> RunReport:
    started = time.monotonic()
    try:
        program = _admit(library, macro, request)
    except WaysError as refusal:
        return RunReport(envelope(macro.name, str(refusal), request.dry))
    run, error = Run(program, library.project.nearest, request.origin, request.dry), ""
    try:
        given = macro.arguments(request.words, _named(request.pairs))
        result, outputs = interpreter.run_macro(Frame(run, macro, {}), given)
    except WaysError as failure:
        result, outputs, error = None, {}, str(failure)
    if not outputs and result is not None and result is not PENDING:
        outputs = result if isinstance(result, dict) else {"result": result}
    record = _record(run, outputs, error, time.monotonic() - started)
    if request.dry:
        return RunReport(record, _plan(run), notes=run.notes)
    if request.origin != "way":
        history.add(record, library.caller.session)
    return RunReport(record, _printed(run, result, outputs), run.messages, run.notes)


def _record(run: Run, outputs: dict[str, Any], error: str, seconds: float) -> dict[str, Any]:
    record = envelope(run.program.main.name, error, run.dry)
    record.update(output=outputs, steps=run.log)
    for key, value in (("events", run.events), ("messages", run.messages), ("notes", run.notes)):
        if value:
            record[key] = value
    backends = [row["backend_used"] for row in run.log if row["backend_used"]]
    record["telemetry"].update(
        duration_ms=round(seconds * 1000),
        steps_total=sum(step.is_logged for _, step in run.program.steps()),
        steps_run=len(run.log),
        backends_used=list(dict.fromkeys(backends)),
    )
    return record


def _printed(run: Run, result: Any, outputs: dict[str, Any]) -> str:
    lines = []
    for each in run.events:
        parts = values.text(each["topic"]), values.text(each["event"])
        lines.append(": ".join(filter(None, parts)))
    if run.program.main.outputs:
        lines += [f"{name}: {values.text(value)}" for name, value in outputs.items()]
    elif not _was_emitted(result, {id(each["event"]) for each in run.events}):
        lines.append(values.text(result))
    return "\n".join(filter(None, lines))


def _was_emitted(result: Any, event_ids: set[int]) -> bool:
    if isinstance(result, values.Rounds):
        return all(each is None or _was_emitted(each, event_ids) for each in result)
    return id(result) in event_ids


def _plan(run: Run) -> str:
    lines = [f"Dry run of {run.program.main.name}; nothing was changed."]
    for number, row in enumerate(run.log, 1):
        for what, args in row["plan"].items():
            label = what if row["id"] == what else f"{what} ({row['id']})"
            if "only_if" in row:
                label += f", only if {row['only_if']}"
            lines.append(f"{number}. {label}")
            for key, value in args.items():
                if text := values.text(value):
                    lines.append(f"     {key}: {text[:500]}")
    if any(macro.dangerous for macro in run.program.macros):
        lines.append("It is marked dangerous, so a real run needs --yes.")
    return "\n".join(map(screen.line, lines))
