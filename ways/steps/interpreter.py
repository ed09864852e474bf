"""Runs a checked macro, or in a dry run walks it as far as it can be known."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from ways.base import files
from ways.base.errors import WaysError
from ways.steps import actions, conditions, template, values
from ways.steps.expression import PENDING, Pending
from ways.steps.frame import Failure, Frame
from ways.steps.model import Fault, Step, StepKind, walk
from ways.steps.values import Rounds, StepResult

MAX_STEPS = 100_000
MAX_ROUNDS = 10_000
MAX_THREADS = 64
NOTHING: Any = object()  # from a step that leaves the result of the one before it standing
_CONSTANT_CASES = {"true": True, "yes": True, "false": False, "no": False, "null": None, "~": None}


@dataclass(eq=False)
class _End(Exception):
    """An `end` step, on its way up to its macro."""

    outcome: Any  # the macro's result, or a Failure


def run_macro(outer: Frame, given: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The result of the frame's macro, and its declared outputs."""
    run, macro = outer.run, outer.macro
    standalone = {
        "workspace": os.getcwd() if run.origin == "way" else str(run.project),
        "macro_dir": str(macro.path.parent),
        "now": time.strftime("%Y-%m-%dT%H:%M:%S%z"),
    }
    frame = outer._replace(names={"": standalone, "macro": {}, "result": {}, "env": os.environ})
    for name, value in macro.variables.items():
        standalone[name] = template.render(value, frame.names)
    for parameter in macro.parameters:  # in order, so that a default can use earlier ones
        value = given.get(parameter.name)
        if value is None:
            value = frame.value_or_pending(parameter.default)
        if value is None and parameter.required:
            raise WaysError(f"{macro.name} needs a value for {parameter.name}, and was given null")
        if value is not None and value is not PENDING:
            value = parameter.convert(value)
        frame.names["macro"][parameter.name] = standalone[parameter.name] = value
    if not run.unsure:
        conditions.require(macro.preconditions, frame, "precondition")
    try:
        result = _block(macro.steps, frame)
    except _End as end:
        result = end.outcome
    if isinstance(result, Failure):
        raise result
    if not run.dry:
        conditions.require(macro.postconditions, frame, "postcondition")
    outputs = {name: template.render(value, frame.names, run.dry) for name, value in macro.outputs.items()}
    return _value(result), outputs


def _value(result: Any) -> Any:
    return None if result is NOTHING else result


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
            if end.outcome is NOTHING:
                end.outcome = last
            raise
        else:
            frame.names["result"][step.id] = _value(result)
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
    waits = () if frame.run.dry else step.waits
    for wait in waits:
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
            row["plan"] = {step.target or step.kind: template.render(step.args, frame.names, preview=True)}
        if frame.only_if:
            row["only_if"] = " and ".join(frame.only_if)
        run.log.append(row)
    try:
        run.taken += 1
        if run.taken > MAX_STEPS:
            cause = f"{frame.macro.name} took more than {MAX_STEPS:,} steps; shorten its loops"
            raise _End(Failure(cause, located=cause))
        frame.check_time()
        result = _KINDS[step.kind](step, frame.within(step.timeout))
        if result is not PENDING:
            row["output"] = _value(result)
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
    failure = error if isinstance(error, Failure) else Failure(files.cause(error))
    if isinstance(error, OSError) and error.filename:
        failure.cause = f"{error.filename}: {failure.cause}"
    if not failure.located:
        failure.located = str(frame.macro.at(step.line, f"step {step.label}: {failure.cause}"))
    if isinstance(error, Fault):  # from a condition of a macro that this step uses
        failure.cause = error.problem.message
    return failure


def _agent(step: Step, frame: Frame) -> Any:
    from ways.steps import agent

    return agent.ask(step.args, frame)


def _use(step: Step, frame: Frame) -> Any:
    macro = frame.run.program.used[frame.macro.path, step.target]
    written = macro.arguments(step.args["words"], step.args["with"])
    given = {name: frame.value_or_pending(value) for name, value in written.items()}
    result, outputs = run_macro(frame._replace(macro=macro), given)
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
    reason = values.text(_value(output)) or f"ended with the status {step.args['status']}"
    raise _End(Failure(reason, located=str(frame.macro.at(step.line, reason))))


