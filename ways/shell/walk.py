"""Walks a script once, in order, and describes each simple command as it would run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from ways.base.errors import WaysError
from ways.base.file_use import FileUse
from ways.shell import builtins, file_uses, handover, launchers, rewriting, scoping, shapes, syntax
from ways.shell.command import MAX_NESTING, Command, Line, described
from ways.shell.expansion import Expander, written_word
from ways.shell.flow import Flow
from ways.shell.shapes import RedirectNodes, Stage
from ways.shell.state import Outcome, State, any_of, regardless
from ways.shell.syntax import text_of
from ways.shell.word import UNKNOWN, Word, Words, program
from ways.shell.wrappers import Setting

MAX_CHARACTERS = 1 << 20
MAX_NODES = 500_000
_SAME_SHELL = ("command", "builtin", "time", "noglob", "nocorrect")


class Function(NamedTuple):
    body: Node
    heredocs: list[rewriting.Heredoc]
    defined_in: State
    is_certain: bool  # it is defined on every path, and not in a subshell


class Redirection:
    def __init__(self) -> None:
        self.written: list[Word] = []
        self.files: list[file_uses.Redirect] = []
        self.stdin: str | None = None  # None if it is left alone
        self.diverts_output = False


class Walk(Flow):
    def __init__(self, repeats: bool = True) -> None:
        """Without `repeats`, each command is listed once, however often it would run."""
        super().__init__(repeats)
        self.finder = file_uses.Finder()
        self.heredocs: list[rewriting.Heredoc] = []  # of the text being read
        self.functions: dict[str, Function] = {}
        self.unread: dict[Node, Function] = {}  # functions whose commands are not listed yet
        self.read_blind: set[Node] = set()  # those listed with nothing known, which covers any call
        self.started: set[int] = set()  # the offsets of its commands that were read
        self.is_plain = True
        self.nesting = 0
        self.calls = 0  # of functions, inside one another
        self.characters = 0
        self.nodes = 0
        self.room = MAX_CHARACTERS

    def run(self, source: str, state: State) -> State:
        after = self._script(source, state).state
        while self.unread:
            function = self.unread.pop(next(iter(self.unread)))
            self.read_blind.add(function.body)
            with self._new_line(function.heredocs):
                self.statement(function.body, function.defined_in.forgotten())
        return after

    def _read(self, source: str, is_heredoc: bool = False) -> syntax.Script:
        if not is_heredoc:
            self.characters += len(source)
        if self.characters > MAX_CHARACTERS:
            raise WaysError(f"shell text of over {MAX_CHARACTERS:,} characters is not matched")
        script = syntax.read(source, is_heredoc)
        self.is_plain &= not script.root.has_error
        self.nodes += script.root.descendant_count
        if self.nodes > MAX_NODES:
            raise WaysError(f"shell text of over {MAX_NODES:,} parts is not matched")
        return script

    @contextmanager
    def _new_line(self, heredocs: list[rewriting.Heredoc]) -> Iterator[None]:
        if self.nesting >= MAX_NESTING:
            raise WaysError(f"shell text nested over {MAX_NESTING} deep is not matched")
        outer, place = (self.parts, self.heredocs), len(self.lines)
        self.lines.append(Line(()))
        self.parts, self.heredocs = [], heredocs
        self.nesting += 1
        yield
        self.nesting -= 1
        if self.parts and isinstance(self.parts[-1], str):
            self.parts.pop()
        self.lines[place] = Line(tuple(self.parts))
        self.parts, self.heredocs = outer

    @contextmanager
    def _input(self, stdin: str | None) -> Iterator[None]:
        outer = self.stdin
        if stdin is not None:
            self.stdin = stdin
        yield
        if stdin is not None:
            self.stdin = outer

    def _script(self, source: str, state: State) -> Outcome:
        script = self._read(source)
        outer, self.started = self.started, set()
        with self._new_line(script.heredocs):
            outcome = self.sequence(script.root.children, state)
            # What the grammar cannot read may have swallowed the commands after it.
            for piece in [piece for at, piece in script.pieces.items() if at not in self.started]:
                outcome = regardless(self.sequence(self._read(piece).root.children, outcome.state).state)
        self.started = outer
        return outcome

    def _substitute(self, node: Node, state: State) -> str:
        with self._new_line(self.heredocs):
            return self.sequence(node.children, state).output

    @contextmanager
    def _expander(self, state: State) -> Iterator[Expander]:
        room = self.room
        expander = Expander(state, self._substitute, room)
        yield expander
        self.room -= room - expander.room

    def _written(self, nodes: list[Node]) -> Word:
        return written_word(rewriting.as_written("".join(map(text_of, nodes)), self.heredocs))

    def values(self, nodes: list[Node], state: State) -> list[Word]:
        words = []
        with self._expander(state) as expander:
            for pieces in shapes.words_of(nodes):
                words += expander.words(pieces, self._written(pieces))
        return words

    def evaluate(self, node: Node, state: State) -> State:
        with self._expander(state) as expander:
            expander.unknown(node)
        return expander.state

    def define(self, node: Node, state: State) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return
        is_at_top = self.depth == 1 and self.nesting == 1
        function = Function(body, self.heredocs, state, is_at_top)
        rival = self.functions.get(text_of(name))
        if rival and not is_at_top and rival.body not in self.read_blind:
            self.unread[rival.body] = rival  # a later call may still mean this one
        self.functions[text_of(name)] = self.unread[body] = function

    def redirected(self, stage: Stage, state: State) -> Outcome:
        """A compound command's files are listed with its last simple command."""
        assert stage.node is not None
        with self._expander(state) as expander:
            redirection = self._redirection(shapes.parts_of(stage)[1], expander)
        if any(file.writes and file.target.value != "/dev/null" for file in redirection.files):
            self.is_plain = False
        first = len(self.commands)
        with self._input(redirection.stdin):
            outcome = self.statement(stage.node, state)
        if len(self.commands) > first and not state.is_remote:
            files = tuple(self.finder.of_redirects(redirection.files, state.folder, outcome.output))
            emptied = file_uses.emptied_by(redirection.files, state.folder)
            last = self.commands[-1]
            self.commands[-1] = replace(last, files=last.files + files, emptied=last.emptied + emptied)
        return outcome._replace(output="") if redirection.diverts_output else outcome

    def simple(self, stage: Stage, state: State) -> Outcome:
        word_nodes, redirect_nodes = shapes.parts_of(stage)
        self.started.update(nodes[0].start_byte for nodes in word_nodes[:1])
        words = [self._written(nodes) for nodes in word_nodes]
        count = 0  # of leading assignments
        while count < len(words) and word_nodes[count][0].type == "variable_assignment":
            count += 1
        with self._expander(state) as expander:
            values: list[Word] = []
            for nodes, word in zip(word_nodes[count:], words[count:], strict=True):
                values += expander.words(nodes, word)
            redirection = self._redirection(redirect_nodes, expander)
            state = expander.state
            for nodes in word_nodes[:count]:
                expander.state = scoping.with_assignment(
                    expander.assignment(nodes), expander.state, bool(values)
                )
        written = Command(tuple(words), tuple(redirection.written)).with_text_marked()
        self.parts.append(written)
        expanded = written
        if values != words:
            expanded = Command(tuple(values), written.redirects).with_text_marked()
        if not expanded.stages:
            if redirection.files:  # `> file` does what `: > file` does
                self._start(written, Command((Word(":", ":"),), written.redirects), redirection, state)
            return Outcome(expander.state, expander.state, "")
        outcome = self._start(written, expanded, redirection, expander.state)
        if count:
            outcome = scoping.without_prefix(outcome, words[:count], state)
        return outcome._replace(output="") if redirection.diverts_output else outcome

    def _redirection(self, redirects: list[RedirectNodes], expander: Expander) -> Redirection:
        found = Redirection()
        for operator, nodes, is_spaced in redirects:
            target = "".join(map(text_of, nodes))
            is_input = operator in ("<", "0<", "<&")
            text = self._here_text(target, nodes, expander)
            if text is not None:
                if is_input:
                    found.stdin = text
                continue
            word = self._written(nodes)
            if is_spaced:
                found.written += (Word(operator, operator), word)
            else:
                found.written.append(Word(operator + word.written, operator + word.value))
            paths = expander.words(nodes, word)
            is_output = operator.removeprefix("1").startswith((">", "&>"))
            found.diverts_output |= is_output
            if is_input:
                found.stdin = "" if word.value == "/dev/null" else UNKNOWN
            is_descriptor = operator.endswith("&") and not word.value.strip("0123456789-")
            if len(paths) == 1 and not is_descriptor:
                empties = operator.lstrip("0123456789&") in (">", ">|", ">&")
                found.files.append(file_uses.Redirect(paths[0], ">" in operator, is_output, empties))
        return found

    def _here_text(self, target: str, nodes: list[Node], expander: Expander) -> str | None:
        if target.startswith(rewriting.HERE_STRING):
            text = expander.text(nodes)[1:]
            return UNKNOWN if target[1:2] == "~" else text + "\n"
        heredoc = rewriting.heredoc_named(target, self.heredocs)
        if heredoc is None:
            return None
        if not heredoc.expands or not any(mark in heredoc.body for mark in "$`\\"):
            return heredoc.body
        script = self._read(heredoc.body, is_heredoc=True)
        with self._new_line(script.heredocs):
            statements = script.root.children
            if len(statements) == 1 and statements[0].type == "command" and not script.root.has_error:
                return expander.text(statements[0].children)
            expander.unknown(script.root)
        return heredoc.body + UNKNOWN

    def _start(self, written: Command, expanded: Command, redirection: Redirection, state: State) -> Outcome:
        stdin = self.stdin if redirection.stdin is None else redirection.stdin
        outside = Setting(state.folder, state.environment(), state.hides_variables, stdin)
        words, setting = expanded.past_wrappers(outside)
        output = builtins.output_of(words, setting.stdin, setting.folder)
        files: list[FileUse] = []
        if not state.is_remote:
            files += self.finder.of_program(words, setting.folder, setting.stdin)
            files += self.finder.of_redirects(redirection.files, state.folder, output)
        emptied, place = file_uses.emptied_by(redirection.files, state.folder), len(self.commands)
        self.commands.append(described(written, expanded, words, setting, state, files, emptied))
        is_builtin = all(stage[0].value in _SAME_SHELL for stage in expanded.stages[:-1])
        with self._input(redirection.stdin):
            outcome = self._in_this_shell(words, state) if is_builtin else None
            if outcome is None:
                self._start_others(words, setting, state)
                outcome = builtins.run(words, state) if is_builtin else regardless(state)
                outcome = Outcome(outcome.succeeded.after_success_of(place), outcome.failed, output)
        if redirection.stdin is None and self.stdin and program(words) not in ("cd", "echo", "export"):
            self.stdin = UNKNOWN  # it may have read some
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

    def _call(self, function: Function, words: Words, state: State) -> Outcome:
        if self.calls > 3 or self.nesting > MAX_NESTING // 2 or not self.may_repeat(function.body):
            if function.body not in self.read_blind:
                self.unread[function.body] = function
            return regardless(state.forgotten())
        self.unread.pop(function.body, None)
        first_jump, first_command = len(self.jumps), len(self.commands)
        self.calls += 1
        with self._new_line(function.heredocs):
            outcome = self.statement(function.body, state._replace(arguments=scoping.arguments(words[1:])))
        self.calls -= 1
        after = any_of(outcome.state, self.jumps[first_jump:])
        del self.jumps[first_jump:]
        after = after._replace(arguments=state.arguments, succeeded=state.succeeded)
        if not function.is_certain and after != state:
            after = state.forgotten()
        for command in self.commands[first_command:]:
            if command.words[0] in ("local", "declare", "typeset"):
                after = scoping.without_locals(command.written.words[1:], after)
        return regardless(after._replace(arguments=state.arguments))

    def _start_others(self, words: Words, setting: Setting, state: State) -> None:
        """The commands that this one starts in other processes."""
        launches = launchers.launched_by(words)
        for launch in launches:
            inside = scoping.child(setting, state)
            if launch.is_remote:
                inside = scoping.REMOTE
            elif not launch.keeps_folder:
                inside = inside._replace(folder=UNKNOWN)
            if launch.hides_variables:
                inside = inside.without_variables()
            command = Command(launch.words).with_text_marked()
            if launch.words[:1] == (launchers.EVAL,):
                self._script(" ".join(word.value for word in launch.words[1:]), inside)
            elif command.stages:
                with self._new_line(self.heredocs):
                    self.parts.append(command)
                    self._start(command, command, Redirection(), inside)
        if not launches:
            self._hand_to_shell(words, setting, state)

    def _hand_to_shell(self, words: Words, setting: Setting, state: State) -> None:
        name = program(words)
        is_shell = handover.is_shell(name)
        # A quoted `sh` among the arguments only mentions a shell.
        values = ["" if word.is_text and handover.is_shell(word.value) else word.value for word in words]
        position = handover.script_position(values)
        reads_input = (is_shell and handover.reads_script_from_input(values)) or name == "ssh"
        if position is None and not (reads_input and setting.stdin.strip(UNKNOWN)):
            return
        inside = scoping.child(setting, state)._replace(is_zsh=name == "zsh")
        if name == "ssh":
            inside = scoping.REMOTE
        elif not is_shell or name == "su":
            inside = inside.forgotten()
        if position is None:
            with self._input(UNKNOWN):
                self._script(setting.stdin, inside)
        else:
            self._script(
                values[position], inside._replace(arguments=scoping.arguments(words[position + 2 :]))
            )
