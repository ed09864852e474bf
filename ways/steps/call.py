"""One call of a macro, from the gate to the report. A shell, a prompt and a way all come through here."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ways.base import screen
from ways.base.errors import WaysError
from ways.steps import actions, allowed, check, history, interpreter, parameters, values
from ways.steps.allowed import Caller
from ways.steps.expression import PENDING
from ways.steps.frame import Run
from ways.steps.library import Definition, Library
from ways.steps.model import Fault, Macro, Origin


class Invocation(NamedTuple):
    origin: Origin
    caller: Caller = Caller()
    words: Sequence[str] = ()
    named: Mapping[str, str] = {}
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


def admit(library: Library, entry: Definition, request: Invocation) -> check.Program:
    """The macro with all that it uses, if every one of them may run for this request."""
    if refusal := library.refusal(entry):
        raise WaysError(refusal)
    if entry.layer:
        enabled = allowed.deciding(library, request.caller)
        if reason := enabled.why_not(entry.macro.name):
            raise WaysError(reason)
    program = check.program(library, entry)
    for each in program.entries:
        if each.macro.path != entry.macro.path and (refusal := library.refusal(each)):
            raise WaysError(refusal)
        if each.macro.dangerous:
            _admit_dangerous(each.macro, request)
    for macro, step in program.steps():
        if step.kind == "agent" and request.origin == "way":
            raise Fault(macro.at(step.line, "a way's macro never starts a model; use emit to give it text"))
    for step in entry.macro.steps:  # those inside a branch or a try may never be needed
        if step.kind != "action" or step.on_failure != "fail":
            continue
        if reason := actions.why_unavailable(step.backend):
            raise Fault(entry.macro.at(step.line, f"{step.backend} is unavailable: {reason}"))
    check.commands(program)
    return program


def _admit_dangerous(macro: Macro, request: Invocation) -> None:
    if request.origin == "way":
        raise Fault(macro.at(0, f"{macro.name} is marked dangerous, so a way cannot run it"))
    if not (request.yes or request.dry):
        raise WaysError(f"{macro.name} is marked dangerous; see its plan with --dry-run, then add --yes")


def call(library: Library, entry: Definition, request: Invocation) -> RunReport:
    started, macro = time.monotonic(), entry.macro
    run, result, error = None, None, ""
    outputs: dict[str, Any] = {}
    try:
        program = admit(library, entry, request)
        given = parameters.by_name(macro, request.words, request.named)
        run = Run(program, library.project.nearest, request.origin, request.dry)
        result, outputs = interpreter.start(run, given)
    except WaysError as failure:
        error = str(failure)
    report = RunReport(envelope(macro.name, error, request.dry))
    if not run:
        return report
    if result is PENDING:
        result = None
    if not error and not outputs and result is not None:
        outputs = result if isinstance(result, dict) else {"result": result}
    _record(report.envelope, run, outputs, started)
    if request.dry:
        return RunReport(report.envelope, _plan(run), notes=run.notes)
    if request.origin != "way":
        history.add(report.envelope, request.caller.session)
    return RunReport(report.envelope, _printed(run, result, outputs), run.messages, run.notes)


def _record(envelope: dict[str, Any], run: Run, outputs: dict[str, Any], started: float) -> None:
    envelope.update(output=outputs, steps=run.log)
    for key, value in (("events", run.events), ("messages", run.messages), ("notes", run.notes)):
        if value:
            envelope[key] = value
    backends = [row["backend_used"] for row in run.log if row["backend_used"]]
    envelope["telemetry"].update(
        duration_ms=round((time.monotonic() - started) * 1000),
        steps_total=sum(step.is_logged for _, step in run.program.steps()),
        steps_run=len(run.log),
        backends_used=list(dict.fromkeys(backends)),
    )


def _printed(run: Run, result: Any, outputs: dict[str, Any]) -> str:
    lines = []
    for each in run.events:
        parts = values.text(each["topic"]), values.text(each["event"])
        lines.append(": ".join(filter(None, parts)))
    if run.program.main.macro.outputs:
        lines += [f"{name}: {values.text(value)}" for name, value in outputs.items()]
    elif not _was_emitted(result, [each["event"] for each in run.events]):
        lines.append(values.text(result))
    return "\n".join(filter(None, lines))


def _was_emitted(result: Any, events: list[Any]) -> bool:
    if isinstance(result, values.Rounds):
        return all(each is None or _was_emitted(each, events) for each in result)
    return any(result is event for event in reversed(events))


def _plan(run: Run) -> str:
    macro = run.program.main.macro
    lines = [f"Dry run of {macro.name}; nothing was changed."]
    for number, row in enumerate(run.log, 1):
        for what, args in row["plan"].items():
            label = what if row["id"] == what else f"{what} ({row['id']})"
            lines.append(f"{number}. {label}")
            for key, value in args.items():
                if text := values.text(value):
                    lines.append(f"     {key}: {text[:500]}")
    if any(entry.macro.dangerous for entry in run.program.entries):
        lines.append("It is marked dangerous, so a real run needs --yes.")
    return "\n".join(map(screen.line, lines))
