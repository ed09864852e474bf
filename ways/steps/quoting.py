"""Values into commands. A value travels in an environment variable, so the shell never parses it.

The script holds only a reference to that variable, spelled for the place where the placeholder stood.
"""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from ways.errors import WaysError
from ways.steps import expression, template, values

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_VALUE = 120_000  # bytes; Linux allows 128 KiB for one variable or argument
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_MARKER = re.compile(rb"WAYSx[0-9]+x")
_QUOTES = {"string": "double", "raw_string": "single", "ansi_c_string": "ansi"}
_FRESH = ("command_substitution", "process_substitution")  # quoting starts afresh inside these
# In these places bash evaluates a variable's text, and `a[$(...)]` would run.
_ARITHMETIC = ("arithmetic_expansion", "subscript")
_NUMERIC_TESTS = (b"-eq", b"-ne", b"-lt", b"-le", b"-gt", b"-ge", b"-v", b"-R")
_TAKES_NAMES = re.compile(rb"(let|read|mapfile|unset|printf +-v|(declare|typeset|local) +-\w*[inaA])\b")


class Command(NamedTuple):
    argv: list[str]
    variables: dict[str, str]
    source: str  # what the author wrote, which decides what the process inherits
    is_script: bool


class _Place(NamedTuple):
    quotes: tuple[str, ...]  # in the innermost shell first
    is_word: bool  # it is a whole unquoted word, so a list can be several
    numeric: bool


def build(command: Any, names: Mapping[str, Any]) -> Command:
    """A string is a bash script; a list is a program and its arguments."""
    variables: dict[str, str] = {}
    if node := template.alone(command):
        value = expression.evaluate(node, names)
        if not isinstance(value, list):
            return Command(["bash", "-c", _checked(value)], {}, values.text(value), True)
        argv = list(map(_checked, value))
        return Command(argv, {}, shlex.join(argv), False)
    if not isinstance(command, list):
        source = values.text(command)
        return Command(["bash", "-c", _script(source, names, variables)], variables, _outline(source), True)
    words, argv = list(map(values.text, command)), []
    script_at = _script_position(words)
    for at, word in enumerate(words):
        if at == script_at and not template.alone(word):
            argv.append(_script(word, names, variables))
        else:
            value = template.render(word, names)
            argv += map(_checked, value if isinstance(value, list) else [value])
    return Command(argv, variables, shlex.join(map(_outline, words)), script_at is not None)


def warnings(command: Any) -> Iterator[str]:
    """Where the author lets a value be code. Raises WaysError where that would happen by accident."""
    script = command
    if isinstance(command, list):
        words = list(map(values.text, command))
        if (at := _script_position(words)) is None:
            return
        script = words[at]
    if template.alone(script):
        yield f"the command is {script} and nothing else, so the caller chooses what runs"
    elif isinstance(script, str):
        marked, nodes = _marked(script)
        if nodes:
            _places(marked, 0)
        if any(map(_is_raw, nodes)):
            yield "the raw filter lets a value be shell code"
        if re.search(rb"(\b(ssh|eval)\b|sh +-\w*c +['\"]?WAYSx).*|WAYSx.*\| *\w*sh\b", marked) and nodes:
            yield "a value may reach another shell (ssh, eval, sh -c, a pipe into sh) that runs it"


def _checked(value: Any) -> str:
    text = values.text(value)
    if "\0" in text or len(text.encode(errors="replace")) > MAX_VALUE:
        raise WaysError(f"a value in a command cannot hold NUL or pass {MAX_VALUE:,} bytes; send it as stdin")
    return text


def _outline(source: str) -> str:
    return "".join(part if isinstance(part, str) else "_" for part in template.parts(source))


def _script_position(words: list[str]) -> int | None:
    """Which word a shell will run, as in `timeout 5 bash -ec WORD`."""
    shell = next((at for at, word in enumerate(words) if os.path.basename(word) in _SHELLS), len(words))
    flag = next(
        (at for at in range(shell + 1, len(words)) if re.fullmatch(r"-[a-z]*c[a-z]*", words[at])), None
    )
    after = range(flag + 1, len(words)) if flag else ()
    return next((at for at in after if not re.fullmatch(r"--|-[a-z]+", words[at])), None)


def _is_raw(node: expression.Node) -> bool:
    return node.op == "filter" and node.value == "raw"


