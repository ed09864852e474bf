"""The parse tree of shell text, with the grammar's known misreadings put right."""

import re
from itertools import pairwise
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from ways.shell.rewriting import Heredoc, pieces, rewrite, without_zsh_forms

_BASH = Language(tree_sitter_bash.language())
_MAX_REPARSES = 4
_ONE_LINE = ("command", "redirected_statement", "file_redirect", "declaration_command", "unset_command")
_LINE_END = re.compile(rb"(?<!\\)\n")


class Script(NamedTuple):
    root: Node
    heredocs: list[Heredoc]
    pieces: dict[int, str]  # by offset, if the grammar has failed on it


def syntax_tree(source: str) -> Node:
    """The grammar's own reading, whose offsets are those of `source`."""
    return _tree(source.encode(errors="replace"))


def _tree(data: bytes) -> Node:
    return Parser(_BASH).parse(data).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def read(source: str, is_heredoc: bool = False) -> Script:
    """The body of a here-document is read as one double-quoted word."""
    text, heredocs = rewrite(source, is_heredoc)
    data = text.encode(errors="replace") + b"\n"
    root = _tree(data)
    if root.has_error and not is_heredoc:
        data = without_zsh_forms(text).encode(errors="replace") + b"\n"
        root = _tree(data)
    for _ in range(_MAX_REPARSES):
        ends = _missed_line_ends(root, data)
        if not ends:
            break
        data = b";".join(data[start:end] for start, end in pairwise([0, *ends, len(data)]))
        root = _tree(data)
    return Script(root, heredocs, pieces(data) if root.has_error else {})


def _missed_line_ends(root: Node, data: bytes) -> list[int]:
    """Where a command runs on into the next line, as the grammar lets it after a long pipeline."""
    if data.count(b"\n") < 2:
        return []
    ends, stack = set(), [root]
    while stack:
        node = stack.pop()
        if data.find(b"\n", node.start_byte, node.end_byte) < 0:
            continue
        children = [child for child in node.children if child.type != "comment"]
        stack += children
        if node.type not in _ONE_LINE:
            continue
        for before, after in pairwise(children):
            # A word that begins with a backslash takes the newline before it along.
            if _LINE_END.search(data, before.end_byte, after.start_byte + 1):
                ends.add(before.end_byte)
    return sorted(ends)
