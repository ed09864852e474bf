"""Which commands are known to have done their work, given that the whole call succeeded."""

import re

from tree_sitter import Node

from ways.base.errors import WaysError
from ways.shell import launchers, shapes
from ways.shell.command import Command, SimpleCommand
from ways.shell.shapes import Pipeline, Stage
from ways.shell.state import Outcome, State, regardless
from ways.shell.walk import Walk
from ways.shell.word import UNKNOWN, Words

_IDLE = ("--help", "--version", "--dry-run", "--collect-only", "--co", "--no-run", "--list", "--listTests")
_IDLE_FOR = {
    "make": "-n -q --just-print --recon",
    "just": "-n",
    "ninja": "-n",
    "gradlew": "-m",
    "gradle": "-m",
}
_IDLE_IF_LAST = ("-h", "-V")  # with a value they mean something else, as in `psql -h db`


def certain(source: str) -> set[Command]:
    """Not one whose failure a pipe, `||`, `;`, `!` or `&` would hide."""
    walk = _Statuses()
    try:
        places = set(walk.run(source, State(UNKNOWN, {}, {})).succeeded.succeeded)
    except WaysError:
        return set()
    for place, command in enumerate(walk.commands):
        if place in places:
            places |= walk.in_script_of.get(command, frozenset())
    return {command.written for place, command in enumerate(walk.commands) if place in places}


def idle_options(command: SimpleCommand) -> set[str]:
    """Those with which it only describes itself or its work."""
    words = [word or "" for word in command.words]
    idle = (*_IDLE, *_IDLE_FOR.get(command.program, "").split())
    return {word for word in words if word in idle} | {word for word in words[-1:] if word in _IDLE_IF_LAST}


class _Statuses(Walk):
    """Also follows an exit status out of a subshell, a pipeline or `bash -c`, and under `set -e`."""

    def __init__(self) -> None:
        super().__init__()
        self.after_stage: dict[Node | None, frozenset[int]] = {}
        self.in_script_of: dict[SimpleCommand, frozenset[int]] = {}  # what succeeds if that shell does
        self.settings = ""  # the arguments of each `set` in this shell

    def _script(self, source: str, state: State) -> Outcome:
        shell = state.started_by
        if not shell or shell is not self.commands[-1]:  # the text of `eval` or `trap` stays in its shell
            return super()._script(source, state)
        outer, self.settings = self.settings, ""
        outcome = super()._script(source, state)
        self.settings = outer
        if launchers.is_shell(shell.program):
            self.in_script_of[shell] = outcome.succeeded.succeeded
        return outcome

    def _statement(self, node: Node, state: State) -> Outcome:
        stops = self._is_set(r"[a-z]*e[a-z]*\b|o errexit") and _can_stop_the_script(node)
        outcome = super()._statement(node, state)
        return outcome._replace(failed=outcome.succeeded) if stops else outcome

    def _compound(self, node: Node, state: State) -> Outcome:
        if node.type != "subshell":
            return super()._compound(node, state)
        inside = self._sequence(node.children, state)
        return Outcome(state._replace(succeeded=inside.succeeded.succeeded), state)

    def _in_this_shell(self, words: Words, state: State) -> Outcome | None:
        """`exit 0` is a success, so the path that leads to it counts."""
        values = [word.value for word in words]
        if values == ["exit", "0"]:
            return regardless(state)
        if values[0] == "set":
            self.settings += " ".join(values)[3:]
        return super()._in_this_shell(words, state)

    def _stage(self, stage: Stage, state: State) -> Outcome:
        outcome = super()._stage(stage, state)
        self.after_stage[stage.node] = outcome.succeeded.succeeded
        return outcome

    def _pipeline(self, pipeline: Pipeline, state: State) -> Outcome:
        outcome = super()._pipeline(pipeline, state)
        if pipeline.is_negated:
            return outcome
        stages = pipeline.stages if self._is_set("[a-z]*o pipefail") else pipeline.stages[-1:]
        places = frozenset().union(*(self.after_stage[stage.node] for stage in stages))
        return outcome._replace(succeeded=outcome.succeeded._replace(succeeded=places))

    def _is_set(self, option: str) -> bool:
        return re.findall(f" ([-+])(?:{option})", self.settings)[-1:] == ["-"]


def _can_stop_the_script(node: Node) -> bool:
    """`set -e` passes over a failure in a list, after `!` and in the background."""
    in_background = node.next_sibling and node.next_sibling.type == "&"
    if in_background or not node.parent or node.parent.type != "program":
        return False
    if node.type not in shapes.CHAINS:
        return True
    first, *others = shapes.pipelines(node)
    return not others and not first.is_negated
