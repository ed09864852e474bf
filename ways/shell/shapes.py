"""The parse tree's nodes, grouped as bash groups them.

The grammar hangs a redirect on the whole of `a && b >f`, and then takes that as the first stage of any
pipeline that follows. It also files the arguments after a redirect under its target.
"""

from typing import NamedTuple

from tree_sitter import Node

from ways.shell.syntax import text_of

CHAINS = ("list", "pipeline", "redirected_statement", "negated_command")
SIMPLE = ("command", "declaration_command", "unset_command", "variable_assignment", "variable_assignments")


class Stage(NamedTuple):
    node: Node | None  # None for redirects that stand alone
    redirects: list[Node]


class Pipeline:
    def __init__(self, operator: str) -> None:
        self.operator = operator  # the && or || before it
        self.stages: list[Stage] = []
        self.is_negated = False


class RedirectNodes(NamedTuple):
    operator: str  # with its descriptor: 2>
    target: list[Node]
    is_spaced: bool


def pipelines(top: Node) -> list[Pipeline]:
    # Iterative, since a long `a && b && ...` is as deep as it is long.
    found, stack = [Pipeline("")], [top]
    while stack:
        node = stack.pop()
        kind, current = node.type, found[-1]
        if kind in CHAINS:
            stack += reversed(node.children)
        elif kind in ("&&", "||"):
            found.append(Pipeline(kind))
        elif kind == "!":
            current.is_negated = not current.is_negated
        elif kind == "file_redirect":
            if not current.stages:
                current.stages.append(Stage(None, []))
            current.stages[-1].redirects.append(node)
        elif node.is_named and kind != "comment":
            current.stages.append(Stage(node, []))
    return found


def unary_test(test: Node) -> list[Node]:
    """The operators and the operand of `[ ! -f a ]` and its like; empty for any other test."""
    nodes = test.children[1:-1]
    while nodes and nodes[-1].type == "unary_expression":
        nodes += nodes.pop().children
    is_unary = nodes[1:] and all(node.type in ("!", "test_operator") for node in nodes[:-1])
    return nodes if is_unary and not nodes[-1].type.endswith("_expression") else []


def parts_of(stage: Stage) -> tuple[list[list[Node]], list[RedirectNodes]]:
    """The nodes of each word of a simple command, and its redirects."""
    node = stage.node
    children = []
    if node is not None and node.type in SIMPLE:
        children = [node] if node.type == "variable_assignment" else node.children
    pieces: list[Node] = []
    redirects = []
    for child in (*children, *stage.redirects):
        if child.type == "file_redirect":
            targets = words_of(child.children_by_field_name("destination"))
            if targets:
                before = (child.text or b"")[: targets[0][0].start_byte - child.start_byte].decode()
                if pieces and pieces[-1].end_byte == child.start_byte and pieces[-1].text == b"0":
                    before = text_of(pieces.pop()) + before  # the grammar reads `0<f` as a word and `<f`
                redirects.append(RedirectNodes(before.strip(), targets[0], before[-1:] == " "))
            pieces += (piece for target in targets[1:] for piece in target)
        elif child.type != "comment" and not child.is_missing:
            pieces.append(child)
    return words_of(pieces), redirects


def words_of(nodes: list[Node]) -> list[list[Node]]:
    """Nodes that touch are one word."""
    words: list[list[Node]] = []
    for node in nodes:
        if words and words[-1][-1].end_byte == node.start_byte:
            words[-1].append(node)
        else:
            words.append([node])
    return words
