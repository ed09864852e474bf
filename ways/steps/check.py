"""All that can be known before anything runs: the macros that one uses, and every placeholder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ways.base.errors import WaysError
from ways.base.problem import Problem
from ways.steps import actions, expression, parameters, template, values
from ways.steps.library import Definition, Library
from ways.steps.model import Fault, Invalid, Macro, Step, walk

MAX_NESTING = 16
STANDALONE = ("workspace", "macro_dir", "now")
_LOOP_FIELDS = ("iteration", "index", "item")


class Program(NamedTuple):
    """A macro with all that it uses."""

    main: Definition
    used: dict[tuple[Path, str], Definition]  # by the file that says `use`, and the name

    @property
    def entries(self) -> list[Definition]:
        every = (self.main, *self.used.values())
        return list({(entry.macro.path, entry.macro.name): entry for entry in every}.values())

    def steps(self) -> Iterator[tuple[Macro, Step]]:
        return ((entry.macro, step) for entry in self.entries for step in walk(entry.macro.steps))


def program(library: Library, entry: Definition) -> Program:
    """Raises Fault at the first fault."""
    made = Program(entry, {})
    _link(library, entry, made, (), {})
    return made


def _link(
    library: Library,
    entry: Definition,
    made: Program,
    callers: tuple[Macro, ...],
    depths: dict[tuple[Path, str], int],
) -> int:
    """Returns how many macros deep this one goes."""
    macro = entry.macro
    if macro.problem:
        raise Fault(macro.problem)
    key = (macro.path, macro.name)
    if key in depths:
        return depths[key]
    callers, depth = (*callers, macro), 1
    try:
        _VisibleNames(macro).check_macro()
    except Invalid as error:
        raise Fault(macro.at(error.line, error)) from None
    for step in walk(macro.steps):
        if step.kind != "use":
            continue
        try:
            used = made.used[macro.path, step.target] = _used(library, entry, step, callers)
        except WaysError as error:
            raise Fault(macro.at(step.line, error)) from None
        if len(callers) < MAX_NESTING:
            depth = max(depth, 1 + _link(library, used, made, callers, depths))
        if len(callers) + max(depth - 1, 1) > MAX_NESTING:
            raise Fault(macro.at(step.line, f"macros are nested more than {MAX_NESTING} deep; flatten them"))
    depths[key] = depth
    return depth


def _used(library: Library, caller: Definition, step: Step, callers: tuple[Macro, ...]) -> Definition:
    if not caller.macro.isolated:
        raise WaysError(
            f"with isolated: false, a macro cannot use another; copy the steps of {step.target} in"
        )
    beside = library.in_file(caller.macro.path, caller.layer)
    used = next((each for each in beside if each.macro.name == step.target), None) or library.get(step.target)
    if any((each.path, each.name) == (used.macro.path, used.macro.name) for each in callers):
        raise WaysError(f"a cycle of macros: {' -> '.join(each.name for each in (*callers, used.macro))}")
    if used.macro.problem:
        raise Fault(used.macro.problem)
    given = parameters.by_name(used.macro, list(map(values.text, step.args["words"])), step.args["with"])
    parameters.check_names(used.macro, given)
    for parameter in used.macro.parameters:
        if given.get(parameter.name) is not None and template.is_fixed(given[parameter.name]):
            parameters.convert(parameter, template.render(given[parameter.name], {}))
    return used


class _VisibleNames:
    """The names that a placeholder can use at one point of a macro."""

    def __init__(self, macro: Macro) -> None:
        self.macro = macro
        self.parameters: list[str] = []
        self.results: dict[str, Step] = {}
        self.next_round: dict[str, Step] = {}
        self.locals: list[str] = []

    def check_macro(self) -> None:
        if not self.macro.steps:
            raise Invalid(f"{self.macro.name} has no steps; add a list under steps (or body)")
        for name, value in self.macro.variables:
            self._check(value, 0)
            self.locals.append(name)
        for parameter in self.macro.parameters:
            self._check(parameter.default, 0)
            self.parameters.append(parameter.name)
        for condition in self.macro.preconditions:
            self._check(condition.args, condition.line)
        self._block(self.macro.steps)
        for condition in self.macro.postconditions:
            self._check(condition.args, condition.line)
        self._check(self.macro.outputs, 0)

    def _block(self, steps: tuple[Step, ...]) -> None:
        for step in steps:
            args = dict(step.args)
            if step.kind == "loop":
                args.pop("until", None)  # it can see the loop's own names
            self._check(args, step.line)
            if step.kind in ("branch", "parallel"):
                self._side_by_side(step)
            elif step.kind == "loop":
                self._loop(step)
            else:
                for name, block in step.blocks.items():
                    outer = self.locals
                    if name.startswith("catch"):
                        self.locals = [*outer, "error"]
                    self._block(block)
                    self.locals = outer
            self._define(step)

    def _define(self, step: Step) -> None:
        if step.id in self.results:
            raise Invalid(
                f'duplicate id "{step.id}", also on line {self.results[step.id].line}; rename one', step.line
            )
        if step.id:
            self.results[step.id] = step

    def _side_by_side(self, step: Step) -> None:
        """No block sees another's results. The cases of a branch may share an id."""
        before, added = self.results, list[Step]()
        for block in step.blocks.values():
            self.results = dict(before)
            self._block(block)
            added += [each for name, each in self.results.items() if name not in before]
        self.results = before
        if step.kind == "branch":
            self.results |= {each.id: each for each in added}
        else:
            for each in added:
                self._define(each)

    def _loop(self, step: Step) -> None:
        outer = self.locals, self.next_round
        self.locals = [*self.locals, "loop", step.args["as"]]
        self.next_round = self.next_round | {each.id: each for each in walk(step.blocks["steps"]) if each.id}
        self._block(step.blocks["steps"])
        self._check(step.args.get("until"), step.line)
        self.locals, self.next_round = outer

    def _check(self, value: Any, line: int) -> None:
        try:
            for placeholder in template.placeholders(value):
                for node in expression.nodes(placeholder):
                    if node.op == "name" and (problem := self._problem(node.value)):
                        raise WaysError(f"{{{{{'.'.join(node.value)}}}}}: {problem}")
        except WaysError as error:
            raise Invalid(str(error), line) from None

    def _problem(self, path: tuple[str, ...]) -> str:
        if not expression.is_namespaced(path):
            known = [*self.parameters, *(name for name in self.locals if name != "loop"), *STANDALONE]
            return _unless_in(known, "placeholder", path[0])
        if path[0] == "macro":
            return _unless_in(self.parameters, "parameter", path[1])
        if path[0] == "loop":
            if "loop" not in self.locals:
                return "not inside a loop"
            return _unless_in(_LOOP_FIELDS, "field", path[1])
        if path[0] == "env":
            return ""
        return self._result_problem(path)

    def _result_problem(self, path: tuple[str, ...]) -> str:
        step = self.results.get(path[1]) or self.next_round.get(path[1])
        if not step:
            return values.unknown("earlier step", path[1], self.results)
        if not self.macro.isolated and any(each.kind == "agent" for each in walk((step,))):
            return "with isolated: false, an agent step's text goes to the live session and has no result"
        if step.kind == "action" and len(path) > 2:
            given = actions.TABLE[step.target].gives.split()
            return _unless_in([*given, "error", "success"], "field", path[2])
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

        try:
            warnings += [macro.at(step.line, each) for each in quoting.warnings(command)]
        except WaysError as error:
            raise Fault(macro.at(step.line, error)) from None
    return warnings