def _marked(source: str, names: Mapping[str, Any] | None = None) -> tuple[bytes, list[expression.Node]]:
    """The script with a plain word for each placeholder. Given `names`, raw values are part of the script."""
    pieces: list[str] = []
    nodes: list[expression.Node] = []
    for part in template.parts(source):
        if not isinstance(part, str) and (names is None or not _is_raw(part)):
            pieces.append(f"WAYSx{len(nodes)}x")
            nodes.append(part)
            continue
        pieces.append(part if isinstance(part, str) else _checked(expression.evaluate(part, names or {})))
        if "WAYSx" in pieces[-1]:
            raise WaysError("the word WAYSx is reserved in commands")
    return os.fsencode("".join(pieces)), nodes


def _script(source: str, names: Mapping[str, Any], variables: dict[str, str]) -> str:
    marked, nodes = _marked(source, names)
    if not nodes:
        return os.fsdecode(marked)
    marked, places = _places(marked, 0)

    def reference(found: re.Match[bytes]) -> bytes:
        value, place = expression.evaluate(nodes[int(found[0][5:-1])], names), places[found[0]]
        if place.numeric and not re.fullmatch(r"-?[0-9]+", values.text(value)):
            raise WaysError(f"{values.shown(value)} is not a whole number, and bash would evaluate it there")
        if place.numeric:
            return values.text(value).encode()
        words = []
        for item in value if isinstance(value, list) and place.is_word else [value]:
            variables[name := f"WAYS_VALUE_{len(variables)}"] = _checked(item)
            words.append(_spelled(name, place.quotes))
        return " ".join(words).encode()

    return os.fsdecode(_MARKER.sub(reference, marked))


def _spelled(variable: str, quotes: tuple[str, ...]) -> str:
    # With `?`, a shell that did not get the variable (behind sudo, in a container) stops, rather than use "".
    plain = f"${{{variable}?}}"
    text = {"bare": f'"{plain}"', "single": f"'\"{plain}\"'", "ansi": f"'\"{plain}\"$'"}.get(quotes[0], plain)
    for outer in quotes[1:]:
        if outer == "double":
            text = re.sub(r'([$`"\\])', r"\\\1", text)
        elif outer == "ansi":
            text = re.sub(r"(['\\])", r"\\\1", text)
        else:
            text = text.replace("'", "'\\''") if outer == "single" else shlex.quote(text)
    return text


@lru_cache(maxsize=64)
def _places(marked: bytes, depth: int) -> tuple[bytes, dict[bytes, _Place]]:
    """The script, adjusted so that references work in it, and where each marker stands."""
    from ways import shell

    root = shell.syntax_tree(marked.decode(errors="replace"))
    places: dict[bytes, _Place] = {}
    edits: set[tuple[int, int, bytes]] = set()
    for found in _MARKER.finditer(marked):
        chain = list(_upwards(root.descendant_for_byte_range(*found.span())))
        place = _place(chain, found[0])
        if here := next((node for node in chain if node.type == "heredoc_body"), None):
            edits.update(_open_heredoc(here))
            if _is_quoted(here):
                places[found[0]] = place
                continue
        if inner := _inner_script(chain, found[0]):
            if depth >= shell.MAX_NESTING:
                raise WaysError("too many shells inside one another; put the script in a file")
            adjusted, inside = _places(inner, depth + 1)
            if adjusted != inner:
                raise WaysError(
                    "a placeholder cannot be placed safely there; run that script without the second shell"
                )
            place = inside[found[0]]._replace(quotes=inside[found[0]].quotes + place.quotes, is_word=False)
        elif place.quotes[0] != "single":
            edits.update(_loose_prefix(marked, found.start(), place.quotes[0]))
        places[found[0]] = place
    if depth == 0 and root.has_error:
        _check_syntax(marked)
    for start, end, new in sorted(edits, reverse=True):
        marked = marked[:start] + new + marked[end:]
    return marked, places


def _check_syntax(marked: bytes) -> None:
    """The grammar gives up on some scripts that bash accepts, so bash has the last word."""
    from ways.macros import process

    argv = ["bash", "-O", "extglob", "-n", "-c", os.fsdecode(marked)]
    result = process.run(argv, cwd="/", env={"PATH": os.defpath}, timeout=5)
    if result.code:
        raise WaysError(f"the command is not valid bash: {result.stderr.splitlines()[0].rpartition(': ')[2]}")


def _upwards(node: "Node | None") -> Iterator["Node"]:
    while node and node.type not in _FRESH:
        yield node
        node = node.parent


