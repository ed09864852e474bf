"""The parse tree of shell text, with the grammar's known misreadings put right."""

import re
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from ways.base.errors import WaysError
from ways.shell import rewriting
from ways.shell.rewriting import HERE_STRING, HEREDOC, MAX_STAGES, NEEDS_REWRITING, Heredoc, Scanner
from ways.shell.word import QUALIFIERS

_BASH = Language(tree_sitter_bash.language())
MAX_CHARACTERS = 1 << 20
_MAX_NODES = 500_000
_MAX_REPARSES = 4
_ONE_LINE = ("command", "redirected_statement", "file_redirect", "declaration_command", "unset_command")
_LINE_END = re.compile(rb"(?<!\\)\n")


class Texts:
    """Those of one call, which share the limits that keep the time linear."""

    def __init__(self) -> None:
        self.heredocs: dict[str, Heredoc] = {}  # by marker
        self.has_error = False
        self._characters = 0
        self._nodes = 0

    def count(self, source: str) -> None:
        self._characters += len(source)
        if self._characters > MAX_CHARACTERS:
            raise WaysError(f"shell text of over {MAX_CHARACTERS:,} characters is not matched")

    def read(self, source: str) -> Node:
        self.count(source)
        if NEEDS_REWRITING.search(source) or source.count("|") >= MAX_STAGES:
            source = Scanner(source, "code", self.heredocs).rewritten()
        root = syntax_tree(f"{source}\n")
        if root.has_error:
            source = rewriting.without_zsh_forms(source)
            root = syntax_tree(f"{source}\n")
        return self._mended(root, source)

    def read_body(self, heredoc: Heredoc) -> Node:
        """As one double-quoted word."""
        source = '"' + Scanner(heredoc.body, "heredoc", self.heredocs).rewritten() + '"'
        return self._mended(syntax_tree(f"{source}\n"), source)

    def _mended(self, root: Node, source: str) -> Node:
        data = f"{source}\n".encode(errors="replace")
        for _ in range(_MAX_REPARSES):
            ends = _missed_line_ends(root, data)
            if not ends:
                break
            data = b";".join(data[start:end] for start, end in pairwise([0, *ends, len(data)]))
            root = Parser(_BASH).parse(data).root_node
        self.has_error |= root.has_error
        self._nodes += root.descendant_count
        if self._nodes > _MAX_NODES:
            raise WaysError(f"shell text of over {_MAX_NODES:,} parts is not matched")
        return root

    def as_written(self, nodes: list[Node]) -> str:
        """Their text with its markers put back, but not the bodies."""
        text = "".join(map(text_of, nodes))
        if HEREDOC in text:
            marker = f"<({HEREDOC}[0-9]+{HEREDOC})"
            text = re.sub(marker, lambda found: self.heredocs.get(found[1], Heredoc("")).opener, text)
        return text.replace(QUALIFIERS, "(", 1).replace(QUALIFIERS, ")").replace(HERE_STRING, "<< ")


def syntax_tree(source: str) -> Node:
    """The grammar's own reading, whose offsets are those of `source`."""
    return Parser(_BASH).parse(source.encode(errors="replace")).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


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
