"""A list of steps, with one small reader for each kind."""

import re
from collections.abc import Callable
from typing import Any

from ways.base.errors import WaysError
from ways.steps import actions, template, values
from ways.steps.model import OnFailure, Step, StepKind
from ways.steps.readers import lines as one_line
from ways.steps.readers.document import YamlList, at_line, choice, line_of, listed, mapping, one_of

MAX_RETRIES = 100
_COMMON = (
    *("id", "description", "timeout", "retry", "on_failure"),
    *("timeout_ms", "on_error", "retry_max", "retry_policy"),
)
_AGENT_KEYS = ("input", "model", "role", "tools")
_ON_FAILURE: tuple[OnFailure, ...] = ("fail", "skip", "continue")
_RECOVERY_POLICY = {"max_retries": 2, "backoff_ms": [1000, 2000, 5000]}
_INSTEAD = {
    "map": "loop with over",
    "reduce": "loop with over, whose body can read its own earlier results",
    "race": "parallel, or try with catch",
    "pipe": "sequence, and {{result.ID}} for an earlier result",
    "dispatch": "branch, with an action in each case",
    "spawn": "use, or the action start_process",
    "approval": "danger_level: dangerous under agent_hints, which asks for --yes",
    "wait": "loop with until, or retry",
    "goto": "loop or branch",
}


def block(written: Any, line: int, needed_by: str = "") -> tuple[Step, ...]:
    items = listed(written)
    lines = items.lines if isinstance(items, YamlList) else [line] * len(items)
    found: list[Step] = []
    settings: dict[str, str] = {}  # what earlier one-line steps chose for later ones
    for item, at in zip(items, lines, strict=True):
        with at_line(at):
            if isinstance(item, str):
                found += (_step(each, at) for each in one_line.rewrite(item, at, settings))
            else:
                found.append(_step(mapping(item, "a step"), line_of(item) or at))
    if needed_by and not found:
        raise WaysError(f"{needed_by} needs at least one step")
    return tuple(found)


def test(written: Any) -> Any:
    """A condition, with or without its braces."""
    if not isinstance(written, str):
        return written
    written = written.strip()
    if template.alone(written):
        return written
    if "{{" in written:
        raise WaysError(f"{values.shown(written)}: put the whole test inside one {{{{ }}}}")
    return f"{{{{{written}}}}}"


def _step(keys: dict[str, Any], line: int) -> Step:
    kinds = [kind for key in keys for kind in _KINDS if kind == key]
    if len(kinds) != 1:
        raise WaysError(_no_kind(keys, kinds))
    reader, own_keys = _KINDS[kinds[0]]
    mapping(keys, f"{kinds[0]} step", (kinds[0], *own_keys, *_COMMON))
    step = reader(keys, Step(kinds[0], line, "", {}, {}))
    name = values.text(keys.get("id"))
    if not re.fullmatch(r"[\w-]*", name):
        raise WaysError(f"id: {values.shown(name)} may hold only letters, digits, - and _")
    limit = one_of(keys, "timeout", "timeout_ms")
    if limit is not None:
        unit = "ms" if keys.get("timeout") is None else "s"
        step = step._replace(timeout=values.seconds(limit, unit))
    waits = _waits(one_of(keys, "retry", "retry_max", "retry_policy", default=0))
    on_failure = one_of(keys, "on_failure", "on_error", default="fail")
    return step._replace(id=name, waits=waits, on_failure=choice(on_failure, "on_failure", *_ON_FAILURE))


def _no_kind(keys: dict[str, Any], kinds: list[StepKind]) -> str:
    if kinds:
        return f"a step is of one kind, and this has {' and '.join(kinds)}; make it two steps"
    others = [key for key in keys if key not in (*_COMMON, "params", "backend", "input", "with")]
    for key in others:
        if key in _INSTEAD:
            return f'"{key}" steps are not supported; use {_INSTEAD[key]}'
    if not others:
        return f"a step needs one of {', '.join(_KINDS)}"
    advice = values.unknown("step type", others[0], _KINDS)
    if len(keys) == 1:
        advice += ' (a line of text that holds ": " needs quotes around it)'
    return advice


