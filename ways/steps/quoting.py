"""Values into commands. A value travels in an environment variable, so the shell never parses it.

The script holds only a reference to that variable, spelled for the place where the placeholder stood.
"""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ways import shell
from ways.base.errors import WaysError
from ways.steps import expression, placement, template, values

MAX_VALUE = 120_000  # bytes; Linux allows 128 KiB for one variable or argument
# A value can also reach arithmetic through a variable or a pipe, where no reading of the script follows it.
_ANY_ARITHMETIC = re.compile(rb"\(\(|\$\[|\blet |\[\[.* -(eq|ne|[lg][te]) |\b(declare|typeset|local) +-\w*i")
_RUNS_IF_EVALUATED = re.compile(r"\w\[[^\[\n]{0,200}?(\$\(|`|<\()")
_ANOTHER_LANGUAGE = re.compile(
    rb"\b(ssh|eval|watch|awk|(python[0-9.]*|node|perl|ruby) +-[ce])\b[^\n|;]*WAYSx|WAYSx.*\| *(ba|z)?sh\b"
    rb"|sh +-\w*c +['\"]?WAYSx"
)


class CommandLine(NamedTuple):
    argv: list[str]
    variables: dict[str, str]
    source: str  # what the author wrote, which decides what the process inherits
    is_script: bool


def build(command: Any, names: Mapping[str, Any]) -> CommandLine:
    """A string is a bash script; a list is a program and its arguments."""
    variables: dict[str, str] = {}
    if node := _alone(command):
        value = expression.evaluate(node, names)
        if not isinstance(value, list):
            return CommandLine(["bash", "-c", _checked(value)], {}, values.text(value), True)
        argv = list(map(_checked, value))
        return CommandLine(argv, {}, shlex.join(argv), False)
    if not isinstance(command, list):
        source = values.text(command)
        script = _script(source, names, variables)
        return CommandLine(["bash", "-c", script], variables, _outline(source), True)
    words, argv = _words(command), []
    filled = [template.render(word, names) for word in words]
    script_at = shell.script_position(list(map(values.text, filled)))
    for at, (word, value) in enumerate(zip(words, filled, strict=True)):
        if at == script_at and not _alone(word):
            argv.append(_script(word, names, variables))
        else:
            argv += map(_checked, value if isinstance(value, list) else [value])
    return CommandLine(argv, variables, shlex.join(map(_outline, words)), script_at is not None)


def warnings(command: Any) -> Iterator[str]:
    """Where the author lets a value be code. Raises WaysError where that would happen by accident."""
    script = command
    if isinstance(command, list):
        words = _words(command)
        at = shell.script_position(words)
        script = None if at is None else words[at]
    if _alone(script):
        yield f"the command is {script.strip()} and nothing else, so the caller chooses what runs"
        return
    marked, nodes = _marked(script if isinstance(script, str) else " ".join(_words(command)))
    if nodes and script:
        placement.find(marked)
    if any(node.op == "raw" for node in nodes):
        yield "the raw filter lets a value be shell code"
    if _ANOTHER_LANGUAGE.search(marked):
        yield "a value may reach a program that reads it as code; pass it there in env or as its own argument"


def _alone(command: Any) -> expression.Node | None:
    return template.alone(command.strip()) if isinstance(command, str) else None


def _words(command: list[Any]) -> list[str]:
    return ["null" if word is None else values.text(word) for word in command]


def _checked(value: Any) -> str:
    text = values.text(value)
    if "\0" in text or len(text.encode(errors="replace")) > MAX_VALUE:
        raise WaysError(f"a value in a command cannot hold NUL or pass {MAX_VALUE:,} bytes; send it as stdin")
    return text


def _outline(source: str) -> str:
    return "".join(part.value if part.op == "text" else "_" for part in template.parts(source))


def _marked(source: str, names: Mapping[str, Any] | None = None) -> tuple[bytes, list[expression.Node]]:
    """The script with a plain word for each placeholder.

    Given `names`, raw values become part of the script. So does a shell's name, so that its -c is seen.
    """
    pieces: list[str] = []
    nodes: list[expression.Node] = []
    for part in template.parts(source):
        text = _inlined(part, names)
        if text is None:
            text = f"WAYSx{len(nodes)}x"
            nodes.append(part)
        elif "WAYSx" in text or "\0" in text:
            raise WaysError("a command cannot hold NUL or the reserved word WAYSx")
        pieces.append(text)
    return os.fsencode("".join(pieces)), nodes


def _inlined(part: expression.Node, names: Mapping[str, Any] | None) -> str | None:
    if not names:
        return part.value if part.op == "text" else None
    value = values.text(expression.evaluate(part, names))
    names_a_shell = re.fullmatch(r"[\w/]+", value) and shell.is_shell(value)
    return value if part.op in ("text", "raw") or names_a_shell else None


def _script(source: str, names: Mapping[str, Any], variables: dict[str, str]) -> str:
    marked, nodes = _marked(source, names)
    if not nodes:
        return os.fsdecode(marked)
    marked, places = placement.find(marked)
    calculates = _ANY_ARITHMETIC.search(marked)

    def reference(found: re.Match[bytes]) -> bytes:
        value, place = expression.evaluate(nodes[int(found[0][5:-1])], names), places[found[0]]
        text = values.text(value)
        if place.numeric and re.fullmatch(r"-?[0-9]+", text):
            return text.encode()
        if place.numeric or (calculates and _RUNS_IF_EVALUATED.search(text)):
            raise WaysError(f"{values.shown(value)} is not a whole number, and bash could evaluate it here")
        words = []
        for item in value if isinstance(value, list) and place.is_word else [value]:
            name = f"WAYS_VALUE_{len(variables)}"
            variables[name] = _checked(item)
            words.append(_spelled(name, place.quotes))
        return " ".join(words).encode()

    return os.fsdecode(placement.MARKER.sub(reference, marked))


def _spelled(variable: str, quotes: tuple[str, ...]) -> str:
    # With `?`, a shell that did not get the variable (behind sudo, in a container) stops rather than use "".
    plain = f"${{{variable}?}}"
    text = {"bare": f'"{plain}"', "single": f"'\"{plain}\"'", "ansi": f"'\"{plain}\"$'"}.get(quotes[0], plain)
    for outer in quotes[1:]:
        if outer == "double":
            text = re.sub(r'([$`"\\])', r"\\\1", text)
        elif outer == "ansi":
            text = re.sub(r"(['\\])", r"\\\1", text)
        elif outer == "single":
            text = text.replace("'", "'\\''")
        else:
            text = shlex.quote(text)
    return text
