"""The backend shape: `parameters`, `${name}`, and commands that are split into words, not run by a shell."""

import re
import shlex
from collections.abc import Callable, Collection
from typing import Any

from ways.base.errors import WaysError
from ways.steps import actions, expression, template, values
from ways.steps.model import Invalid
from ways.steps.readers.document import YamlMapping, at_line, line_of, listed, mapping

_DOLLAR = re.compile(r"\$(\$?)\{([A-Za-z_][\w.-]*)\}")
_OTHER_BRACES = r"\{\{(?!\s*(?:(?:macro|result|env|loop)\.|workspace\b|'\{\{'))"
_ASSIGNED = r"\b\w++(?==)|(?:(?<=\bfor )|(?<=\bread ))[\w -]{1,80}"  # the shell variables that a text sets
_OPERATORS = {"&&", "||", "|", ";", ">", ">>", "<", "2>&1"}


def is_this_shape(keys: dict[str, Any]) -> bool:
    if "params" in keys or "variables" in keys:
        return False
    steps = listed(keys.get("steps"))
    return "parameters" in keys or any(isinstance(step, dict) and "backend" in step for step in steps)


def rewrite(keys: dict[str, Any]) -> None:
    """Into the native shape, in place."""
    written = mapping(keys.get("parameters"), "parameters")
    declared = {name: _parameter(spec) for name, spec in written.items()}
    steps = [step for step in listed(keys.get("steps")) if isinstance(step, dict)]
    for at, step in enumerate(steps):
        step.setdefault("id", f"step_{at}")
    ids = {values.text(step["id"]) for step in steps}
    uses_dollars = any(found[2] in declared for found in _DOLLAR.finditer(values.text(keys)))

    def translate(text: str) -> str:
        if uses_dollars:  # then other braces are the file's own text, as in a template that it fills
            text = re.sub(_OTHER_BRACES, expression.OPENING, text)
        assigned = set(" ".join(re.findall(_ASSIGNED, text)).split())
        return _DOLLAR.sub(lambda found: _placeholder(found, declared, ids, assigned), text)

    for key in ("preconditions", "steps", "postconditions", "outputs"):
        keys[key] = _each_text(keys.get(key), translate)
    for spec in declared.values():
        with at_line(spec.line):
            spec["default"] = _each_text(spec.get("default"), translate)
    for step in steps:
        _split_command(step)
    keys.pop("parameters", None)
    keys["params"] = declared


def _parameter(spec: Any) -> YamlMapping:
    """Here a bare word is a parameter's type, and a parameter is optional unless it says otherwise."""
    if not isinstance(spec, dict):
        spec = {"type": spec}
    return YamlMapping(line_of(spec), {"required": False, **spec}.items())


def _placeholder(found: re.Match[str], declared: Collection[str], ids: set[str], assigned: set[str]) -> str:
    name = found[2]
    if found[1]:
        return found[0][1:]
    if name.partition(".")[0] in declared:
        return f"{{{{macro.{name}}}}}"
    result = re.sub(r"^(steps|result)\.", "", name)
    if result.partition(".")[0] in ids:
        return f"{{{{result.{result}}}}}"
    if name.isupper() or name in assigned:
        return found[0]  # a shell's variable
    advice = values.unknown("parameter", name, declared)
    raise WaysError(f"{found[0]}: {advice} (as text, it is ${found[0]})")


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, YamlMapping):
        with at_line(value.line):
            value.update({key: _each_text(value[key], change) for key in value if key != "description"})
    elif isinstance(value, list):
        value[:] = [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _split_command(step: Any) -> None:
    if not isinstance(step, dict) or not isinstance(step.get("params"), dict):
        return
    given = step["params"]
    _split_command(given.get("step"))
    command = given.get("command")
    if not isinstance(command, str) or "." in values.text(step.get("action")) or template.alone(command):
        return
    if len(command) > actions.MAX_COMMAND:
        return  # refused when its step is read
    masked, table = template.masked(command)
    try:
        # Words such as && can only have been meant for a shell.
        if _OPERATORS.isdisjoint(shlex.split(masked, posix=False)):
            given["command"] = [word.translate(table) for word in shlex.split(masked)]
    except ValueError as error:
        message = f"command: {str(error).lower()}; fix its quotes, or write it as a list"
        raise Invalid(message, line_of(step)) from None
