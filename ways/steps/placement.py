"""Where in a bash script each placeholder stands: in which quotes, and under how many shells."""

import os
import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from ways import shell
from ways.base import process
from ways.base.errors import WaysError

MARKER = re.compile(rb"WAYSx[0-9]+x")  # what stands for a placeholder while the script is parsed
_QUOTES = {"string": "double", "raw_string": "single", "ansi_c_string": "ansi"}
_FRESH = ("command_substitution", "process_substitution")  # quoting starts afresh inside these
_HOLDS_WORDS = ("command", "for_statement", "array", "command_name")
_NUMERIC_TESTS = (b"-eq", b"-ne", b"-lt", b"-le", b"-gt", b"-ge", b"-v", b"-R")
_TAKES_NAMES = re.compile(rb"(let|read|mapfile|printf +-v|(declare|typeset|local) +-\w*[inaA])\b")

_Edit = tuple[int, int, bytes]


class Place(NamedTuple):
    quotes: tuple[str, ...]  # in the innermost shell first
    is_word: bool  # it is a whole unquoted word, so a list can be several
    numeric: bool  # bash evaluates a variable's text here, and `a[$(...)]` would run


@lru_cache(maxsize=64)
def find(marked: bytes, depth: int = 0) -> tuple[bytes, dict[bytes, Place]]:
    """The script, adjusted so that references work in it, and where each marker stands."""
    if depth > shell.MAX_NESTING:
        raise WaysError("too many shells inside one another; put the script in a file")
    root = shell.syntax_tree(marked.decode(errors="replace"))
    if root.has_error and not depth:
        _check_syntax(marked)
    places: dict[bytes, Place] = {}
    edits: set[_Edit] = set()
    for found in MARKER.finditer(marked):
        chain = list(_upwards(root.descendant_for_byte_range(*found.span())))
        place = places[found[0]] = _place(chain, found[0], marked[: found.start()])
        if opened := _open_heredoc(chain):
            edits.update(opened)
        elif script := _inner_script(chain, found[0]):
            adjusted, inside = find(script, depth + 1)
            inner = inside.get(found[0])
            if adjusted != script or not inner:
                raise WaysError("a placeholder is not safe in an inner script; run it without a second shell")
            places[found[0]] = Place(inner.quotes + place.quotes, is_word=False, numeric=inner.numeric)
        elif place.quotes[0] != "single":
            edits.update(_loose_prefix(marked, found.start(), place.quotes[0]))
    for start, end, new in sorted(edits, reverse=True):
        marked = marked[:start] + new + marked[end:]
    return marked, places


def _check_syntax(marked: bytes) -> None:
    """The grammar gives up on some scripts that bash accepts, so bash has the last word."""
    argv = ["bash", "-O", "extglob", "-n", "-c", os.fsdecode(marked)]
    search = f"{os.defpath}:{os.environ.get('PATH', '')}"  # NixOS has no /bin/bash
    result = process.run(argv, cwd="/", env={"PATH": search}, timeout=5)
    if result.code:
        complaint = result.stderr.partition("\n")[0].rpartition(": ")[2]
        raise WaysError(f"the command is not valid bash: {complaint}")