def _waits(policy: Any) -> tuple[float, ...]:
    """The pause before each retry."""
    allowed = ("max_retries", "max_attempts", "delay", "backoff", "backoff_ms")
    keys = mapping(policy, "retry", allowed) if isinstance(policy, dict) else {"max_retries": policy}
    count = values.integer(one_of(keys, "max_retries", "max_attempts", default=2))
    if "max_attempts" in keys:
        count -= 1  # the first attempt is no retry
    if not 0 <= count <= MAX_RETRIES:
        raise WaysError(f"retry: give from 0 to {MAX_RETRIES} retries")
    if pauses := [values.seconds(pause, "ms") for pause in listed(keys.get("backoff_ms"))]:
        return tuple(pauses[min(at, len(pauses) - 1)] for at in range(count))
    delay = values.seconds(keys.get("delay", 1))
    growth = choice(keys.get("backoff", "fixed"), "backoff", "fixed", "linear", "exponential")
    return tuple(delay * {"fixed": 1, "linear": at + 1, "exponential": 2**at}[growth] for at in range(count))


def _action(keys: dict[str, Any], step: Step) -> Step:
    name, given = values.text(keys["action"]), mapping(keys.get("params"), "params")
    if keys.get("backend") and "." not in name:
        name = f"{values.text(keys['backend'])}.{name}"
    if name == "web_search.search_web":
        return _web_search(mapping(given, name, ("query", "max_results")), step)
    target, given = actions.resolve(name, given)
    if target.startswith("recovery."):
        return _recovery(given, step._replace(kind="try", target=target))
    return step._replace(target=target, args=given)


def _web_search(given: dict[str, Any], step: Step) -> Step:
    if "query" not in given:
        raise WaysError("web_search.search_web needs query under params")
    count, query = values.text(given.get("max_results", 5)), values.text(given["query"])
    ask = f"Search the web. Give up to {count} results, each with its address and what it says."
    return step._replace(kind="agent", args={"input": f"{ask}\nQuery: {query}", "tools": ["WebSearch"]})


def _recovery(given: dict[str, Any], step: Step) -> Step:
    """The inner step with retries, then its fallback."""
    inner = mapping(given["step"], "step")
    backends = [values.text(given[key]) for key in ("primary_backend", "fallback_backend") if given.get(key)]
    if backends:  # no two of them have the same action
        able = [name for name in backends if f"{name}.{inner.get('action')}" in actions.TABLE]
        inner = inner | {"backend": (able or backends)[0]}
    policy = {key: given.get(key, usual) for key, usual in _RECOVERY_POLICY.items()}
    first = _step(inner, step.line)._replace(waits=_waits(policy))
    fallback = block(given.get("fallback") or [], step.line)
    if not fallback:
        return step._replace(args={"catch": []}, blocks={"try": (first,)})
    return step._replace(args={"catch": [["*", "continue"]]}, blocks={"try": (first,), "catch 0": fallback})


def _agent(keys: dict[str, Any], step: Step) -> Step:
    if not values.text(keys.get("input")).strip():
        advice = "`agent` is the agent's name, or default"
        raise WaysError(f"an agent step needs input, the text to send; {advice}")
    args = {key: keys[key] for key in ("agent", *_AGENT_KEYS) if keys.get(key) is not None}
    return step._replace(args=args)


def _use(keys: dict[str, Any], step: Step) -> Step:
    if not isinstance(keys["use"], str) or not template.is_fixed(keys["use"]):
        raise WaysError("use takes a macro's name, written out; to choose among several, use branch")
    given = keys.get("with")
    if isinstance(given, list):
        return step._replace(target=keys["use"], args={"with": {}, "words": given})
    return step._replace(target=keys["use"], args={"with": mapping(given, "with"), "words": []})


