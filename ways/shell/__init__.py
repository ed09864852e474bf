"""The one reader of shell text."""

from ways.shell.action import Action, action_of, parse, words_in
from ways.shell.command import MAX_NESTING, Command, Line, SimpleCommand
from ways.shell.launchers import is_shell, script_position, script_span
from ways.shell.programs import without_global_options
from ways.shell.syntax import syntax_tree
from ways.shell.word import Word, plainly, program

__all__ = [
    "MAX_NESTING",
    "Action",
    "Command",
    "Line",
    "SimpleCommand",
    "Word",
    "action_of",
    "is_shell",
    "parse",
    "plainly",
    "program",
    "script_position",
    "script_span",
    "syntax_tree",
    "without_global_options",
    "words_in",
]  # fmt: skip
