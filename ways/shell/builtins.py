"""What assignments and the shell's own commands do to its state, and what the simplest programs print."""

import os
import re
from pathlib import Path

from ways.base import branch, worktree
from ways.shell.options import past_options
from ways.shell.state import MAX_VALUE, Outcome, State, regardless
from ways.shell.word import ASSIGNMENT, UNKNOWN, Word, Words, program, resolve

_DECLARING = ("export", "declare", "typeset", "local", "readonly")
_NAME = re.compile(r"[A-Za-z_]\w*")
_ACTIVATES_PYTHON = re.compile(r"(^|/)(bin|Scripts)/activate$")
_NAMING_THE_BRANCH = ("branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD")
_MAX_PUSHED = 32


def run(words: Words, state: State) -> Outcome:
    name = words[0].value
    arguments = [word.value for word in words[1:]]
    if name in ("cd", "pushd", "popd"):
        return _as_planned(_moved(words, state), state)
    if name in _DECLARING:
        return _as_planned(_declared(name, arguments, state), state)
    if name in ("mkdir", "true", ":", "echo"):
        return _as_planned(state, state)
    if name == "test":
        return tested(arguments, state)
    if name == "exit":
        return regardless(state._replace(has_ended=True))
    if name == "unset":
        state = _unset(arguments, state)
    elif name in ("source", "."):
        state = _sourced(arguments, state)
    elif name == "set":
        state = _with_options(arguments, state)
    elif name == "shift":
        state = state._replace(arguments=None)
    elif name in ("read", "mapfile", "readarray", "getopts", "let"):
        state = with_unknown_names(" ".join(arguments), state)
    elif name == "printf" and arguments[:1] == ["-v"]:
        state = with_unknown_names(" ".join(arguments[1:2]), state)
    return regardless(state)


def tested(words: list[str], state: State) -> Outcome:
    """Of all tests, only that for one file tells us something."""
    without = state._replace(missing=state.missing | {resolve(state.folder, path) for path in words[-1:]})
    if words[:-1] in (["-f"], ["-e"]):
        return Outcome(state, without)
    if words[:-1] in (["!", "-f"], ["!", "-e"]):
        return Outcome(without, state)
    return regardless(state)


def with_unknown_names(text: str, state: State) -> State:
    for name in dict.fromkeys(_NAME.findall(text)):
        state = state.assign(name, UNKNOWN)
    return state


def _as_planned(after: State, before: State) -> Outcome:
    """The command is taken to succeed, unless the script itself asks whether it did."""
    return Outcome(after, before._replace(has_ended=True))


def _moved(words: Words, state: State) -> State:
    name, arguments = words[0].value, [word.value for word in words[1:]]
    if name == "popd" and state.pushed and not arguments:
        return state.move(state.pushed[-1])._replace(pushed=state.pushed[:-1])
    if name == "cd":
        return state.move(_destination(words, state))
    if name == "pushd" and len(arguments) == 1 and not arguments[0].startswith(("+", "-")):
        pushed = (*state.pushed[-_MAX_PUSHED:], state.folder)
        return state.move(_destination(words, state))._replace(pushed=pushed)
    return state.move(UNKNOWN)._replace(pushed=())


def _destination(words: Words, state: State) -> str:
    if words[-1].value == "-":
        return state.previous
    operands = past_options(words[1:])
    if not operands:
        return state.value_of("HOME")
    path = operands[0].value
    is_searched_for = state.values.get("CDPATH") and not path.startswith(("/", "."))
    if len(operands) > 1 or operands[0].is_glob or is_searched_for:
        return UNKNOWN
    return resolve(state.folder, path)


def _declared(name: str, arguments: list[str], state: State) -> State:
    options = "".join(argument for argument in arguments if argument.startswith(("-", "+")))
    if "f" in options or "p" in options:
        return state
    unexports = "+x" in options or (name == "export" and "n" in options)
    for argument in arguments:
        assignment = ASSIGNMENT.match(argument)
        variable = assignment[1] if assignment else argument
        if UNKNOWN in variable:
            state = state.without_variables()
        if not _NAME.fullmatch(variable):
            continue
        if assignment and not re.search("[aAilun]", options):
            state = with_assignment(argument, state)
        elif assignment or name == "local":
            state = state.assign(variable, UNKNOWN)
        if unexports:
            state = state.export(variable, False)
        elif name == "export" or "x" in options:
            state = state.export(variable)
    return state


def with_assignment(text: str, state: State, is_prefix: bool = False) -> State:
    """After `NAME=value` or `NAME+=value`. An array, or an element of one, is unknown."""
    assignment = ASSIGNMENT.match(text)
    if not assignment:
        return with_unknown_names(text.partition("[")[0], state)
    name, appends, value = assignment.groups()
    state = state.assign(name, state.value_of(name) + value if appends else value)
    return state.export(name) if is_prefix else state


