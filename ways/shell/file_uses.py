"""The files that a command plainly reads or writes, by its words and by its redirects."""

import glob
import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ways.base.file_use import FileUse
from ways.shell import globbing, options
from ways.shell.command import SimpleCommand
from ways.shell.word import UNKNOWN, Word, Words, program, resolve

_MAX_MATCHES = 200  # of one glob
_MAX_WRITTEN = 2_000  # likewise
_MAX_GLOBS = 20  # of one call; further ones stand as they are written

_GREP = "-e -f -m -A -B -C -d --regexp --file --include --exclude --exclude-dir --max-count --context"
_NAME_AND_VALUE = "--arg --argjson --slurpfile --rawfile"  # jq's options that take two words
# Each with its options that take a value.
_READERS = {
    **dict.fromkeys(("cat", "tac", "less", "more", "wc", "cmp", "strings", "source", "."), ""),
    **dict.fromkeys(("head", "tail"), "-n -c --lines --bytes"),
    **dict.fromkeys(("grep", "egrep", "fgrep"), _GREP),
    "rg": f"{_GREP} -g -t -T -r -M -j --glob --iglob --type --type-not --replace --max-depth --sort",
    "bat": "-l -r --language --line-range --style",
    "nl": "-b -n -s -v -w",
    "cut": "-d -f -c -b",
    "sort": "-k -t -o -S -T",
    "diff": "-U -C -x -I --exclude --label",
    "sed": "-e -f -l --expression --file",
    "perl": "-e -E -I -M",
    "yq": "-o -p -I",
    "awk": "-F -v -f",
    "jq": f"-f --indent {_NAME_AND_VALUE}",
}
_WRITERS = {"tee": "", "rm": "", "unlink": "", "touch": "-d -r -t", "truncate": "-s -r"}
# Programs whose first operand is a script or a pattern, unless an option gave that.
_SCRIPT_FIRST = ("grep", "egrep", "fgrep", "rg", "sed", "perl", "awk", "jq", "yq")
_GIVES_SCRIPT = re.compile(r"-[a-zA-Z0-9]*[ef]|--(regexp|expression|file)(=.*)?", re.DOTALL)
_IN_PLACE = re.compile(r"-[Enrsuzplaw0-9]*i.*|--in-?place.*")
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


