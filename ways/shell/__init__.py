"""The one reader of shell text."""

from ways.shell.action import Action as Action
from ways.shell.action import action_of as action_of
from ways.shell.action import parse as parse
from ways.shell.action import words_in as words_in
from ways.shell.command import MAX_NESTING as MAX_NESTING
from ways.shell.command import Command as Command
from ways.shell.command import Line as Line
from ways.shell.command import SimpleCommand as SimpleCommand
from ways.shell.launchers import is_shell as is_shell
from ways.shell.launchers import script_position as script_position
from ways.shell.launchers import script_span as script_span
from ways.shell.programs import without_global_options as without_global_options
from ways.shell.syntax import syntax_tree as syntax_tree
from ways.shell.word import Word as Word
from ways.shell.word import plainly as plainly
from ways.shell.word import program as program