def _upwards(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = None if node.type in _FRESH else node.parent


def _place(chain: list[Node], marker: bytes, before: bytes) -> Place:
    kinds = [node.type for node in chain]
    quote = next((_QUOTES[kind] for kind in kinds if kind in _QUOTES), "bare")
    # Inside "${x:-'...'}", as in a here-document, single quotes are text.
    if "heredoc_body" in kinds or (quote == "single" and "string" in kinds):
        quote = "double"
    is_word = any(kinds[:2] == ["word", holder] for holder in _HOLDS_WORDS)
    numeric = any(_evaluates(outer, inner) for inner, outer in pairwise(chain))
    # The grammar does not know $[...] inside a here-document.
    numeric = numeric or (quote == "double" and before.rfind(b"$[") > before.rfind(b"]"))
    return Place((quote,), is_word and chain[0].text == marker, numeric)


def _evaluates(outer: Node, inner: Node) -> bool:
    """Whether bash reads `inner`, a child of `outer`, as arithmetic or as a variable's name."""
    kind, text = outer.type, outer.text or b""
    if kind in ("compound_statement", "test_command", "command_substitution"):
        return text.removeprefix(b"$").startswith(b"((")
    if kind == "c_style_for_statement":
        return inner != outer.child_by_field_name("body")
    if kind == "expansion":
        return any(child.type == ":" for child in outer.children)
    if kind in ("binary_expression", "unary_expression"):
        return any(child.type == "test_operator" and child.text in _NUMERIC_TESTS for child in outer.children)
    if kind == "array":
        return bool(re.match(rb"\[[^\]]*WAYSx", inner.text or b""))
    if kind in ("declaration_command", "unset_command") and inner.type != "variable_assignment":
        return True
    if kind in ("command", "declaration_command") and not inner.type.endswith("_redirect"):
        is_printed = text.startswith(b"printf") and inner not in outer.children[:3]
        return bool(_TAKES_NAMES.match(text)) and not is_printed
    return kind in ("arithmetic_expansion", "subscript")


def _inner_script(chain: list[Node], marker: bytes) -> bytes | None:
    """The script that holds the marker, if its command hands that to a second shell."""
    pair = next((pair for pair in pairwise(chain) if pair[1].type == "command"), None)
    if not pair:
        return None
    word, command = pair
    words, at = [_unquoted(child) for child in command.children], command.children.index(word)
    if word.type == "herestring_redirect":
        _refuse_as_input(command)
        return None
    span = shell.script_span(words)
    if at not in span:
        return None
    script = " ".join(words[span.start : span.stop]).encode()
    if script == marker:  # one placeholder and nothing else is the command
        return None
    return script if marker in script else None


def _unquoted(node: Node) -> str:
    written = (node.text or b"").decode(errors="replace")
    try:
        word = " ".join(shlex.split(re.sub(r"^\$'", "'", written)))
    except ValueError:
        return written
    return re.sub(r"\\([$`])", r"\1", word) if written.startswith('"') else word


def _refuse_as_input(command: Node | None) -> None:
    if not command:
        return
    words = [_unquoted(child) for child in command.children if "redirect" not in child.type]
    last = next((word for word in reversed(words) if not word.startswith("-")), "")
    if shell.is_shell(last):
        raise WaysError(f"a placeholder in text that is fed to {last} would be code; use {last} -c")


def _open_heredoc(chain: list[Node]) -> list[_Edit]:
    """Nothing expands under <<'EOF', so that becomes a plain here-document with its text escaped."""
    body = next((node for node in chain if node.type == "heredoc_body"), None)
    if not body or not body.parent:
        return []
    redirect = body.parent
    if redirect.parent:
        _refuse_as_input(redirect.parent.child_by_field_name("body"))
    ends = [node for node in redirect.children if node.type in ("heredoc_start", "heredoc_end")]
    is_quoted = any(re.search(rb"""['"\\]""", node.text or b"") for node in ends)
    if not is_quoted:
        return []
    edits = [(node.start_byte, node.end_byte, b"WAYS_END_OF_TEXT") for node in ends]
    escaped = re.sub(rb"([$`\\])", rb"\\\1", body.text or b"")
    return [*edits, (body.start_byte, body.end_byte, escaped)]


def _loose_prefix(marked: bytes, start: int, quote: str) -> Iterator[_Edit]:
    """A `$` or a backslash just before a placeholder is text, and must not join the reference."""
    before = marked[:start]
    has_dollar = quote != "ansi" and before.endswith(b"$")
    if has_dollar:
        before = before[:-1]
    backslashes = len(before) - len(before.rstrip(b"\\"))
    is_escaping = backslashes % 2 == 1
    if is_escaping != has_dollar:  # with both, the `$` is already text
        yield start - 1, start - 1, b"\\"