def _branch(keys: dict[str, Any], step: Step) -> Step:
    own = mapping(keys["branch"], "branch", ("on", "cases", "default"))
    if "on" not in own or not own.get("cases"):
        raise WaysError("branch needs on and cases")
    if template.is_fixed(own["on"]):
        advice = "put a name or a test inside {{ }}"
        raise WaysError(f"branch: on is always {values.shown(own['on'])}; {advice}")
    blocks = {f"case {case}": block(each, step.line) for case, each in mapping(own["cases"], "cases").items()}
    blocks["default"] = block(own.get("default"), step.line)
    return step._replace(args={"on": own["on"]}, blocks=blocks)


def _parallel(keys: dict[str, Any], step: Step) -> Step:
    written = keys["parallel"]
    if isinstance(written, list):
        written = {"steps": written}
    own = mapping(written, "parallel", ("steps", "max_concurrent", "fail_fast"))
    args = {"max_concurrent": own.get("max_concurrent", 10), "fail_fast": own.get("fail_fast", False)}
    # A one-line step can become several, which must stay in order.
    lanes = [block([each], step.line, "each part of parallel") for each in listed(own.get("steps"))]
    if not lanes:
        raise WaysError("parallel needs at least one step")
    return step._replace(args=args, blocks={f"step_{at}": lane for at, lane in enumerate(lanes, 1)})


def _sequence(keys: dict[str, Any], step: Step) -> Step:
    written = keys["sequence"]
    inner = written["steps"] if isinstance(written, dict) and list(written) == ["steps"] else written
    return step._replace(blocks={"steps": block(inner, step.line, "sequence")})


def _loop(keys: dict[str, Any], step: Step) -> Step:
    own = mapping(keys["loop"], "loop", ("count", "over", "as", "until", "max_iterations", "steps", "body"))
    args = {key: own[key] for key in ("over", "until") if own.get(key) is not None}
    count = one_of(own, "count", "max_iterations")
    if count is not None:
        args["count"] = count
    if not args or ("over" in args and "count" in args):
        raise WaysError("loop needs until, or else one of count and over")
    if "until" in args:
        args["until"] = test(args["until"])
    body = block(one_of(own, "steps", "body"), step.line, "loop")
    return step._replace(args=args | {"as": values.text(own.get("as")) or "item"}, blocks={"steps": body})


def _try(keys: dict[str, Any], step: Step) -> Step:
    blocks, rules = {"try": block(keys["try"], step.line, "try")}, []
    handlers = listed(keys.get("catch"))
    if not all(isinstance(each, dict) and each.keys() & {"error", "do", "then"} for each in handlers):
        handlers = [{"do": keys["catch"]}]
    for at, handler in enumerate(handlers):
        mapping(handler, "catch", ("error", "do", "then"))
        blocks[f"catch {at}"] = block(handler.get("do"), step.line)
        then = choice(handler.get("then", "continue"), "then", "continue", "fail")
        rules.append([values.text(handler.get("error", "*")), then])
    blocks["finally"] = block(keys.get("finally"), step.line)
    return step._replace(args={"catch": rules}, blocks=blocks)


def _emit(keys: dict[str, Any], step: Step) -> Step:
    written = keys["emit"]
    own = mapping(written, "emit", ("topic", "event")) if isinstance(written, dict) else {"event": written}
    return step._replace(args={"topic": own.get("topic", ""), "event": own.get("event", "")})


def _end(keys: dict[str, Any], step: Step) -> Step:
    written = keys["end"]
    own = mapping(written, "end", ("status", "output")) if isinstance(written, dict) else {"status": written}
    status = "success" if own.get("status") in (None, True) else own["status"]
    return step._replace(args=own | {"status": choice(status, "status", "success", "failure", "cancelled")})


_KINDS: dict[StepKind, tuple[Callable[[dict[str, Any], Step], Step], tuple[str, ...]]] = {
    "action": (_action, ("backend", "params")),
    "agent": (_agent, _AGENT_KEYS),
    "use": (_use, ("with",)),
    "branch": (_branch, ()),
    "parallel": (_parallel, ()),
    "sequence": (_sequence, ()),
    "loop": (_loop, ()),
    "try": (_try, ("catch", "finally")),
    "emit": (_emit, ()),
    "end": (_end, ()),
}