def _plan_every_block(step: Step, frame: Frame) -> Any:
    """For a dry run that cannot tell which way a step goes."""
    frame.run.unsure = True
    for name, block in step.blocks.items():
        only_if = frame.only_if
        if step.kind == "branch":
            case = "none of its cases" if name == "default" else name.removeprefix("case ")
            only_if += (f"{values.text(step.args['on'])} is {case}",)
        _block(block, frame._replace(only_if=only_if))
    for each in walk((step,)):
        frame.names["result"][each.id] = PENDING
    return PENDING


def _branch(step: Step, frame: Frame) -> Any:
    value = frame.value_or_pending(step.args["on"])
    if value is PENDING:
        return _plan_every_block(step, frame)
    exact = f"case {values.text(value).strip()}"
    if value == "" and exact not in step.blocks and _names_an_error(step.args["on"]):
        value = None
    for name, block in step.blocks.items():
        case = name.lower().removeprefix("case ")
        if case in _CONSTANT_CASES and _CONSTANT_CASES[case] is value:
            return _block(block, frame)
    return _block(step.blocks.get(exact, step.blocks["default"]), frame)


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

    with ThreadPoolExecutor(1 if frame.run.dry else min(width, MAX_THREADS)) as pool:
        try:
            results = list(pool.map(lane, step.blocks.values()))
        except KeyboardInterrupt as interruption:
            interruptions.append(interruption)
            raise
    if interruptions:
        raise interruptions[0]
    if failures:
        raise _as_one(failures[:1] if fail_fast else failures)
    if PENDING in results:
        return PENDING
    names = [block[-1].id or name for name, block in step.blocks.items()]
    named = dict(zip(names, results, strict=True))
    return StepResult(named, "\n".join(f"[{name}]\n{values.text(each)}" for name, each in named.items()))


def _as_one(failures: list[Failure]) -> Failure:
    cause = "; ".join(each.cause for each in failures)
    located = "; ".join(map(str, failures))
    return Failure(cause, is_timeout=all(each.is_timeout for each in failures), located=located)


def _loop(step: Step, frame: Frame) -> Any:
    source = frame.value_or_pending(step.args.get("over", step.args.get("count", 10)))
    if source is PENDING:
        return _plan_every_block(step, _round(step, frame, PENDING, PENDING))
    has_until = "until" in step.args
    results = Rounds()
    for at, item in enumerate(_items(step, source)):
        inner = _round(step, frame, at, item)
        results.append(_value(_block(step.blocks["steps"], inner)))
        if has_until and values.truthy(template.render(step.args["until"], inner.names)):
            break
    else:
        if has_until and "over" not in step.args:
            raise WaysError(f"until was still false after {len(results)} rounds; raise max_iterations")
    return PENDING if PENDING in results else results


def _items(step: Step, source: Any) -> Sequence[Any]:
    items: Sequence[Any]
    if "over" not in step.args:
        items = range(values.integer(source))
    elif isinstance(source, list) or values.text(source).lstrip().startswith("["):
        items = values.CONVERTERS["array"](source)
    else:
        raise WaysError(f"over needs a list, not {values.shown(source)}; for text, add | lines")
    if len(items[: MAX_ROUNDS + 1]) > MAX_ROUNDS:
        raise WaysError(f"a loop may have at most {MAX_ROUNDS:,} rounds")
    return items


def _round(step: Step, frame: Frame, at: Any, item: Any) -> Frame:
    inner = frame.naming(**{step.args["as"]: item})
    inner.names["loop"] = {"iteration": at, "index": at, "item": item}
    return inner


def _catches(pattern: str, failure: Failure) -> bool:
    """A timeout is known by its kind. Any other pattern is looked for in the cause, but not in its place."""
    if pattern in ("timeout", "timeouterror"):
        return failure.is_timeout
    return fnmatchcase(failure.cause.lower(), f"*{pattern}*")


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


_KINDS: dict[StepKind, Callable[[Step, Frame], Any]] = {
    "action": actions.perform,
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
