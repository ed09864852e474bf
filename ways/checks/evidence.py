"""Everything that is set and bears on where a command acts, each with its source. It picks no winner."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise, product, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ways.base import files, worktree
from ways.base.errors import WaysError
from ways.base.paths import real_path
from ways.checks import keyed_files, quoting, verbs, workspace
from ways.checks.call import Call
from ways.checks.repository import is_within
from ways.checks.table import Rules, Source
from ways.checks.verbs import Use
from ways.checks.wording import code
from ways.shell import SimpleCommand, launchers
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
        shown = "not known until it runs" if self.value == UNKNOWN else code(quoting.masked(self.value))
        return f"- {self.label}: {'set' if self.is_secret else shown} ({self.source})"


@dataclass
class Evidence:
    clues: list[Clue] = field(default_factory=list)
    commands: list[tuple[str, Use]] = field(default_factory=list)  # others of the call, each with its label
    gaps: list[str] = field(default_factory=list)  # sentences on what could not be seen
    folders: list[str] = field(default_factory=list)  # in which the tool runs

    def values(self, label: str) -> list[str]:
        return list(dict.fromkeys(clue.value for clue in self.clues if clue.label == label))

    @property
    def listed(self) -> list[Clue]:
        """A label that begins with `_` only serves to find others."""
        return [clue for clue in dict.fromkeys(self.clues) if not clue.label.startswith("_")]

    def lines(self) -> list[str]:
        lines = [clue.line for clue in self.listed[:_MOST]]
        lines += [f"- and {len(self.listed) - _MOST} more"] if self.listed[_MOST:] else []
        lines += [f"- {label}: {quoting.command(use)}" for label, use in self.commands]
        heading = "These can bear on where it acts:" if lines else "Nothing here says where it acts."
        return [heading, *lines, *dict.fromkeys(self.gaps)]


def gather(call: Call, use: Use, rules: Rules) -> Evidence:
    found = Evidence(commands=[("earlier in this call", one) for one in _switches(call, use, rules)])
    found.commands += [("run through", verbs.read(use.table, words)) for words in route(call.command)]
    found.folders = workspace.folders(call, use.words[0])
    for label, sources in rules.target.items():
        for source in sources:
            clues = [Clue(label, *clue) for clue in _read(source, call, use, found) if clue[0]]
            found.clues += [one for clue in clues for one in _behind(clue, call, use, found) or [clue]]
    if call.command.hides_variables:
        found.gaps.append("The command may get other variables than those that can be seen here.")
    elif call.environment is None:
        found.gaps.append("The variables of the agent's shell cannot be seen here.")
    return found


def _switches(call: Call, use: Use, rules: Rules) -> Iterator[Use]:
    for command in call.earlier:
        patterns = (switch.partition(" ") for switch in rules.switches)
        own = [rest for program, _, rest in patterns if verbs.is_like(command.program, program)]
        if own:
            earlier = verbs.use_of(command) or verbs.read(use.table, command.partial_words)
            if any(verbs.fits(pattern, earlier) for pattern in own):
                yield earlier


def route(command: SimpleCommand) -> Iterator[list[str]]:
    """The words that give it its variables or take it off this machine, such as `ssh db1`."""
    if launcher := command.started_by:
        yield from route(launcher)
        if command.is_remote and not launcher.is_remote:
            words, first = launcher.partial_words, command.expanded.words[0].value
            yield [words[0], *takewhile(lambda word: word != first and " " not in word, words[1:])]
    for outer, inner in pairwise(command.expanded.stages):
        if launchers.hides_variables(own := outer[: -len(inner)]):
            yield [word.value for word in own]


def _read(source: Source, call: Call, use: Use, found: Evidence) -> Iterator[tuple[Any, ...]]:
    if source == ".":
        yield from ((_short(folder, call), "where it runs") for folder in found.folders)
    elif isinstance(source, str) and source.startswith("$"):
        yield from _variables(source[1:], call)
        for name in _files_of_variables(call):
            yield from _in_files({"file": name, "as": "env", "key": [source[1:]]}, call, found)
    elif isinstance(source, str):
        for value in use.parsed.values(source):
            yield value, f"option {source}", source in use.table.secret
    elif "operand" in source:
        matches = (re.match(source["operand"], word) for word in use.operands)
        yield from ((match[match.lastindex or 0], "in the command") for match in matches if match)
    else:
        yield from _in_files(source, call, found)


def _behind(clue: Clue, call: Call, use: Use, found: Evidence) -> list[Clue]:
    """The values of the variable, where the command's one unknown word is the likes of `"$DATABASE_URL"`."""
    is_a_word = clue.source.startswith(("option", "in the command"))
    if clue.value != UNKNOWN or not is_a_word or clue.is_secret or call.command.words.count(None) != 1:
        return []
    names = [alone[1] for word in call.command.written.words if (alone := _VARIABLE.fullmatch(word.written))]
    if len(names) != 1 or re.search(rf"(?<![\w${{]){names[0]}\b", call.event.call.command):  # it may set it
        return []
    values = [Clue(clue.label, *value) for value in _read(f"${names[0]}", call, use, found) if value[0]]
    is_loaded = any(not value.source.endswith("in the session") for value in values)
    return values if is_loaded or not call.command.hides_variables else []