def _place(chain: list["Node"], marker: bytes) -> _Place:
    kinds = [node.type for node in chain]
    quote = next((_QUOTES[kind] for kind in kinds if kind in _QUOTES), "bare")
    if quote == "single" and "string" in kinds:  # inside "${x:-'...'}", single quotes are text
        quote = "double"
    if "heredoc_body" in kinds:
        quote = "double"
    is_word = (
        kinds[:2] != ["word", "concatenation"] and bool(chain) and chain[0].text == marker and quote == "bare"
    )
    is_word = is_word and "variable_assignment" not in kinds and "file_redirect" not in kinds
    numeric = any(_evaluates(outer, inner) for inner, outer in pairwise(chain))
    return _Place((quote,), is_word, numeric)


def _evaluates(outer: "Node", inner: "Node") -> bool:
    """Whether bash reads `inner`, a child of `outer`, as arithmetic or as a variable's name."""
    text = outer.text or b""
    if outer.type in _ARITHMETIC or (
        text.startswith(b"((")
        and outer.type != "subshell"
        and inner.type != "command"
        and outer.type in ("compound_statement", "test_command")
    ):
        return True
    if outer.type == "c_style_for_statement":
        return inner != outer.child_by_field_name("body")
    if outer.type == "expansion":
        return any(child.type == ":" for child in outer.children)
    if outer.type in ("binary_expression", "unary_expression"):
        return any(child.type == "test_operator" and child.text in _NUMERIC_TESTS for child in outer.children)
    if outer.type in ("declaration_command", "unset_command") and inner.type != "variable_assignment":
        return True
    if outer.type == "array":
        return bool(re.match(rb"\[[^\]]*WAYSx", inner.text or b""))
    if outer.type in ("command", "declaration_command") and not inner.type.endswith("_redirect"):
        return bool(_TAKES_NAMES.match(text)) and (
            not text.startswith(b"printf") or inner == outer.children[2]
        )
    return False


def _inner_script(chain: list["Node"], marker: bytes) -> bytes | None:
    """The script that holds the marker, if its command hands that to a second shell."""
    word, command = next(
        ((inner, outer) for inner, outer in pairwise(chain) if outer.type == "command"),
        (None, None),
    )
    if not word or not command or (word.type.endswith("_redirect") and word.type != "herestring_redirect"):
        return None
    words = [_unquoted(child) for child in command.children]
    at = command.children.index(word)
    if word.type == "herestring_redirect":
        _refuse_as_input(command)
        return None
    if words[0] == "eval" and at:
        script = " ".join(words[1:])
    elif (words[0], at) == ("trap", 1) or at == _script_position(words):
        script = words[at]
    else:
        return None
    # A script that is one placeholder and nothing else is the command.
    return None if script.encode() == marker else script.encode()


def _unquoted(node: "Node") -> str:
    written = (node.text or b"").decode()
    try:
        return " ".join(shlex.split(re.sub(r"^\$'", "'", written))).replace(
            "\\$", "$" if '"' in written[:1] else "\\$"
        )
    except ValueError:
        return written


def _refuse_as_input(command: "Node | None") -> None:
    words = (
        [_unquoted(child) for child in command.children if "redirect" not in child.type] if command else []
    )
    operands = [os.path.basename(word) for word in words if not word.startswith("-")]
    if operands and operands[-1] in _SHELLS:
        raise WaysError(
            f"a placeholder in text that is fed to {operands[-1]} would be code; use {operands[-1]} -c"
        )


def _delimiters(body: "Node") -> list["Node"]:
    return (
        [node for node in body.parent.children if node.type in ("heredoc_start", "heredoc_end")]
        if body.parent
        else []
    )


def _is_quoted(body: "Node") -> bool:
    return any(re.search(rb"""['"\\]""", node.text or b"") for node in _delimiters(body))


def _open_heredoc(body: "Node") -> Iterator[tuple[int, int, bytes]]:
    """Nothing expands under <<'EOF', so it becomes a plain here-document with its text escaped."""
    statement = body.parent.parent if body.parent else None
    _refuse_as_input(statement.child_by_field_name("body") if statement else None)
    if _is_quoted(body):
        yield from ((node.start_byte, node.end_byte, b"WAYS_END_OF_TEXT") for node in _delimiters(body))
        yield body.start_byte, body.end_byte, re.sub(rb"([$`\\])", rb"\\\1", body.text or b"")


def _loose_prefix(marked: bytes, start: int, quote: str) -> Iterator[tuple[int, int, bytes]]:
    """A `$` or a backslash just before a placeholder is text, and must not join the reference."""
    before = marked[:start].removesuffix(b"$") if quote != "ansi" else marked[:start]
    escaping = (len(before) - len(before.rstrip(b"\\"))) % 2
    if escaping != (len(before) < start):
        yield start - 1, start - 1, b"\\"
