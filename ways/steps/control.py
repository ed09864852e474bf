"""The steps that hold other steps: branch, parallel, loop and try."""

import time
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

from ways.base.errors import WaysError
from ways.steps import template, values
from ways.steps.expression import PENDING
from ways.steps.frame import Failure, Frame, Timeout, value_of
from ways.steps.model import Step, walk
from ways.steps.values import Rounds, StepResult

MAX_ROUNDS = 10_000
MAX_THREADS = 64

RunBlock: TypeAlias = Callable[[tuple[Step, ...], Frame], Any]


def _plan_every_block(run_block: RunBlock, step: Step, frame: Frame) -> Any:
    """For a dry run that cannot tell which way a step goes."""
    frame.run.unsure = True
    for block in step.blocks.values():
        run_block(block, frame)
    for each in walk((step,)):
        frame.names["result"][each.id] = PENDING
    return PENDING


def branch(run_block: RunBlock, step: Step, frame: Frame) -> Any:
    value = frame.value_or_pending(step.args["on"])
    if value is PENDING:
        return _plan_every_block(run_block, step, frame)
    return run_block(_case_for(value, step), frame)


def _case_for(value: Any, step: Step) -> tuple[Step, ...]:
    exact = f"case {values.text(value).strip()}"
    is_no_error = value == "" and exact not in step.blocks and _names_an_error(step.args["on"])
    spellings: tuple[str, ...] = ()
    if value is True:
        spellings = ("case true", "case yes")
    elif value is False:
        spellings = ("case false", "case no")
    elif value is None or is_no_error:
        spellings = ("case null", "case ~")
    for name, block in step.blocks.items():
        if name.lower() in spellings:
            return block
    return step.blocks.get(exact, step.blocks["default"])


def _names_an_error(source: Any) -> bool:
    node = template.alone(source)
    return node is not None and node.op == "name" and node.value[0] == "result" and node.value[-1] == "error"


def parallel(run_block: RunBlock, step: Step, frame: Frame) -> Any:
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
            return value_of(run_block(block, frame._replace(cancelled=cancelled)))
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
    return _by_lane(step, results)


def _by_lane(step: Step, results: list[Any]) -> Any:
    if PENDING in results:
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


def loop(run_block: RunBlock, step: Step, frame: Frame) -> Any:
    source = frame.value_or_pending(step.args.get("over", step.args.get("count", 10)))
    if source is PENDING:
        return _plan_every_block(run_block, step, _round(step, frame, PENDING, PENDING))
    has_until = "until" in step.args
    results = Rounds()
    for at, item in enumerate(_items(step, source)):
        inner = _round(step, frame, at, item)
        results.append(value_of(run_block(step.blocks["steps"], inner)))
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
        return isinstance(failure, Timeout)
    cause = failure.cause or str(failure)
    return fnmatchcase(cause.lower(), f"*{pattern}*")


def try_catch(run_block: RunBlock, step: Step, frame: Frame) -> Any:
    try:
        return run_block(step.blocks["try"], frame)
    except Failure as failure:
        for at, (pattern, then) in enumerate(step.args["catch"]):
            if _catches(pattern.lower(), failure):
                result = run_block(step.blocks[f"catch {at}"], frame.naming(error=str(failure)))
                if then == "continue":
                    return result
                break
        raise
    finally:
        # Cleaning up must still happen when the time has run out or a step beside this one has failed.
        spared = frame._replace(cancelled=lambda: False, deadline=max(frame.deadline, time.monotonic() + 10))
        run_block(step.blocks.get("finally", ()), spared)