def _variables(pattern: str, call: Call) -> Iterator[tuple[str, str, bool]]:
    session = {} if call.command.is_remote else call.environment or {}
    for name, value in {**session, **call.command.variables}.items():
        if verbs.is_like(name, pattern):
            setter = "this call" if name in call.command.variables else "the session"
            yield UNKNOWN if value is None else value, f"{code(name)} in {setter}", quoting.is_secret(name)


def _files_of_variables(call: Call) -> list[str]:
    """Those that the call may have loaded, as `source .env.live` and `dotenv -e .env.live` do."""
    names = [word.rpartition("=")[2] for words in route(call.command) for word in words]
    loaders = (one for one in call.earlier if one.is_captured or one.program in ("source", "."))
    names += [file.path for loader in loaders for file in loader.files]
    return [name for name in names if ".env" in os.path.basename(name) and call.command.hides_variables]


def _in_files(source: dict[str, Any], call: Call, found: Evidence) -> Iterator[tuple[str, str, bool]]:
    keys = list(product(*(_filled(part, found) for part in source.get("key", ()))))
    for path in _paths(source["file"], call, found):
        call.check_time()
        name = "its input" if path == "-" else _short(path, call)
        try:
            text = call.command.stdin or "" if path == "-" else text_of(path, call, "key" in source)
            for key, value in keyed_files.values(text, source.get("as") or name.rpartition(".")[2], keys):
                place = f"{code(' > '.join(key))} in {code(name)}" if key else f"in {code(name)}"
                yield value, place, quoting.is_secret(" ".join(key))
        except (OSError, ValueError, WaysError, RecursionError):
            found.gaps.append(f"{code(name)} could not be read.")


def _paths(template: str, call: Call, found: Evidence) -> Iterator[str]:
    if call.command.is_remote:
        return
    names = [name for names in _filled(template, found) for name in names.split(os.pathsep)]
    for folder, name in product(found.folders, names):
        path = os.path.join(folder, re.sub("^~(?=/)", lambda _: _home(call), name))
        pattern = glob.escape(os.path.normpath(path)).replace("[*]", "*")
        matches = [name] if name == "-" else sorted(islice(glob.iglob(pattern), _MOST))
        yield from (one for one in matches if not os.path.isdir(one))


def text_of(path: str, call: Call, has_key: bool = True) -> str:
    """A stranger's link must not get a private file quoted. With no key to look for, any file would do."""
    tops = list(map(str, call.event.project.sources))
    if there := worktree.checkout_around(Path(call.command.folder or "/")):
        tops.append(str(there.top))
    leaves = is_within(path, *tops) and not is_within(real_path(path), *map(real_path, tops))
    if leaves or (not has_key and os.path.islink(path)):
        raise PermissionError(path)
    return files.read_text(Path(path))


def _filled(template: str, found: Evidence) -> list[str]:
    """`{label|other}` stands for each value of that label, or for `other` if it has none."""
    pieces = re.split(_PLACEHOLDER, template)
    filled = [pieces[0]]
    for label, other, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        values = found.values(label) or ([other] if other else [])
        filled = [before + value + after for before in filled for value in values][:_MOST]
    return filled


def _home(call: Call) -> str:
    home = call.command.variables.get("HOME", call.event.environment.get("HOME") or os.path.expanduser("~"))
    return home or UNKNOWN


def _short(path: str, call: Call) -> str:
    for top, prefix in ((call.event.project.root, ""), (_home(call), "~/")):
        if Path(path).is_relative_to(top):
            return prefix + os.path.relpath(path, top)
    return path
