"""A command as it starts: past its wrappers, with its folder, its variables and its input."""

from collections.abc import Iterable
from itertools import pairwise

from ways.base.file_use import FileUse
from ways.shell import programs, wrappers
from ways.shell.command import Command, SimpleCommand
from ways.shell.word import Words, known
from ways.shell.wrappers import Setting


def past_wrappers(command: Command, setting: Setting) -> tuple[Words, Setting]:
    words = command.stages[-1]
    for outer, inner in pairwise(command.stages):
        own = outer[: -len(inner)]
        setting = wrappers.setting_inside(own, setting)
        words = wrappers.with_added_words(own, words)
    return words, setting


def described(
    written: Command, expanded: Command, words: Words, setting: Setting, files: Iterable[FileUse]
) -> SimpleCommand:
    folder = programs.own_folder(words, setting.folder, setting.variables) if words else setting.folder
    return SimpleCommand(
        written=written,
        words=tuple(known(word.value) for word in words),
        folder=known(folder),
        variables={name: known(value) for name, value in setting.variables.items()},
        hides_variables=setting.hides_variables,
        stdin=known(setting.stdin),
        files=tuple(dict.fromkeys(files)),
        expanded=expanded,
    )
