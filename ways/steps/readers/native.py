"""A macro's own keys: parameters, conditions, outputs and hints."""

import re
from pathlib import Path
from typing import Any

from ways.base.errors import WaysError
from ways.steps import template, values
from ways.steps.model import Invalid, Macro, Parameter, Step
from ways.steps.readers import backend, steps
from ways.steps.readers.document import (
    YamlList,
    YamlMapping,
    at_line,
    choice,
    line_of,
    listed,
    mapping,
    one_of,
)
from ways.steps.values import Decimal

_KEYS = (
    *("name", "description", "version", "tags", "isolated", "env", "params", "preconditions", "steps"),
    *("postconditions", "outputs", "agent_hints", "variables", "body", "flow", "composable"),
)
_PARAMETER_KEYS = Parameter._fields[1:]  # all but its name
_CONDITIONS = ("file_exists", "file_size_gt", "process_running", "env_var", "always")
_INFERRED = {bool: "boolean", int: "integer", Decimal: "float", YamlList: "array", YamlMapping: "object"}
_TYPES = {
    **{name: name for name in values.CONVERTERS},
    **{"str": "string", "int": "integer", "number": "float", "bool": "boolean"},
    **{"dict": "object", "list": "array"},
}


def _used(variables: dict[str, Any], keys: dict[str, Any]) -> dict[str, Any]:
    """The variables that a macro needs, so that a fault in another one does not stop it."""
    used: dict[str, Any] = {}
    for name, value in reversed(variables.items()):
        if any(path[0] == name for path in template.names_in([keys, used])):
            used = {name: value} | used
    return used


def macro(keys: dict[str, Any], path: Path, variables: dict[str, Any]) -> Macro:
    name, description = (values.text(keys.get(key)).strip() for key in ("name", "description"))
    head = Macro(name or path.stem, path, line_of(keys), description)
    try:
        if backend.is_this_shape(keys):
            backend.rewrite(keys)
        mapping(keys, "macro", _KEYS)
        return head._replace(
            version=values.text(keys.get("version")),
            tags=tuple(map(values.text, listed(keys.get("tags")))),
            isolated=values.flag(one_of(keys, "isolated", default=True)),
            env=_variable_names(keys.get("env")),
            parameters=_parameters(one_of(keys, "params", "variables"), all_text="variables" in keys),
            preconditions=tuple(map(_condition, listed(keys.get("preconditions")))),
            steps=steps.block(one_of(keys, "steps", "body", "flow"), head.line),
            postconditions=tuple(map(_condition, listed(keys.get("postconditions")))),
            outputs=_outputs(keys.get("outputs")),
            hints=_hints(mapping(keys.get("agent_hints"), "agent_hints")),
            variables=_used(variables, keys),
        )
    except WaysError as error:
        return head.broken(error)


def _variable_names(written: Any) -> tuple[str, ...]:
    items = listed(written)
    if not all(isinstance(item, str) for item in items):
        raise WaysError("env lists the names of variables to inherit; to set one, use env in a step's params")
    return tuple(" ".join(items).replace(",", " ").split())


def _parameters(written: Any, all_text: bool) -> tuple[Parameter, ...]:
    pairs = []
    if isinstance(written, list):
        for each in written:
            spec = mapping(each, "each parameter", Parameter._fields)
            pairs.append((values.text(spec.get("name")), spec))
    else:
        for name, each in mapping(written, "params").items():
            spec = each if isinstance(each, dict) else {"default": each}
            pairs.append((name, mapping(spec, name, _PARAMETER_KEYS)))
    found: dict[str, Parameter] = {}
    for name, spec in pairs:
        with at_line(line_of(spec) or line_of(written)):
            if name in found or not re.fullmatch(r"[^\W\d][\w-]*", name):
                raise WaysError(f"parameter {values.shown(name)}: give it a name of its own, in one word")
            found[name] = _parameter(name, spec, all_text)
            if found[name].rest and len(found) < len(pairs):
                raise WaysError(f"parameter {name}: only the last one can have rest: true")
    return tuple(found.values())


def _parameter(name: str, spec: dict[str, Any], all_text: bool) -> Parameter:
    default = spec.get("default")
    implied = "string" if all_text else _INFERRED.get(type(default), "string")
    kind = _TYPES[choice(spec.get("type") or implied, f"{name}: type", *_TYPES)]
    low, high = (None if spec.get(key) is None else values.number(spec[key]) for key in ("min", "max"))
    if (low, high) != (None, None) and kind not in ("integer", "float"):
        raise WaysError(f"parameter {name}: min and max need type: integer or float")
    parameter = Parameter(
        name,
        kind,
        required=values.flag(one_of(spec, "required", default=True)) and default is None,
        default=default,
        description=values.text(spec.get("description")).strip(),
        example=spec.get("example"),
        enum=[values.CONVERTERS[kind](option) for option in listed(spec.get("enum"))] or None,
        min=low,
        max=high,
        rest=values.flag(one_of(spec, "rest", default=False)),
    )
    if default is not None and template.is_fixed(default):
        parameter.convert(default)
    return parameter


def _condition(written: Any) -> Step:
    keys = mapping(written, "condition", (*_CONDITIONS, "message"))
    tests = [key for key in keys if key != "message"]
    if len(tests) != 1 or keys[tests[0]] is None:
        raise Invalid(f"a condition has one of {', '.join(_CONDITIONS)}, with a value", line_of(keys))
    subject = steps.test(keys["always"]) if "always" in keys else keys[tests[0]]
    if "file_size_gt" in keys and len(listed(subject)) != 2:
        raise Invalid("file_size_gt takes [PATH, BYTES]", line_of(keys))
    return Step("condition", line_of(keys), tests[0], {"of": subject, "message": keys.get("message")}, {})


def _outputs(written: Any) -> dict[str, Any]:
    if not isinstance(written, list):
        return mapping(written, "outputs")
    specs = [mapping(each, "output", ("name", "description", "path", "value")) for each in written]
    if len({values.text(spec.get("name")) for spec in specs} - {""}) < len(specs):
        raise WaysError("each output needs a name of its own")
    return {values.text(spec["name"]): one_of(spec, "path", "value") for spec in specs}


def _hints(hints: dict[str, Any]) -> dict[str, Any]:
    """Free-form, except that a slip in the one key that is enforced must not switch it off."""
    for key, value in hints.items():
        if key != "danger_level" and (key.lower().startswith("dang") or value == "dangerous"):
            raise Invalid(f'agent_hints: unknown key "{key}"; did you mean "danger_level"?', line_of(hints))
    if "danger_level" not in hints:
        return hints
    level = choice(hints["danger_level"], "danger_level", "safe", "moderate", "dangerous")
    return hints | {"danger_level": level}
