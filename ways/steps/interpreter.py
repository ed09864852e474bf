"""Runs a checked macro, or in a dry run walks it as far as it can be known."""

import os
import time
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from typing import Any

from ways.base import files
from ways.base.errors import WaysError
from ways.steps import actions, conditions, control, parameters, template, values
from ways.steps.expression import PENDING, SUCCEEDED, Pending
from ways.steps.frame import NOTHING, Failure, Frame, Run, Timeout, value_of
from ways.steps.model import Fault, Macro, Step, StepKind
from ways.steps.values import StepResult

MAX_STEPS = 100_000


class _End(Exception):
    """An `end` step, on its way up to its macro."""

    def __init__(self, result: Any, failure: Failure | None = None) -> None:
        self.result, self.failure = result, failure


def start(run: Run, given: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The macro's result and its declared outputs."""
    macro = run.program.main
    return _call(Frame(run, macro, {}, live=not macro.isolated), macro, given)


def _call(outer: Frame, macro: Macro, given: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    run = outer.run
    standalone = {
        "workspace": os.getcwd() if run.origin == "way" else str(run.project),
        "macro_dir": str(macro.path.parent),
        "now": time.strftime("%Y-%m-%dT%H:%M:%S%z"),
    }
    frame = outer._replace(macro=macro, names={"": standalone, "macro": {}, "result": {}, "env": os.environ})
    for name, value in macro.variables:
        standalone[name] = template.render(value, frame.names)
    parameters.bind(macro, given, frame.names)
    if not run.unsure:
        conditions.require(macro.preconditions, frame, "precondition")
    try:
        result = _block(macro.steps, frame)
    except _End as end:
        if end.failure:
            raise end.failure from None
        result = end.result
    if not run.dry:
        conditions.require(macro.postconditions, frame, "postcondition")
    fill = template.preview if run.dry else template.render
    return value_of(result), {name: fill(value, frame.names) for name, value in macro.outputs}


def _block(steps: tuple[Step, ...], frame: Frame) -> Any:
    last = NOTHING
    for step in steps:
        try:
            result = _attempts(step, frame)
        except Failure as failure:
            if step.on_failure == "fail" or frame.cancelled():
                raise
            result = _failed(step, failure)
            frame.names["result"][step.id] = result
            if step.on_failure == "continue":
                last = result
        except _End as end:
            if end.result is NOTHING:
                end.result = last
            raise
        else:
            frame.names["result"][step.id] = value_of(result)
            if result is not NOTHING:
                last = result
    return last


def _failed(step: Step, failure: Failure) -> StepResult:
    fields: dict[str, Any] = {}
    if step.kind == "action":
        fields = dict.fromkeys(actions.TABLE[step.target].gives.split())
    if isinstance(failure.result, dict):
        fields.update(failure.result)
    fields.update(success=False, error=str(failure))
    return StepResult(fields, values.text(failure.result))


def _attempts(step: Step, frame: Frame) -> Any:
    if frame.run.dry:
        return _attempt(step, frame)
    for wait in step.waits:
        try:
            return _attempt(step, frame)
        except Failure:
            if frame.run.taken > MAX_STEPS:
                raise
            frame.sleep(wait)
    return _attempt(step, frame)


def _attempt(step: Step, frame: Frame) -> Any:
    run, started = frame.run, time.monotonic()
    row: dict[str, Any] = {"id": step.label, "success": True, "output": None, "error": ""}
    if step.is_logged:
        row["backend_used"] = "agent" if step.kind == "agent" else step.backend
        if run.dry:
            row["plan"] = {step.target or step.kind: template.preview(step.args, frame.names)}
        run.log.append(row)
    try:
        run.taken += 1
        if run.taken > MAX_STEPS:
            cause = f"{frame.macro.name} took more than {MAX_STEPS:,} steps; shorten its loops"
            raise _End(None, Failure(cause, cause=cause))
        frame.check_time()
        result = _KINDS[step.kind](step, frame.within(step.timeout))
        if result is not PENDING:
            row["output"] = value_of(result)
        return result
    except Pending:
        run.unsure = run.unsure or step.kind != "emit"
        return PENDING
    except (WaysError, OSError, UnicodeError) as error:
        failure = _located(error, step, frame)
        if run.unsure:
            run.notes.append(f"unless an earlier step changes this, it will fail: {failure}")
            return PENDING
        row.update(success=False, output=failure.result, error=str(failure))
        raise failure from None
    finally:
        row["duration_ms"] = round((time.monotonic() - started) * 1000, 1)


def _located(error: Exception, step: Step, frame: Frame) -> Failure:
    if isinstance(error, Failure) and error.cause is not None:
        return error
    cause = files.cause(error)
    if isinstance(error, OSError) and error.filename:
        cause = f"{error.filename}: {cause}"
    message = frame.macro.at(step.line, f"step {step.label}: {cause}")
    if isinstance(error, Fault):  # from a condition of a macro that this step uses
        cause = error.problem.message
    kind = Timeout if isinstance(error, Timeout) else Failure
    return kind(message, getattr(error, "result", None), cause)


def _action(step: Step, frame: Frame) -> Any:
    actions.require_available(step.backend)
    given = {}
    for key, value in step.args.items():
        if key != "command":  # ways.steps.quoting fills that in, by the shell's rules
            value = template.render(value, frame.names)
        if value is not None or key == "value":
            given[key] = value
    spec = actions.TABLE[step.target]
    for key in spec.required.split():
        if key not in given:
            raise WaysError(f"{key} has no value; pass one, or give its parameter a default")
    module = import_module(f"{actions.__name__}.{spec.module}")
    result = getattr(module, step.target.partition(".")[2])(given, frame)
    return StepResult(SUCCEEDED | result, result.text)


def _agent(step: Step, frame: Frame) -> Any:
    from ways.steps import agent

    if frame.live:
        agent.tell_session(step.args, frame)
        return None
    return agent.ask(step.args, frame)


def _use(step: Step, frame: Frame) -> Any:
    macro = frame.run.program.used[frame.macro.path, step.target]
    written = parameters.by_name(macro, step.args["words"], step.args["with"])
    given = {name: frame.value_or_pending(value) for name, value in written.items()}
    result, outputs = _call(frame._replace(live=False), macro, given)
    if outputs and result is not PENDING:
        if isinstance(result, dict):
            outputs = result | outputs
        return StepResult(outputs, values.text(result))
    return result


def _emit(step: Step, frame: Frame) -> Any:
    event = template.render(step.args, frame.names)
    frame.run.events.append(event)
    return event["event"]


def _end(step: Step, frame: Frame) -> Any:
    if frame.run.unsure:
        return PENDING
    output = template.render(step.args["output"], frame.names) if "output" in step.args else NOTHING
    if step.args["status"] == "success":
        raise _End(output)
    reason = values.text(value_of(output)) or f"ended with the status {step.args['status']}"
    raise _End(None, Failure(frame.macro.at(step.line, reason), cause=reason))


_KINDS: dict[StepKind, Callable[[Step, Frame], Any]] = {
    "action": _action,
    "agent": _agent,
    "use": _use,
    "branch": partial(control.branch, _block),
    "parallel": partial(control.parallel, _block),
    "sequence": lambda step, frame: _block(step.blocks["steps"], frame),
    "loop": partial(control.loop, _block),
    "try": partial(control.try_catch, _block),
    "emit": _emit,
    "end": _end,
}
