"""Follows a script's control flow: lists, pipelines, conditionals, loops and subshells."""

from abc import ABC, abstractmethod

from tree_sitter import Node

from ways.shell import builtins, shapes
from ways.shell.command import Command, Line, SimpleCommand
from ways.shell.shapes import Pipeline, Stage
from ways.shell.state import Outcome, State, any_of, either, regardless
from ways.shell.syntax import text_of
from ways.shell.word import UNKNOWN, Word

_MAX_DEPTH = 48  # of compound commands; deeper ones are listed, but not followed
_MAX_ROUNDS = 16  # of a `for` that is followed value by value
_MAX_REPEATED_NODES = 20_000  # over all loops and function calls


class Flow(ABC):
    """The part of the walk that does not look inside a simple command."""

    def __init__(self, repeats: bool) -> None:
        self.commands: list[SimpleCommand] = []
        self.lines: list[Line] = []
        self.parts: list[Command | str] = []  # of the line being read
        self.jumps: list[State] = []  # at each break, continue and return
        self.stdin = ""
        self.depth = 0
        self.repeats_left = _MAX_REPEATED_NODES if repeats else 0

    @abstractmethod
    def simple(self, stage: Stage, state: State) -> Outcome: ...

    @abstractmethod
    def redirected(self, stage: Stage, state: State) -> Outcome: ...

    @abstractmethod
    def define(self, node: Node, state: State) -> None: ...

    @abstractmethod
    def values(self, nodes: list[Node], state: State) -> list[Word]: ...

    @abstractmethod
    def evaluate(self, node: Node, state: State) -> State: ...

    def may_repeat(self, node: Node, times: int = 1) -> bool:
        cost = node.descendant_count * times + (node.end_byte - node.start_byte) * times // 20
        if cost > self.repeats_left:
            return False
        self.repeats_left -= cost
        return True

    def sequence(self, nodes: list[Node], state: State) -> Outcome:
        outcome, outputs = regardless(state), []
        for at, node in enumerate(nodes):
            if not node.is_named or node.type == "comment":
                continue
            before = outcome.state
            outcome = self.statement(node, before)
            outputs.append(outcome.output)
            in_background = at + 1 < len(nodes) and nodes[at + 1].type == "&"
            if in_background:
                outcome = regardless(before)
            self.join("&" if in_background else ";")
        return outcome._replace(output="".join(outputs))

    def join(self, operator: str) -> None:
        if self.parts and isinstance(self.parts[-1], Command):
            self.parts.append(operator)
        elif self.parts:
            self.parts[-1] = operator

    def statement(self, node: Node, state: State) -> Outcome:
        if node.type in shapes.SIMPLE:
            return self.simple(Stage(node, []), state)
        if self.depth >= _MAX_DEPTH:
            return self._listed(node, state.forgotten())
        self.depth += 1
        outcome = self._compound(node, state)
        self.depth -= 1
        return outcome

    def _compound(self, node: Node, state: State) -> Outcome:
        kind = node.type
        if kind in shapes.CHAINS:
            return self._chain(shapes.pipelines(node), state)
        if kind == "subshell":
            return regardless(state, self.sequence(node.children, state).output)
        if kind == "if_statement":
            return self._conditional(node, state)
        if kind == "case_statement":
            return self._case(node, state)
        if kind == "for_statement":
            return self._for(node, state)
        if kind in ("while_statement", "c_style_for_statement"):
            return self._loop(node, state)
        if kind == "function_definition":
            self.define(node, state)
            return regardless(state, "")
        if kind == "ERROR":
            return regardless(self.sequence(node.children, state).state)
        if kind in ("compound_statement", "do_group") and node.children[0].type != "((":
            return self.sequence(node.children, state)
        return regardless(self.evaluate(node, state))

    def _listed(self, top: Node, state: State) -> Outcome:
        stack = [top]
        while stack:
            node = stack.pop()
            if node.type in shapes.SIMPLE:
                self.simple(Stage(node, []), state)
                self.join(";")
            else:
                stack += reversed(node.children)
        return regardless(state)

    def _chain(self, pipelines: list[Pipeline], state: State) -> Outcome:
        outcome = self._pipeline(pipelines[0], state)
        for pipeline in pipelines[1:]:
            self.join(pipeline.operator)
            if pipeline.operator == "&&":
                last = self._pipeline(pipeline, outcome.succeeded)
                outcome = Outcome(last.succeeded, either(last.failed, outcome.failed))
            else:
                last = self._pipeline(pipeline, _reached(outcome.failed, state))
                outcome = Outcome(either(outcome.succeeded, last.succeeded), last.failed)
        return outcome

    def _pipeline(self, pipeline: Pipeline, state: State) -> Outcome:
        outer_stdin, outcome = self.stdin, regardless(state)
        for at, stage in enumerate(pipeline.stages):
            if at:
                self.join("|")
                self.stdin = outcome.output
            outcome = self._stage(stage, state)
        if len(pipeline.stages) > 1:
            self.stdin = UNKNOWN if outer_stdin else ""
            outcome = regardless(state, outcome.output)
        if pipeline.is_negated:
            return Outcome(outcome.failed, outcome.succeeded, outcome.output)
        return outcome

    def _stage(self, stage: Stage, state: State) -> Outcome:
        if stage.node is None or stage.node.type in shapes.SIMPLE:
            return self.simple(stage, state)
        if stage.redirects:
            return self.redirected(stage, state)
        return self.statement(stage.node, state)

    def _conditional(self, node: Node, state: State) -> Outcome:
        clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
        own = [child for child in node.children if child.type not in ("elif_clause", "else_clause")]
        ends, remaining = [], state
        for nodes in (own, *(clause.children for clause in clauses)):
            kinds = [child.type for child in nodes]
            if "then" not in kinds:
                remaining = self.sequence(nodes, remaining).state
                continue
            tested = self.sequence(nodes[: kinds.index("then")], remaining)
            ends.append(self.sequence(nodes[kinds.index("then") :], _reached(tested.succeeded, state)).state)
            remaining = _reached(tested.failed, state)
        return regardless(any_of(remaining, ends))

    def _case(self, node: Node, state: State) -> Outcome:
        start = end = state
        for child in node.named_children:
            after = self.sequence(child.children if child.type == "case_item" else [child], start).state
            end = either(end, after)
            if child.children and child.children[-1].type in (";&", ";;&"):
                start = end
        return regardless(end)

    def _for(self, node: Node, state: State) -> Outcome:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if variable is None or body is None:
            return regardless(self.sequence(node.children, state).state)
        name = text_of(variable)
        words = self.values(node.children_by_field_name("value"), state)
        is_settled = node.children[0].type == "for" and not any(UNKNOWN in word.value for word in words)
        if not is_settled or not 0 < len(words) <= _MAX_ROUNDS or not self.may_repeat(body, len(words)):
            return self._loop(body, state.assign(name, UNKNOWN), name)
        first_jump = len(self.jumps)
        for word in words:
            state = self.statement(body, state.assign(name, UNKNOWN if word.is_glob else word.value)).state
            state = any_of(state, self.jumps[first_jump:])
        return regardless(state)

    def _loop(self, node: Node, state: State, variable: str = "") -> Outcome:
        """Goes round until the state at the top holds for every round, and keeps only that reading."""
        if node.type == "c_style_for_statement":
            state = builtins.with_unknown_names(text_of(node).partition("))")[0], state)
        counts = len(self.commands), len(self.lines), len(self.parts)
        first_jump = len(self.jumps)
        if self.stdin:
            self.stdin = UNKNOWN
        while self.may_repeat(node):
            after = any_of(state, (*self._round(node, state), *self.jumps[first_jump:]))
            if variable:
                after = after.assign(variable, UNKNOWN)  # the body may have turned on `set -a`
            if after == state:
                return regardless(state)
            state = after
            del self.commands[counts[0] :], self.lines[counts[1] :], self.parts[counts[2] :]
        state = state.forgotten()
        return regardless(any_of(state, self._round(node, state)))

    def _round(self, node: Node, state: State) -> tuple[State, State]:
        """The states after a loop's condition and after its body."""
        if node.type not in ("while_statement", "c_style_for_statement"):
            return state, self.statement(node, state).state
        tested = self.sequence(node.children[:-1], state).state
        return tested, self.sequence(node.children[-1:], tested).state


def _reached(branch: State, before: State) -> State:
    """A script that tests for a failure expects that it can happen."""
    return branch._replace(has_ended=before.has_ended) if branch.has_ended else branch
