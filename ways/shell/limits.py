"""How much one call may make us read, repeat and expand, so that the time stays linear."""

from tree_sitter import Node

from ways.base.errors import WaysError
from ways.shell.word import UNKNOWN

_MAX_CHARACTERS = 1 << 20
_MAX_NODES = 500_000
_MAX_REPEATED_NODES = 20_000  # over all loops and function calls


class Limits:
    def __init__(self, repeats: bool = True) -> None:
        self.characters = 0
        self.nodes = 0
        self.room = _MAX_CHARACTERS  # for what expansions add
        self.repeats_left = _MAX_REPEATED_NODES if repeats else 0

    def count_text(self, source: str) -> None:
        self.characters += len(source)
        if self.characters > _MAX_CHARACTERS:
            raise WaysError(f"shell text of over {_MAX_CHARACTERS:,} characters is not matched")

    def count_nodes(self, root: Node) -> None:
        self.nodes += root.descendant_count
        if self.nodes > _MAX_NODES:
            raise WaysError(f"shell text of over {_MAX_NODES:,} parts is not matched")

    def may_repeat(self, node: Node, times: int = 1) -> bool:
        cost = node.descendant_count * times + (node.end_byte - node.start_byte) * times // 20
        if cost > self.repeats_left:
            return False
        self.repeats_left -= cost
        return True

    def expanded(self, value: str) -> str:
        """The value, or unknown if there is no room left for it."""
        if len(value) > self.room:
            return UNKNOWN
        self.room -= len(value)
        return value
