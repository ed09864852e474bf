"""Walks a script once, in order, and describes each simple command as it would run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from ways.base.errors import WaysError
from ways.shell import builtins, file_uses, launchers, rewriting, shapes, syntax
from ways.shell.command import MAX_NESTING, Command, Line, SimpleCommand
from ways.shell.expansion import Expander, written_word
from ways.shell.file_uses import INPUTS, Redirection
from ways.shell.shapes import Pipeline, RedirectNodes, Stage
from ways.shell.state import Outcome, State, any_of, either, regardless
from ways.shell.syntax import text_of
from ways.shell.word import UNKNOWN, Word, Words, program

_MAX_DEPTH = 48  # of compound commands; deeper ones are listed, but not followed
_MAX_ROUNDS = 64  # of a `for` that is followed value by value
_MAX_REPEATED_NODES = 20_000  # over all loops and function calls
_SWITCHING = ("checkout", "switch", "co", "-M", "--move")
_SAME_SHELL = ("command", "builtin", "time", "noglob", "nocorrect")


class Function(NamedTuple):
    body: Node
    defined_in: State
    is_certain: bool  # it is defined on every path, and not in a subshell


class Walk:
    def __init__(self, repeats: bool = True) -> None:
        """Without `repeats`, each command is listed once, however often it would run."""
        self.commands: list[SimpleCommand] = []
        self.lines: list[Line] = []
        self.parts: list[Command | str] = []  # of the line being read
        self.jumps: list[State] = []  # at each break, continue and return
        self.stdin = ""
        self.finished: SimpleCommand | None = None  # the latest, not counting those that it started
        self.texts = syntax.Texts()
        self.room = syntax.MAX_CHARACTERS  # for what expansions add
        self.repeats_left = _MAX_REPEATED_NODES if repeats else 0
        self.finder = file_uses.Finder()
        self.functions: dict[str, Function] = {}
        self.unread: dict[Node, Function] = {}  # functions whose commands are not listed yet
        self.read_blind: set[Node] = set()  # those listed with nothing known, which covers any call
        self.started: set[int] = set()  # the offsets of its commands that were read
        self.is_plain = True  # each redirect that writes is a simple command's
        self.has_switched = False  # to another branch, perhaps
        self.depth = 0
        self.nesting = 0
        self.calls = 0  # of functions, inside one another

    def run(self, source: str, state: State) -> Outcome:
        outcome = self._script(source, state)
        while self.unread:
            function = self.unread.pop(next(iter(self.unread)))
            self.read_blind.add(function.body)
            with self._new_line():
                self._statement(function.body, function.defined_in.forgotten())
        return outcome

    # Texts and their lines.

    @contextmanager
    def _new_line(self) -> Iterator[None]:
        if self.nesting >= MAX_NESTING:
            raise WaysError(f"shell text nested over {MAX_NESTING} deep is not matched")
        outer, self.parts = self.parts, []
        self.lines.append(Line(self.parts))
        self.nesting += 1
        yield
        self.nesting -= 1
        if self.parts and isinstance(self.parts[-1], str):
            self.parts.pop()
        self.parts = outer

    @contextmanager
    def _input(self, stdin: str | None) -> Iterator[None]:
        outer = self.stdin
        if stdin is not None:
            self.stdin = stdin
        yield
        if stdin is not None:
            self.stdin = outer

    def _script(self, source: str, state: State) -> Outcome:
        root = self.texts.read(source)
        outer, self.started = self.started, set()
        with self._new_line():
            outcome = self._sequence(root.children, state)
            # What the grammar cannot read may have swallowed the commands after it.
            pieces = rewriting.pieces(root) if root.has_error else {}
            for piece in [piece for at, piece in pieces.items() if at not in self.started]:
                outcome = regardless(self._sequence(self.texts.read(piece).children, outcome.state).state)
        self.started = outer
        return outcome

    # Control flow.

    def _sequence(self, nodes: list[Node], state: State) -> Outcome:
        outcome, outputs = regardless(state), []
        for at, node in enumerate(nodes):
            if not node.is_named or node.type == "comment":
                continue
            before = outcome.state
            outcome = self._statement(node, before)
            outputs.append(outcome.output)
            in_background = at + 1 < len(nodes) and nodes[at + 1].type == "&"
            if in_background:
                outcome = regardless(before)
            self._join("&" if in_background else ";")
        return outcome._replace(output="".join(outputs))

    def _join(self, operator: str) -> None:
        if self.parts and isinstance(self.parts[-1], Command):
            self.parts.append(operator)
        elif self.parts:
            self.parts[-1] = operator

    def _statement(self, node: Node, state: State) -> Outcome:
        if node.type in shapes.SIMPLE:
            return self._simple(Stage(node, []), state)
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
            return regardless(state, self._sequence(node.children, state).output)
        if kind == "if_statement":
            return self._conditional(node, state)
        if kind == "case_statement":
            return self._case(node, state)
        if kind == "for_statement":
            return self._for(node, state)
        if kind in ("while_statement", "c_style_for_statement"):
            return self._loop(node, state)
        if kind == "function_definition":
            self._define(node, state)
            return regardless(state, "")
        if kind == "ERROR":
            return regardless(self._sequence(node.children, state).state)
        if kind in ("compound_statement", "do_group") and node.children[0].type != "((":
            return self._sequence(node.children, state)
        expander = self._expander(state)
        if kind == "test_command" and (test := shapes.unary_test(node)):
            *operators, operand = test
            values = [word.value for word in self._values([[operand]], expander)]
            return builtins.tested([*map(text_of, operators), *values], expander.state)
        expander.unknown(node)
        return regardless(expander.state)

    def _listed(self, top: Node, state: State) -> Outcome:
        stack = [top]
        while stack:
            node = stack.pop()
            if node.type in shapes.SIMPLE:
                self._simple(Stage(node, []), state)
                self._join(";")
            else:
                stack += reversed(node.children)
        return regardless(state)

    def _chain(self, pipelines: list[Pipeline], state: State) -> Outcome:
        outcome = self._pipeline(pipelines[0], state)
        for pipeline in pipelines[1:]:
            self._join(pipeline.operator)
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
                self._join("|")
                self.stdin = outcome.output
            outcome = self._stage(stage, state._replace(piped_from=self.finished) if at else state)
        if len(pipeline.stages) > 1:
            self.stdin = UNKNOWN if outer_stdin else ""
            outcome = regardless(state, outcome.output)
        if pipeline.is_negated:
            return Outcome(outcome.failed, outcome.succeeded, outcome.output)
        return outcome

    def _stage(self, stage: Stage, state: State) -> Outcome:
        if stage.node is None or stage.node.type in shapes.SIMPLE:
            return self._simple(stage, state)
        if stage.redirects:
            return self._redirected(stage, state)
        return self._statement(stage.node, state)

    def _conditional(self, node: Node, state: State) -> Outcome:
        clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
        own = [child for child in node.children if child.type not in ("elif_clause", "else_clause")]
        ends, remaining = [], state
        for nodes in (own, *(clause.children for clause in clauses)):
            kinds = [child.type for child in nodes]
            if "then" not in kinds:
                remaining = self._sequence(nodes, remaining).state
                continue
            tested = self._sequence(nodes[: kinds.index("then")], remaining)
            ends.append(self._sequence(nodes[kinds.index("then") :], _reached(tested.succeeded, state)).state)
            remaining = _reached(tested.failed, state)
        return regardless(any_of(remaining, ends))

    def _case(self, node: Node, state: State) -> Outcome:
        start = end = state
        for child in node.named_children:
            after = self._sequence(child.children if child.type == "case_item" else [child], start).state
            end = either(end, after)
            if child.children and child.children[-1].type in (";&", ";;&"):
                start = end
        return regardless(end)

    def _for(self, node: Node, state: State) -> Outcome:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if variable is None or body is None:
            return regardless(self._sequence(node.children, state).state)
        name = text_of(variable)
        words = self._values(shapes.words_of(node.children_by_field_name("value")), self._expander(state))
        is_settled = node.children[0].type == "for" and not any(UNKNOWN in word.value for word in words)
        folder = UNKNOWN if state.is_remote else state.folder
        values = [value for word in words for value in self.finder.values(word, folder)]
        is_few = 0 < len(values) <= _MAX_ROUNDS
        if not is_settled or not is_few or not self._may_repeat(body, len(values)):
            before = self.finder.unknown_writes
            outcome = self._loop(body, state.assign(name, UNKNOWN), name)
            if is_settled and values[1:] and self.finder.unknown_writes > before:  # only a limit hid them
                self.finder.has_unlisted_writes = True
            return outcome
        first_jump = len(self.jumps)
        for value in values:
            state = self._statement(body, state.assign(name, value)).state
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
        while self._may_repeat(node):
            after = any_of(state, (*self._round(node, state), *self.jumps[first_jump:]))
            if variable:
                after = after.assign(variable, UNKNOWN)  # the body may have turned on `set -a`
            if after == state:
                return regardless(state)
            state = after
            del self.commands[counts[0] :], self.lines[counts[1] :], self.parts[counts[2] :]
        state = state.forgotten()
        return regardless(any_of(state, self._round(node, state)))

    def _may_repeat(self, node: Node, times: int = 1) -> bool:
        cost = node.descendant_count * times + (node.end_byte - node.start_byte) * times // 20
        if cost > self.repeats_left:
            return False
        self.repeats_left -= cost
        return True

    def _round(self, node: Node, state: State) -> tuple[State, State]:
        """The states after a loop's condition and after its body."""
        if node.type not in ("while_statement", "c_style_for_statement"):
            return state, self._statement(node, state).state
        tested = self._sequence(node.children[:-1], state).state
        return tested, self._sequence(node.children[-1:], tested).state

    def _redirected(self, stage: Stage, state: State) -> Outcome:
        """A compound command's files are listed with its last simple command."""
        assert stage.node is not None
        redirection = self._redirection(shapes.parts_of(stage)[1], self._expander(state))
        if any(file.writes and file.target.value != "/dev/null" for file in redirection.files):
            self.is_plain = False
        first = len(self.commands)
        with self._input(redirection.stdin):
            outcome = self._statement(stage.node, state)
        if len(self.commands) > first and not state.is_remote:
            self.finder.add_redirects(self.commands[-1], redirection, state.folder, outcome.output)
        return outcome._replace(output="") if redirection.diverts_output else outcome

    # Words and redirects.

    def _expander(self, state: State) -> Expander:
        return Expander(state, self._substitute, self._counted)

    def _counted(self, value: str) -> str:
        """The value, or unknown if there is no room left for it."""
        if len(value) > self.room:
            return UNKNOWN
        self.room -= len(value)
        return value

    def _substitute(self, node: Node, state: State) -> str:
        with self._new_line():
            return self._sequence(node.children, state._replace(is_captured=True)).output

    def _written(self, nodes: list[Node]) -> Word:
        return written_word(self.texts.as_written(nodes))

    def _values(self, words: list[list[Node]], expander: Expander) -> list[Word]:
        return [value for nodes in words for value in expander.words(nodes, self._written(nodes))]

    def _redirection(self, redirects: list[RedirectNodes], expander: Expander) -> Redirection:
        found = Redirection()
        for operator, nodes, is_spaced in redirects:
            text = self._here_text(nodes, expander)
            if text is None:
                found.add(operator, self._written(nodes), is_spaced, self._values([nodes], expander))
            elif operator in INPUTS:
                found.stdin = text
        return found

    def _here_text(self, nodes: list[Node], expander: Expander) -> str | None:
        target = "".join(map(text_of, nodes))
        if target.startswith(rewriting.HERE_STRING):
            text = expander.text(nodes)[1:]
            return UNKNOWN if target[1:2] == "~" else text + "\n"
        heredoc = self.texts.heredocs.get(target)
        if heredoc is None:
            return None
        if not heredoc.expands or not any(mark in heredoc.body for mark in "$`\\"):
            return heredoc.body
        root = self.texts.read_body(heredoc)
        with self._new_line():
            statements = root.children
            if len(statements) == 1 and statements[0].type == "command" and not root.has_error:
                return expander.text(statements[0].children)
            expander.unknown(root)
        return heredoc.body + UNKNOWN

    # Simple commands.

    def _simple(self, stage: Stage, state: State) -> Outcome:
        word_nodes, redirect_nodes = shapes.parts_of(stage)
        self.started.update(nodes[0].start_byte for nodes in word_nodes[:1])
        words = [self._written(nodes) for nodes in word_nodes]
        count = 0  # of leading assignments
        while count < len(words) and word_nodes[count][0].type == "variable_assignment":
            count += 1
        expander = self._expander(state)
        values: list[Word] = []
        for nodes, word in zip(word_nodes[count:], words[count:], strict=True):
            values += expander.words(nodes, word)
        redirection = self._redirection(redirect_nodes, expander)
        state = expander.state
        for nodes in word_nodes[:count]:
            text = expander.assignment(nodes)
            expander.state = builtins.with_assignment(text, expander.state, is_prefix=bool(values))
        written = Command(tuple(words), tuple(redirection.written)).with_text_marked()
        self.parts.append(written)
        expanded = written
        if values != words:
            expanded = Command(tuple(values), written.redirects).with_text_marked()
        if not expanded.stages:
            if redirection.files:  # `> file` does what `: > file` does
                self._start(written, Command((Word(":", ":"),), written.redirects), redirection, state)
            return regardless(expander.state, "")
        outcome = self._start(written, expanded, redirection, expander.state)
        if count:
            outcome = builtins.without_prefix(outcome, words[:count], state)
        return outcome._replace(output="") if redirection.diverts_output else outcome

    def _start(self, written: Command, expanded: Command, redirection: Redirection, state: State) -> Outcome:
        stdin = self.stdin if redirection.stdin is None else redirection.stdin
        words, inside = expanded.past_wrappers(state._replace(stdin=stdin))
        self.has_switched |= any(word.value in _SWITCHING for word in words)
        output = builtins.output_of(words, inside.stdin, inside.folder, self.has_switched)
        files = () if state.is_remote else self.finder.of_program(words, inside.folder, inside.stdin)
        command, place = SimpleCommand(written, expanded, words, inside, files), len(self.commands)
        self.commands.append(command)
        if not state.is_remote:
            self.finder.add_redirects(command, redirection, state.folder, output)
        is_builtin = all(stage[0].value in _SAME_SHELL for stage in expanded.stages[:-1])
        with self._input(redirection.stdin):
            outcome = self._in_this_shell(words, state) if is_builtin else None
            if outcome is None:
                self._start_others(launchers.launched_by(words, inside), command)
                outcome = builtins.run(words, state) if is_builtin else regardless(state)
                outcome = Outcome(outcome.succeeded.after_success_of(place), outcome.failed, output)
        if redirection.stdin is None and self.stdin and program(words) not in ("cd", "echo", "export"):
            self.stdin = UNKNOWN  # it may have read some
        self.finished = command
        return outcome

    def _in_this_shell(self, words: Words, state: State) -> Outcome | None:
        name, arguments = words[0].value, [word.value for word in words[1:]]
        if name in self.functions:
            return self._call(self.functions[name], words, state)
        if name in ("break", "continue", "return"):
            self.jumps.append(state)
            return regardless(state._replace(has_ended=True))
        if name == "trap" and arguments:
            self._script(arguments[0], state.forgotten())
        elif name == "eval":
            return self._eval(" ".join(arguments), state)
        return None

    def _eval(self, source: str, state: State) -> Outcome:
        if not source.strip(UNKNOWN + " "):
            return regardless(state.without_variables())
        outcome = self._script(source, state)
        return regardless(outcome.state.without_variables()) if UNKNOWN in source else outcome

    def _define(self, node: Node, state: State) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return
        is_at_top = self.depth == 1 and self.nesting == 1
        function = Function(body, state, is_at_top)
        rival = self.functions.get(text_of(name))
        if rival and not is_at_top and rival.body not in self.read_blind:
            self.unread[rival.body] = rival  # a later call may still mean this one
        self.functions[text_of(name)] = self.unread[body] = function

    def _call(self, function: Function, words: Words, state: State) -> Outcome:
        if self.calls > 3 or self.nesting > MAX_NESTING // 2 or not self._may_repeat(function.body):
            if function.body not in self.read_blind:
                self.unread[function.body] = function
            return regardless(state.forgotten())
        self.unread.pop(function.body, None)
        first_jump, first_command = len(self.jumps), len(self.commands)
        self.calls += 1
        with self._new_line():
            outcome = self._statement(function.body, state.with_arguments(words[1:]))
        self.calls -= 1
        after = any_of(outcome.state, self.jumps[first_jump:])
        del self.jumps[first_jump:]
        after = after._replace(arguments=state.arguments, succeeded=state.succeeded)
        if not function.is_certain and after != state:
            after = state.forgotten()
        for command in self.commands[first_command:]:
            if command.words[0] in ("local", "declare", "typeset"):
                after = builtins.without_locals(command.written.words[1:], after)
        return regardless(after._replace(arguments=state.arguments))

    def _start_others(self, launches: list[launchers.Launch], launcher: SimpleCommand) -> None:
        for what, state, stdin in launches:
            inside = state._replace(started_by=launcher, is_captured=launcher.is_captured)
            if isinstance(what, str):
                with self._input(stdin):
                    self._script(what, inside)
            elif (command := Command(what).with_text_marked()).stages:
                with self._new_line():
                    self.parts.append(command)
                    self._start(command, command, Redirection(), inside)


def _reached(branch: State, before: State) -> State:
    """A script that tests for a failure expects that it can happen."""
    return branch._replace(has_ended=before.has_ended) if branch.has_ended else branch