class Finder:
    """Finds the files of the commands of one call, which share a limit on looking at the disk."""

    globs_left = _MAX_GLOBS
    has_unlisted_writes = False
    unknown_writes = 0

    def add_redirects(self, command: SimpleCommand, found: Redirection, folder: str, output: str) -> None:
        uses = list(command.files)
        for file in found.files:
            uses += self._uses(file.target, folder, file.writes, output if file.is_output else "")
        command.files = tuple(dict.fromkeys(uses))
        paths = (resolve(folder, file.target.value) for file in found.files if file.empties)
        command.emptied += tuple(path for path in paths if path != UNKNOWN and not path.startswith("/dev/"))

    def of_program(self, words: Words, folder: str, stdin: str) -> Iterator[FileUse]:
        name = program(words)
        if name in ("cp", "mv"):
            yield from self._copied(words, folder)
        elif name == "git" and _is_as_plain(words[1:]):
            yield from self.of_program(words[1:], folder, stdin)
        elif name in _WRITERS:
            for operand in _operands(words, _WRITERS[name]):
                yield from self._uses(operand, folder, True, stdin if name == "tee" else "")
        elif name in _READERS:
            yield from self._read(words, folder)

    def _read(self, words: Words, folder: str) -> Iterator[FileUse]:
        name = program(words)
        edits = name in ("sed", "perl", "yq") and any(_IN_PLACE.fullmatch(word.value) for word in words[1:])
        if name == "perl" and not edits:
            return
        operands = _operands(words, _READERS[name])
        if name in _SCRIPT_FIRST and not _has_script_option(words):
            operands = operands[1:]
        if name in ("source", "."):
            operands = operands[:1]
        content = _replacements(words) if edits else ""
        for operand in operands:
            if name == "awk" and "=" in operand.value:
                continue
            for use in self._uses(operand, folder, edits, content):
                if not os.path.isdir(use.path):
                    yield use

    def _copied(self, words: Words, folder: str) -> Iterator[FileUse]:
        name = program(words)
        sources = _operands(words, "-t -S --target-directory")
        targets = options.option_values(words[1:], "-t --target-directory")
        if not targets and len(sources) < 2:
            return
        target = targets[-1] if targets else sources.pop().value
        destination = resolve(folder, target)
        is_folder = bool(targets) or len(sources) > 1 or target.endswith("/") or os.path.isdir(destination)
        for source in sources:
            for use in self._uses(source, folder, writes=name == "mv"):
                yield use
                if (is_folder or source.is_glob) and destination != UNKNOWN:
                    yield FileUse(os.path.join(destination, os.path.basename(use.path)), True)
        if not is_folder and not sources[0].is_glob:
            yield from self._uses(Word(target, target), folder, writes=True)

    def _uses(self, word: Word, folder: str, writes: bool, content: str = "") -> Iterator[FileUse]:
        path = resolve(folder, word.value)
        self.unknown_writes += writes and path == UNKNOWN
        if path == UNKNOWN or word.value in ("", "-") or path.startswith("/dev/") or "\0" in path:
            return
        names: list[str] = []
        if word.is_glob:
            names, are_all = self._matches(word.value, folder, _MAX_WRITTEN if writes else _MAX_MATCHES)
            self.has_unlisted_writes |= writes and not are_all
        text = content.replace(UNKNOWN, "")
        for found in [resolve(folder, name) for name in names] or [path]:
            yield FileUse(found, writes, text)

    def values(self, word: Word, folder: str) -> list[str]:
        """What a loop's variable is set to. A glob that matches nothing now may match by then."""
        if not word.is_glob:
            return [word.value]
        if UNKNOWN in folder + word.value or "\0" in word.value:
            return [UNKNOWN]
        names, are_all = self._matches(word.value, folder, _MAX_MATCHES)
        return names if names and are_all else [*names, UNKNOWN]

    def _matches(self, pattern: str, folder: str, most: int) -> tuple[list[str], bool]:
        """As the shell would spell them, and whether those are all."""
        wild_levels = sum(map(glob.has_magic, pattern.split("/")))
        if wild_levels > 2 or not self.globs_left:
            return [], False
        self.globs_left -= 1
        found = list(islice(globbing.search(pattern, folder), most))
        return sorted(filter(None, found)), len(found) < most


def _is_as_plain(words: Words) -> bool:
    """Whether these words of git's do to the files what `rm` or `mv` would."""
    spares_files = any(word.value in ("--cached", "-n", "--dry-run") for word in words)
    return bool(words) and words[0].value in ("rm", "mv") and not spares_files


def _has_script_option(words: Words) -> bool:
    if program(words) in ("jq", "yq", "awk"):
        return any(word.value == "-f" for word in words)
    return any(_GIVES_SCRIPT.fullmatch(word.value) for word in words[1:])


def _operands(words: Words, valued: str) -> list[Word]:
    by_value = {word.value: word for word in words}
    parsed = options.parse([word.value for word in words[1:]], valued.split())
    seconds = {option.operands_before for option in parsed.options if option.name in _NAME_AND_VALUE.split()}
    operands = [by_value[value or ""] for at, value in enumerate(parsed.operands) if at not in seconds]
    is_mac_sed = program(words) == "sed" and parsed.has("-i")  # which is spelled `sed -i ''`
    return [word for word in operands if word.value or not is_mac_sed]


def _replacements(words: Words) -> str:
    """The new text of each `s/old/new/`."""
    substitution = r"(?:^|[;\s\d$/])s([/|#,@:!])(?:\\.|(?!\1)[^\\]){0,999}+\1((?:\\.|(?!\1)[^\\]){0,9999}+)\1"
    return "\n".join(found[2] for word in words[1:] for found in re.finditer(substitution, word.value))
