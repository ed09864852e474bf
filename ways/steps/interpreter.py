"""Runs a checked macro, or in a dry run walks it as far as it can be known."""

import os
import time
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from ways.base import files
from ways.base.errors import WaysError
from ways.steps import actions, conditions, parameters, template, values
from ways.steps.actions import functions
from ways.steps.expression import PENDING, SUCCEEDED, Pending
from ways.steps.frame import Failure, Frame, Run, Timeout
from ways.steps.model import Fault, Macro, Step, StepKind, walk
from ways.steps.values import Rounds, StepResult

MAX_ROUNDS = 10_000
MAX_STEPS = 100_000
_NOTHING: Any = object()  # from a step that leaves the result of the one before it standing


class _End(Exception):
    """An `end` step, on its way up to its macro."""

    def __init__(self, result: Any, failure: Failure | None = None) -> None:
        self.result, self.failure = result, failure


def start(run: Run, given: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The macro's result and its declared outputs."""
    macro = run.program.main.macro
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
    return _value(result), {name: fill(value, frame.names) for name, value in macro.outputs}


def _value(result: Any) -> Any:
    return None if result is _NOTHING else result


def _block(steps: tuple[Step, ...], frame: Frame) -> Any:
    last = _NOTHING
    for step in steps:
        try:
            result = _attempts(step, frame)
        except Failure as failure:
            if step.on_failure == "fail" or frame.cancelled():
                raise
            result = _failed(step, failure)
            frame.names["result"][step.id] = result
            last = result if step.on_failure == "continue" else last
        except _End as end:
            end.result = last if end.result is _NOTHING else end.result
            raise
        else:
            frame.names["result"][step.id] = _value(result)
            last = last if result is _NOTHING else result
    return last


def _failed(step: Step, failure: Failure) -> StepResult:
    blank = dict.fromkeys(actions.TABLE[step.target].gives.split()) if step.kind == "action" else {}
    fields = failure.result if isinstance(failure.result, dict) else {}
    return StepResult(blank | fields | {"success": False, "error": str(failure)}, values.text(failure.result))


def _attempts(step: Step, frame: Frame) -> Any:
    for wait in () if frame.run.dry else step.waits:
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
        row["backend_used"] = step.target.partition(".")[0] or ("agent" if step.kind == "agent" else "")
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
        row["output"] = None if result is PENDING else _value(result)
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
    name = error.filename if isinstance(error, OSError) else None
    cause = f"{name}: {files.cause(error)}" if name else files.cause(error)
    message = frame.macro.at(step.line, f"step {step.label}: {cause}")
    if isinstance(error, Fault):  # from a condition of a macro that this step uses
        cause = error.problem.message
    kind = Timeout if isinstance(error, Timeout) else Failure
    return kind(message, getattr(error, "result", None), cause)


def _action(step: Step, frame: Frame) -> Any:
    backend = step.target.partition(".")[0]
    if reason := actions.why_unavailable(backend):
        raise WaysError(f"{backend} is unavailable: {reason}")
    # A command is filled in by ways.steps.quoting, which knows the shell's rules.
    params = {
        key: value if key == "command" else template.render(value, frame.names)
        for key, value in step.args.items()
    }
    action = actions.TABLE[step.target]
    if unset := [key for key in action.required.split() if params[key] is None and key != "value"]:
        raise WaysError(f"{unset[0]} has no value; pass one, or give its parameter a default")
    given = {key: value for key, value in params.items() if value is not None or key == "value"}
    result = functions.find(step.target)(given, frame)
    return StepResult(SUCCEEDED | result, result.text)


def _agent(step: Step, frame: Frame) -> Any:
    from ways.steps import agent

    if frame.live:
        agent.tell_session(step.args, frame)
        return None
    return agent.ask(step.args, frame)


def _use(step: Step, frame: Frame) -> Any:
    macro = frame.run.program.used[frame.macro.path, step.target].macro
    written = parameters.by_name(macro, list(map(values.text, step.args["words"])), step.args["with"])
    given = {name: _known(value, frame) for name, value in written.items()}
    result, outputs = _call(frame._replace(live=False), macro, given)
    if outputs and result is not PENDING:
        return StepResult((result if isinstance(result, dict) else {}) | outputs, values.text(result))
    return result


def _known(value: Any, frame: Frame) -> Any:
    try:
        return template.render(value, frame.names)
    except Pending:
        return PENDING


def _every_block(step: Step, frame: Frame) -> Any:
    """In a dry run that cannot tell which way a step goes, all of its blocks are planned."""
    frame.run.unsure = True
    for block in step.blocks.values():
        _block(block, frame)
    frame.names["result"].update({each.id: PENDING for each in walk((step,))})
    return PENDING


def _branch(step: Step, frame: Frame) -> Any:
    if (value := _known(step.args["on"], frame)) is PENDING:
        return _every_block(step, frame)
    key = f"case {values.text(value).strip()}"
    if isinstance(value, bool):
        spellings = ("case true", "case yes") if value else ("case false", "case no")
        key = next((name for name in step.blocks if name.lower() in spellings), key)
    no_error = value == "" and key not in step.blocks and _names_an_error(step.args["on"])
    if value is None or no_error:
        key = next((name for name in step.blocks if name.lower() in ("case null", "case ~")), key)
    return _block(step.blocks.get(key, step.blocks["default"]), frame)


def _names_an_error(source: Any) -> bool:
    node = template.alone(source)
    return node is not None and node.op == "name" and node.value[0] == "result" and node.value[-1] == "error"


def _parallel(step: Step, frame: Frame) -> Any:
    from concurrent.futures import ThreadPoolExecutor

    args = template.render(step.args, frame.names)
    width, fail_fast = values.integer(args["max_concurrent"]), values.flag(args["fail_fast"])
    if width < 1:
        raise WaysError("max_concurrent must be at least 1")
    failures: list[Failure] = []
    interruptions: list[BaseException] = []  # an `end` step, Ctrl-C, or a fault of ours

    def cancelled() -> bool:
        return frame.cancelled() or bool(interruptions) or (fail_fast and bool(failures))

    def lane(block: tuple[Step, ...]) -> Any:
        try:
            return _value(_block(block, frame._replace(cancelled=cancelled)))
        except Failure as failure:
            failures.append(failure)
        except Exception as interruption:
            interruptions.append(interruption)

    with ThreadPoolExecutor(1 if frame.run.dry else min(width, 64)) as pool:
        try:
            results = list(pool.map(lane, step.blocks.values()))
        except KeyboardInterrupt as interruption:
            interruptions.append(interruption)
            raise
    if interruptions:
        raise interruptions[0]
    if failures:
        raise _as_one(failures[:1] if fail_fast else failures)
    if any(result is PENDING for result in results):
        return PENDING
    names = [block[-1].id or name for name, block in step.blocks.items()]
    named = dict(zip(names, results, strict=True))
    return StepResult(named, "\n".join(f"[{name}]\n{values.text(each)}" for name, each in named.items()))


def _as_one(failures: list[Failure]) -> Failure:
    message = "; ".join(map(str, failures))
    cause = "; ".join(failure.cause or str(failure) for failure in failures)
    if all(isinstance(failure, Timeout) for failure in failures):
        return Timeout(message, cause=cause)
    return Failure(message, cause=cause)


def _loop(step: Step, frame: Frame) -> Any:
    def round_of(at: Any, item: Any) -> Frame:
        inner = frame.naming(**{step.args["as"]: item})
        inner.names["loop"] = {"iteration": at, "index": at, "item": item}
        return inner

    source = _known(step.args.get("over", step.args.get("count", 10)), frame)
    if source is PENDING:
        return _every_block(step, round_of(PENDING, PENDING))
    if (
        "over" in step.args
        and not isinstance(source, list)
        and not values.text(source).lstrip().startswith("[")
    ):
        raise WaysError(f"over needs a list, not {values.shown(source)}; for text, add | lines")
    items = values.CONVERTERS["array"](source) if "over" in step.args else range(values.integer(source))
    if len(items[: MAX_ROUNDS + 1]) > MAX_ROUNDS:
        raise WaysError(f"a loop may have at most {MAX_ROUNDS:,} rounds")
    results, done = Rounds(), False
    for at, item in enumerate(items):
        inner = round_of(at, item)
        results.append(_value(_block(step.blocks["steps"], inner)))
        if done := "until" in step.args and values.truthy(template.render(step.args["until"], inner.names)):
            break
    if "until" in step.args and "over" not in step.args and not done:
        raise WaysError(f"until was still false after {len(results)} rounds; raise max_iterations")
    return PENDING if any(result is PENDING for result in results) else results


def _catches(pattern: str, failure: Failure) -> bool:
    """A timeout is known by its kind. Any other pattern is looked for in the cause, but not in its place."""
    if pattern in ("timeout", "timeouterror"):
        return isinstance(failure, Timeout)
    cause = failure.cause or str(failure)
    return fnmatchcase(cause.lower(), f"*{pattern}*")


def _try(step: Step, frame: Frame) -> Any:
    try:
        return _block(step.blocks["try"], frame)
    except Failure as failure:
        for at, (pattern, then) in enumerate(step.args["catch"]):
            if _catches(pattern.lower(), failure):
                result = _block(step.blocks[f"catch {at}"], frame.naming(error=str(failure)))
                if then == "continue":
                    return result
                break
        raise
    finally:
        # Cleaning up must still happen when the time has run out or a step beside this one has failed.
        spared = frame._replace(cancelled=lambda: False, deadline=max(frame.deadline, time.monotonic() + 10))
        _block(step.blocks.get("finally", ()), spared)


def _emit(step: Step, frame: Frame) -> Any:
    event = template.render(step.args, frame.names)
    frame.run.events.append(event)
    return event["event"]


def _end(step: Step, frame: Frame) -> Any:
    if frame.run.unsure:
        return PENDING
    output = template.render(step.args["output"], frame.names) if "output" in step.args else _NOTHING
    if step.args["status"] == "success":
        raise _End(output)
    reason = values.text(_value(output)) or f"ended with the status {step.args['status']}"
    raise _End(None, Failure(frame.macro.at(step.line, reason), cause=reason))


_KINDS: dict[StepKind, Callable[[Step, Frame], Any]] = {
    "action": _action,
    "agent": _agent,
    "use": _use,
    "branch": _branch,
    "parallel": _parallel,
    "sequence": lambda step, frame: _block(step.blocks["steps"], frame),
    "loop": _loop,
    "try": _try,
    "emit": _emit,
    "end": _end,
}
