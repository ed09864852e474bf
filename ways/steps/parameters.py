"""From what a caller gave to a macro's checked values."""

from collections.abc import Mapping, Sequence
from typing import Any

from ways.base.errors import WaysError
from ways.steps import template, values
from ways.steps.expression import PENDING, Pending
from ways.steps.model import Macro, Parameter


def convert(parameter: Parameter, given: Any) -> Any:
    try:
        value = values.CONVERTERS[parameter.type](given)
        if parameter.enum is not None and value not in parameter.enum:
            options = ", ".join(map(values.text, parameter.enum))
            raise WaysError(f"{values.shown(value)} is not one of {options}")
        if parameter.min is not None and value < parameter.min:
            raise WaysError(f"{values.text(value)} is below the minimum of {values.text(parameter.min)}")
        if parameter.max is not None and value > parameter.max:
            raise WaysError(f"{values.text(value)} is above the maximum of {values.text(parameter.max)}")
    except WaysError as error:
        raise WaysError(f"parameter {parameter.name}: {error}") from None
    return value


def check_names(macro: Macro, given: Mapping[str, Any]) -> None:
    declared = [parameter.name for parameter in macro.parameters]
    for name in given:
        if name not in declared:
            raise WaysError(f"{macro.name}: {values.unknown('parameter', name, declared)}")
    if missing := [each.name for each in macro.parameters if each.required and each.name not in given]:
        raise WaysError(f"{macro.name} needs a value for {', '.join(missing)}; usage: {macro.usage}")


def by_name(macro: Macro, words: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
    """Positional words go, in order, to the parameters that were not named."""
    given, left = dict(named), list(map(values.text, words))
    for parameter in macro.parameters:
        if not left or parameter.name in named:
            continue
        if parameter.rest:  # it is the last
            return given | {parameter.name: left if parameter.type == "array" else " ".join(left)}
        given[parameter.name] = left.pop(0)
    if left:
        extra = values.shown(left[0])
        raise WaysError(f"{macro.name} has no parameter left for {extra}; usage: {macro.usage}")
    return given


def named(pairs: Sequence[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or name in found:
            raise WaysError(f"--param {values.shown(pair)}: write NAME=VALUE, once for each name")
        found[name] = value
    return found


def bind(macro: Macro, given: Mapping[str, Any], names: Mapping[str, Any]) -> None:
    """Put each parameter's value among the names, in order, so that a default can use earlier ones."""
    check_names(macro, given)
    for parameter in macro.parameters:
        try:
            value = given.get(parameter.name)
            if value is None:
                value = template.render(parameter.default, names)
        except Pending:
            value = PENDING
        if value is None and parameter.required:
            raise WaysError(f"{macro.name} needs a value for {parameter.name}, and was given null")
        if value is not None and value is not PENDING:
            value = convert(parameter, value)
        names["macro"][parameter.name] = names[""][parameter.name] = value
