"""Everything that is set and bears on where a command acts, each with its source. It picks no winner."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, product, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ways.base import files, worktree
from ways.base.errors import WaysError
from ways.base.paths import real_path
from ways.checks import keyed_files, verbs, workspace
from ways.checks.call import Call
from ways.checks.repository import is_within
from ways.checks.table import Source
from ways.checks.verbs import Use, is_like
from ways.checks.wording import code, is_secret, masked
from ways.shell import SimpleCommand, wrappers
from ways.shell.word import UNKNOWN

_PLACEHOLDER = r"\{([\w ]+)(?:\|([^}]*))?\}"
_VARIABLE = re.compile(r'"?\$\{?([A-Za-z_]\w*)\}?"?')
_MOST = 40  # files for one source, and values for one placeholder


class Clue(NamedTuple):
    label: str
    value: str  # may hold UNKNOWN, or a password
    source: str
    is_secret: bool = False

    @property
    def line(self) -> str:
        shown = "not known until it runs" if self.value == UNKNOWN else code(masked(self.value))
        return f"- {self.label}: {'set' if self.is_secret else shown} ({self.source})"


def listing(clues: list[Clue], commands: Sequence[tuple[str, Use]] = ()) -> list[str]:
    lines = [clue.line for clue in clues[:_MOST]]
    lines += [f"- and {len(clues) - _MOST} more"] if clues[_MOST:] else []
    lines += [f"- {label}: {use.quoted()}" for label, use in commands]
    return ["These can bear on where it acts:" if lines else "Nothing here says where it acts.", *lines]


class Evidence:
    """For a command whose table has this check."""

    def __init__(self, call: Call, check: str) -> None:
        use = verbs.use_of(call.command)
        assert use
        self.call, self.use, self.rules = call, use, use.table.check[check]
        self.clues: list[Clue] = []
        self.gaps: list[str] = []  # sentences on what could not be seen
        self.commands = [("earlier in this call", one) for one in self._switches()]  # each with its label
        self.commands += [("run through", verbs.read(use.table, words)) for words in route(call.command)]
        self._folders = workspace.folders(call, use.words[0])
        for label, sources in self.rules.target.items():
            for source in sources:
                for clue in self._read(label, source):
                    self.clues += self._behind(clue) or [clue]
        if call.command.hides_variables:
            self.gaps.append("The command may get other variables than those that can be seen here.")
        elif call.environment is None:
            self.gaps.append("The variables of the agent's shell cannot be seen here.")

    def values(self, label: str) -> list[str]:
        return list(dict.fromkeys(clue.value for clue in self.clues if clue.label == label))

    @property
    def listed(self) -> list[Clue]:
        """A label that begins with `_` only serves to find others."""
        return [clue for clue in dict.fromkeys(self.clues) if not clue.label.startswith("_")]

    def _switches(self) -> Iterator[Use]:
        for command in self.call.earlier:
            patterns = (switch.partition(" ") for switch in self.rules.switches)
            if own := [rest for name, _, rest in patterns if is_like(command.program, name)]:
                earlier = verbs.use_of(command) or verbs.read(self.use.table, command.partial_words)
                if any(verbs.fits(pattern, earlier) for pattern in own):
                    yield earlier

    def _read(self, label: str, source: Source) -> list[Clue]:
        return [Clue(label, *found) for found in self._values_in(source) if found[0]]

    def _values_in(self, source: Source) -> Iterator[tuple[Any, ...]]:
        if source == ".":
            yield from ((self._short(folder), "where it runs") for folder in self._folders)
        elif isinstance(source, str) and source.startswith("$"):
            yield from self._variables(source[1:])
        elif isinstance(source, str):
            for value in self.use.parsed.values(source):
                yield value, f"option {source}", source in self.use.table.secret
        elif "operand" in source:
            matches = (re.match(source["operand"], word) for word in self.use.operands)
            yield from ((match[match.lastindex or 0], "in the command") for match in matches if match)
        else:
            yield from self._in_files(source["file"], source.get("key", ()), source.get("as", ""))

    def _behind(self, clue: Clue) -> list[Clue]:
        """The variable's values, where the command's one unknown word is the likes of `"$DATABASE_URL"`."""
        command, text = self.call.command, self.call.event.call.command
        is_a_word = clue.source.startswith(("option", "in the command"))
        if clue.value != UNKNOWN or not is_a_word or clue.is_secret or command.words.count(None) != 1:
            return []
        names = [alone[1] for word in command.written.words if (alone := _VARIABLE.fullmatch(word.written))]
        if len(names) != 1 or re.search(rf"(?<![\w${{]){names[0]}\b", text):  # the call may set it
            return []
        values = self._read(clue.label, f"${names[0]}")
        is_loaded = any(not value.source.endswith("in the session") for value in values)
        return values if is_loaded or not command.hides_variables else []

    def _variables(self, pattern: str) -> Iterator[tuple[str, str, bool]]:
        """Also from files that the call may have loaded, as `source .env.live` and `dotenv -e .env` do."""
        command = self.call.command
        session = {} if command.is_remote else self.call.environment or {}
        for name, value in {**session, **command.variables}.items():
            if is_like(name, pattern):
                setter = "this call" if name in command.variables else "the session"
                yield UNKNOWN if value is None else value, f"{code(name)} in {setter}", is_secret(name)
        names = [word.rpartition("=")[2] for words in route(command) for word in words]
        loaders = (one for one in self.call.earlier if one.is_captured or one.program in ("source", "."))
        for name in [*names, *(file.path for loader in loaders for file in loader.files)]:
            if ".env" in os.path.basename(name) and command.hides_variables:
                yield from self._in_files(name, [pattern], "env")

    def _in_files(self, template: str, parts: Sequence[str], form: str) -> Iterator[tuple[str, str, bool]]:
        """With no parts of a key, each file's first line."""
        keys = list(product(*map(self._filled, parts)))
        for path in () if self.call.command.is_remote else self._paths(template):
            self.call.check_time()
            name = "its input" if path == "-" else self._short(path)
            try:
                text = self.call.command.stdin or "" if path == "-" else text_of(path, self.call, bool(parts))
                if not parts:
                    yield text.strip().partition("\n")[0], f"in {code(name)}", False
                    continue
                tree = keyed_files.parsed(text, form or name.rpartition(".")[2])
                for key, value in [found for wanted in keys for found in keyed_files.under(tree, wanted)]:
                    yield value, f"{code(' > '.join(key))} in {code(name)}", is_secret(" ".join(key))
            except (OSError, ValueError, WaysError, RecursionError):
                self.gaps.append(f"{code(name)} could not be read.")

    def _paths(self, template: str) -> Iterator[str]:
        names = [name for names in self._filled(template) for name in names.split(os.pathsep)]
        for folder, name in product(self._folders, names):
            path = os.path.join(folder, re.sub("^~(?=/)", lambda _: self._home(), name))
            pattern = glob.escape(os.path.normpath(path)).replace("[*]", "*")
            matches = [name] if name == "-" else sorted(islice(glob.iglob(pattern), _MOST))
            yield from (one for one in matches if not os.path.isdir(one))

    def _filled(self, template: str) -> list[str]:
        """`{label|other}` stands for each value of that label, or for `other` if it has none."""
        pieces = re.split(_PLACEHOLDER, template)
        filled = [pieces[0]]
        for label, other, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            values = self.values(label) or ([other] if other else [])
            filled = [before + value + after for before in filled for value in values][:_MOST]
        return filled

    def _home(self) -> str:
        usual = self.call.event.environment.get("HOME") or os.path.expanduser("~")
        return self.call.command.variables.get("HOME", usual) or UNKNOWN

    def _short(self, path: str) -> str:
        for top, prefix in ((self.call.event.project.root, ""), (self._home(), "~/")):
            if Path(path).is_relative_to(top):
                return prefix + os.path.relpath(path, top)
        return path


def route(command: SimpleCommand) -> Iterator[list[str]]:
    """The words that give it its variables or take it off this machine, such as `ssh db1`."""
    if launcher := command.started_by:
        yield from route(launcher)
        if command.is_remote and not launcher.is_remote:
            words, first = launcher.partial_words, command.expanded.words[0].value
            yield [words[0], *takewhile(lambda word: word != first and " " not in word, words[1:])]
    for outer, inner in pairwise(command.expanded.stages):
        if wrappers.hides_variables(own := outer[: -len(inner)]):
            yield [word.value for word in own]


def text_of(path: str, call: Call, has_key: bool = True) -> str:
    """A stranger's link must not get a private file quoted. With no key to look for, any file would do."""
    tops = list(map(str, call.event.project.sources))
    if there := worktree.checkout_around(Path(call.command.folder or "/")):
        tops.append(str(there.top))
    leaves = is_within(path, *tops) and not is_within(real_path(path), *map(real_path, tops))
    if leaves or (not has_key and os.path.islink(path)):
        raise PermissionError(path)
    return files.read_text(Path(path))
