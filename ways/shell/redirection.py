"""What the redirects of one command do."""

from typing import NamedTuple

from ways.shell.word import UNKNOWN, Word, resolve

INPUTS = ("<", "0<", "<&")


class File(NamedTuple):
    target: Word
    writes: bool
    is_output: bool  # it receives the command's standard output
    empties: bool


class Redirection:
    def __init__(self) -> None:
        self.written: list[Word] = []
        self.files: list[File] = []
        self.stdin: str | None = None  # None if it is left alone
        self.diverts_output = False

    def add(self, operator: str, word: Word, is_spaced: bool, paths: list[Word]) -> None:
        """`paths` are what the word expands to."""
        if is_spaced:
            self.written += (Word(operator, operator), word)
        else:
            self.written.append(Word(operator + word.written, operator + word.value))
        is_output = operator.removeprefix("1").startswith((">", "&>"))
        self.diverts_output |= is_output
        if operator in INPUTS:
            self.stdin = "" if word.value == "/dev/null" else UNKNOWN
        is_descriptor = operator.endswith("&") and not word.value.strip("0123456789-")
        if len(paths) == 1 and not is_descriptor:
            empties = operator.lstrip("0123456789&") in (">", ">|", ">&")
            self.files.append(File(paths[0], ">" in operator, is_output, empties))

    def emptied(self, folder: str) -> tuple[str, ...]:
        paths = (resolve(folder, file.target.value) for file in self.files if file.empties)
        return tuple(path for path in paths if path != UNKNOWN and not path.startswith("/dev/"))