def without_prefix(outcome: Outcome, assignments: list[Word], before: State) -> Outcome:
    """Assignments in front of a command last only while it runs."""
    names = {word.written.partition("=")[0].rstrip("+") for word in assignments}

    def restored(state: State) -> State:
        values = {name: value for name, value in state.values.items() if name not in names}
        exported = {name: value for name, value in state.exported.items() if name not in names}
        values.update({name: before.values[name] for name in names & before.values.keys()})
        exported.update({name: before.exported[name] for name in names & before.exported.keys()})
        return state._replace(values=values, exported=exported)

    return Outcome(restored(outcome.succeeded), restored(outcome.failed), outcome.output)


def without_locals(declared: Words, state: State) -> State:
    for word in declared:
        name = word.value.partition("=")[0]
        state = state.assign(name, UNKNOWN)
        if name in state.exported:
            state = state.export(name, None)
    return state


def _unset(arguments: list[str], state: State) -> State:
    if "-f" in arguments:
        return state
    for name in arguments:
        if UNKNOWN in name:
            state = state.without_variables()
        elif _NAME.fullmatch(name):
            state = state.assign(name, "").export(name, False)
    return state


def _sourced(arguments: list[str], state: State) -> State:
    if not arguments or not _ACTIVATES_PYTHON.search(arguments[0]):
        return state.without_variables()
    return state.assign("PATH", UNKNOWN).assign("VIRTUAL_ENV", UNKNOWN).export("VIRTUAL_ENV")


def _with_options(arguments: list[str], state: State) -> State:
    option = ""
    for argument in arguments:
        names_option = option.endswith("o")
        if argument == "--" or not (names_option or argument.startswith(("-", "+"))):
            return state._replace(arguments=None)
        if not names_option:
            option = argument
        if argument == "allexport" or (not names_option and "a" in argument):
            state = state._replace(exports_all=option.startswith("-"))
        if names_option:
            option = ""
    return state


def output_of(words: Words, stdin: str, folder: str, has_switched: bool) -> str:
    """`has_switched` if an earlier command may have changed the branch."""
    name, arguments = program(words), [word.value for word in words[1:]]
    if any(word.is_glob for word in words):
        return UNKNOWN
    if name == "tee" or (name == "cat" and arguments in ([], ["-"])):
        return stdin
    if name == "pwd" and not arguments:
        return folder + "\n"
    if name == "git" and UNKNOWN not in folder:
        return _of_git(" ".join(arguments), Path(folder), has_switched)
    if name == "echo":
        return _echoed(arguments)
    if name == "printf" and arguments and not arguments[0].startswith("-"):
        return _formatted(arguments[0], arguments[1:])
    return UNKNOWN


def _of_git(arguments: str, folder: Path, has_switched: bool) -> str:
    said = None
    if arguments == "rev-parse --show-toplevel" and os.path.isdir(folder):
        checkout = worktree.checkout_around(folder)
        said = checkout and os.path.realpath(checkout.top)
    elif arguments in _NAMING_THE_BRANCH and os.path.isdir(folder) and not has_switched:
        said = branch.current(folder)
    return f"{said}\n" if said else UNKNOWN


def _echoed(arguments: list[str]) -> str:
    options = ""
    if arguments and re.fullmatch("-[neE]+", arguments[0]):
        options, arguments = arguments[0], arguments[1:]
    text = " ".join(arguments)
    if "e" in options:
        text = unescaped(text)
    return text if "n" in options else text + "\n"


def _formatted(template: str, arguments: list[str]) -> str:
    pieces = unescaped(template).split("%s")
    if any("%" in piece for piece in pieces) or len(template) * len(arguments) > MAX_VALUE:
        return UNKNOWN
    count = len(pieces) - 1
    if not count:
        return pieces[0]
    text = ""
    for start in range(0, len(arguments) or 1, count):
        values = [*arguments[start : start + count], *[""] * len(pieces)]
        text += "".join(piece + value for piece, value in zip(pieces, values, strict=False))
    return text


_ESCAPES = dict(zip("abeEfnrtv\\'\"", "\a\b\x1b\x1b\f\n\r\t\v\\'\"", strict=True))


def unescaped(text: str) -> str:
    """The backslash escapes of `$'...'`. One that depends on the locale or the shell is unknown."""

    def character(found: re.Match[str]) -> str:
        if found[1]:
            return chr(int(found[1], 16))
        return _ESCAPES.get(found[2], UNKNOWN)

    return re.sub(r"\\(?:x([1-7][0-9a-fA-F]|0[1-9a-fA-F])|(.))", character, text, flags=re.DOTALL)
