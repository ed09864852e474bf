"""All that can be known before anything runs: the macros that one uses, and every placeholder."""

from pathlib import Path
from typing import Any, NamedTuple

from ways.base.errors import WaysError
from ways.base.problem import Problem
from ways.steps import actions, expression, template, values
from ways.steps.library import Library
from ways.steps.model import Fault, Macro, Program, Step, walk

MAX_NESTING = 16
STANDALONE = ("workspace", "macro_dir", "now")
_LOOP_FIELDS = ("iteration", "index", "item")


def program(library: Library, macro: Macro) -> Program:
    """Raises Fault at the first fault."""
    made = Program(macro, {})
    _link(library, (macro,), made, set())
    return made


def problems(library: Library, macro: Macro) -> tuple[list[Problem], list[Problem]]:
    """Its errors and its warnings. They may lie in another macro that it uses."""
    try:
        return [], commands(program(library, macro))
    except Fault as fault:
        return [fault.problem], []


def _link(
    library: Library, chain: tuple[Macro, ...], made: Program, seen: set[tuple[Path, str, int]]
) -> None:
    """Check the last of a chain of macros that use one another, once for each depth at which it is met."""
    macro = chain[-1]
    if (macro.path, macro.name, len(chain)) in seen:
        return
    _check_macro(macro)
    for step in walk(macro.steps):
        if step.kind == "use":
            with macro.blamed(step.line):
                used = made.used[macro.path, step.target] = _used(library, chain, step)
            _link(library, (*chain, used), made, seen)
    seen.add((macro.path, macro.name, len(chain)))


def _used(library: Library, chain: tuple[Macro, ...], step: Step) -> Macro:
    caller, name = chain[-1], step.target
    if not caller.isolated:
        raise WaysError(f"with isolated: false, a macro cannot use another; copy the steps of {name} in")
    beside = library.in_file(caller.path, caller.layer)
    used = next((each for each in beside if each.name == name), None) or library.get(name)
    if any((each.path, each.name) == (used.path, used.name) for each in chain):
        raise WaysError(f"a cycle of macros: {' -> '.join(each.name for each in (*chain, used))}")
    if len(chain) == MAX_NESTING:
        raise WaysError(f"macros are nested more than {MAX_NESTING} deep; flatten them")
    used.require_readable()
    given = used.arguments(step.args["words"], step.args["with"])
    for parameter in used.parameters:
        if given.get(parameter.name) is not None and template.is_fixed(given[parameter.name]):
            parameter.convert(template.render(given[parameter.name], {}))
    return used


class _Visible(NamedTuple):
    """The names that a placeholder can use at one point of a macro."""

    macro: Macro
    parameters: list[str]
    locals: list[str]
    results: dict[str, Step]  # grows as steps are passed
    next_round: dict[str, Step]  # the steps of the loops around this point; empty outside one


def _check_macro(macro: Macro) -> None:
    macro.require_readable()
    if not macro.steps:
        raise Fault(macro.at(0, f"{macro.name} has no steps; add a list under steps (or body)"))
    visible = _Visible(macro, parameters=[], locals=[], results={}, next_round={})
    for name, value in macro.variables.items():
        _check(value, 0, visible)
        visible.locals.append(name)
    for parameter in macro.parameters:
        _check(parameter.default, 0, visible)
        visible.parameters.append(parameter.name)
    _check_steps((*macro.preconditions, *macro.steps, *macro.postconditions), visible)
    _check(macro.outputs, 0, visible)


def _check_steps(steps: tuple[Step, ...], visible: _Visible) -> None:
    for step in steps:
        args = dict(step.args)
        until = args.pop("until", None)  # it can see its loop's own names
        _check(args, step.line, visible)
        if step.kind in ("branch", "parallel"):
            _side_by_side(step, visible)
        elif step.kind == "loop":
            body = step.blocks["steps"]
            next_round = visible.next_round | {each.id: each for each in walk(body)}
            inside = visible._replace(locals=[*visible.locals, args["as"]], next_round=next_round)
            _check_steps(body, inside)
            _check(until, step.line, inside)
        else:
            for name, block in step.blocks.items():
                own = ["error"] if name.startswith("catch") else []
                _check_steps(block, visible._replace(locals=visible.locals + own))
        _define(step, visible)


def _define(step: Step, visible: _Visible) -> None:
    if twin := visible.results.get(step.id):
        message = f'duplicate id "{step.id}", also on line {twin.line}; rename one'
        raise Fault(visible.macro.at(step.line, message))
    if step.id:
        visible.results[step.id] = step


def _side_by_side(step: Step, visible: _Visible) -> None:
    """No block sees another's results. The cases of a branch may share an id."""
    added = []
    for block in step.blocks.values():
        inside = visible._replace(results=dict(visible.results))
        _check_steps(block, inside)
        added += [each for name, each in inside.results.items() if name not in visible.results]
    for each in added:
        if step.kind == "parallel":
            _define(each, visible)
        else:
            visible.results[each.id] = each


def _check(value: Any, line: int, visible: _Visible) -> None:
    with visible.macro.blamed(line):
        for path in template.names_in(value):
            if problem := _problem(path, visible):
                raise WaysError("{{" + ".".join(path) + "}}: " + problem)


def _problem(path: tuple[str, ...], visible: _Visible) -> str:
    if not expression.is_namespaced(path):
        return _unless_in([*visible.parameters, *visible.locals, *STANDALONE], "placeholder", path[0])
    if path[0] == "macro":
        return _unless_in(visible.parameters, "parameter", path[1])
    if path[0] == "loop":
        return _unless_in(_LOOP_FIELDS, "field", path[1]) if visible.next_round else "not inside a loop"
    if path[0] == "env":
        return ""
    step = visible.results.get(path[1]) or visible.next_round.get(path[1])
    if not step:
        return values.unknown("earlier step", path[1], visible.results)
    if not visible.macro.isolated and any(each.kind == "agent" for each in walk((step,))):
        return "with isolated: false, an agent step's text goes to the live session and has no result"
    if step.kind == "action" and len(path) > 2:
        return _unless_in([*actions.TABLE[step.target].gives.split(), "error", "success"], "field", path[2])
    return ""


def _unless_in(known: list[str] | tuple[str, ...], what: str, name: str) -> str:
    return "" if name in known else values.unknown(what, name, known)


def commands(checked: Program) -> list[Problem]:
    """Refuse a command whose placeholders cannot be made safe. Returns warnings about the others."""
    warnings = []
    for macro, step in checked.steps():
        command = step.args.get("command")
        if step.kind != "action" or template.is_fixed(command):
            continue
        from ways.steps import quoting  # with the shell parser

        with macro.blamed(step.line):
            warnings += [macro.at(step.line, each) for each in quoting.warnings(command)]
    return warnings
