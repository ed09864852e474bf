"""The one entry point to step macros, for engine/ and cli/."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ways.base import files, launcher, places
from ways.base.errors import WaysError
from ways.base.problem import Problem
from ways.base.project import Project
from ways.steps import actions, allowed, call, check, listing, parameters, stubs
from ways.steps import prompt as typed_prompt
from ways.steps.allowed import Caller
from ways.steps.call import RunReport, envelope
from ways.steps.history import latest as past_runs
from ways.steps.library import Definition, Library, check_name
from ways.steps.listing import ListedMacro
from ways.steps.model import Fault, Macro
from ways.steps.prompt import answer as answer_prompt
from ways.steps.stubs import remove as remove_stubs
from ways.steps.stubs import sync as sync_stubs
from ways.steps.values import text as as_text

__all__ = [
    "Caller", "Macros", "answer_prompt", "as_text", "backends", "envelope", "for_prompt", "lint", "past_runs",
    "refusal_in_shell", "remove_stubs", "run_for_way", "sync_stubs",
]  # fmt: skip

_NEW_MACRO = """\
name: NAME
description: Show the largest entries of a folder
params:
  folder: "."
  count: {type: integer, default: 5, min: 1}
preconditions:
  - file_exists: "{{folder}}"
steps:
  - id: sizes
    action: run_command
    params:
      command: du -sk -- {{folder}}/* | sort -rn | head -n {{count}}
agent_hints:
  danger_level: safe  # or moderate; a dangerous macro needs --yes
"""


class Macros:
    """What one caller can do with a project's macros. `words` start with a name, unless `file` gives it."""

    def __init__(self, project: Project, caller: Caller, workspace_macros: bool = True) -> None:
        self._library = Library(project, workspace_macros)
        self._caller = caller

    def rows(self) -> list[ListedMacro]:
        return listing.rows(self._library, allowed.deciding(self._library, self._caller))

    def describe(self, words: list[str], file: Path | None) -> tuple[Macro, dict[str, Any]]:
        """The macro, and its state and definition as plain data."""
        entry, _ = self._named(words, file)
        if entry.macro.problem:
            raise Fault(entry.macro.problem)
        enabled = allowed.Allowed() if file else allowed.deciding(self._library, self._caller)
        row = listing.row(self._library, enabled, entry)
        return entry.macro, row.summary() | listing.details(entry.macro)

    def run(
        self, words: list[str], file: Path | None, pairs: list[str], *, dry: bool, yes: bool
    ) -> RunReport:
        entry, arguments = self._named(words, file)
        invocation = call.Invocation("shell", self._caller, arguments, parameters.named(pairs), dry, yes)
        return call.call(self._library, entry, invocation)

    def validate(self, words: list[str], file: Path | None) -> dict[str, dict[str, Any]]:
        if words:
            entries = [self._named(words, file)[0]]
        elif file:
            entries = self._library.in_file(file)
        else:
            entries = self._library.entries()
        verdicts = {}
        for entry in entries:
            name = entry.macro.name
            if name in verdicts:
                name = f"{name} ({entry.source})"
            verdicts[name] = self._verdict(entry)
        return verdicts

    def define(self, name: str, target: Path | None, *, in_project: bool, dry: bool) -> Path:
        """Write a starter macro, at `target` or else among the personal or the project's macros."""
        check_name(name)
        owner, folder = None, places.personal() / "macros"
        if in_project:
            owner = self._library.project.nearest
            folder = places.project_macros(owner)
        path = target or folder / f"{name}.yaml"
        if path.is_dir():
            path /= f"{name}.yaml"
        rivals = [path]
        for entry in self._library.entries(name):
            if not target and entry.layer and entry.source != "bundled" and entry.layer.folder == owner:
                rivals.append(entry.macro.path)
        if taken := next(filter(os.path.lexists, rivals), None):
            raise WaysError(f"{places.pretty(taken)} already exists; edit it, or choose another name")
        if not dry:
            files.write(path, _NEW_MACRO.replace("NAME", name if name[0].isalpha() else json.dumps(name)))
            stubs.sync(self._library.project)
        return path

    def switch(self, name: str, *, on: bool, for_session: bool, dry: bool) -> str:
        """Enable or disable a macro. Returns what to tell the person."""
        if dry:
            return f"Would {'enable' if on else 'disable'} {self._library.get(name).macro.name}."
        message = allowed.switch(self._library, self._caller, name, on, for_session)
        stubs.sync(self._library.project)
        return message

    def _named(self, words: list[str], file: Path | None) -> tuple[Definition, list[str]]:
        """The macro that was named, and the words after its name."""
        name = words[0] if words else ""
        if not file:
            return self._library.get(name), words[1:]
        entry = self._library.from_file(file, name)
        if name == entry.macro.name:
            return entry, words[1:]
        return entry, words

    def _verdict(self, entry: Definition) -> dict[str, Any]:
        try:
            warnings = check.commands(check.program(self._library, entry))
        except WaysError as error:
            return {"valid": False, "errors": [str(error)], "warnings": []}
        return {"valid": True, "errors": [], "warnings": list(map(str, warnings))}


def backends() -> dict[str, dict[str, Any]]:
    found = {}
    for name, own in actions.backends().items():
        reason = actions.why_unavailable(name)
        found[name] = {"name": name, "available": not reason, "reason": reason, "actions": own}
    return found


def run_for_way(project: Project, file: Path, inherited: list[str]) -> RunReport:
    """`inherited` is the way's own `env:`."""
    library = Library(project)
    entry = library.from_file(file)
    macro = entry.macro._replace(env=(*entry.macro.env, *inherited))
    return call.call(library, entry._replace(macro=macro), call.Invocation("way"))


def lint(project: Project, file: Path) -> tuple[list[Problem], list[Problem]]:
    """The errors and the warnings of a file's macro. They may lie in another macro that it uses."""
    library = Library(project)
    try:
        return [], check.commands(check.program(library, library.from_file(file)))
    except Fault as fault:
        return [fault.problem], []
    except WaysError as error:
        return [Problem(file, 1, str(error))], []


def for_prompt(prompt: str, project: Project, session: str, agent_type: str) -> tuple[str, list[str]] | None:
    """The name of the macro that a prompt calls, and a command line that runs it."""
    try:
        typed = typed_prompt.recognise(prompt, Library(project))
    except WaysError:
        return None
    if not typed:
        return None
    # Just past the limit is enough for the run to refuse it, and still fits in one argument.
    text = prompt.encode(errors="replace")[: typed_prompt.MAX_BYTES + 4].decode(errors="ignore")
    words = [word.replace("\0", "") for word in (str(project.nearest), session, agent_type, text)]
    return typed.name, launcher.argv("macro", "from-prompt", "--", *words)


def refusal_in_shell(command: str, project: Project, caller: Caller) -> str:
    """Why an agent's shell command may not run a macro that it names; empty if it may.

    A command's environment does not say which agent it serves, so only the hook can apply those lists.
    """
    if "macro" not in command or "ways" not in command:
        return ""
    library = Library(project)
    for words in _macro_runs(command):
        name = next(filter(library.find, words), "")
        try:
            enabled = allowed.deciding(library, caller)
        except WaysError:
            return ""  # the command itself reports a faulty list
        if name and not enabled.allows(name):
            return enabled.why_not(name)
    return ""


def _macro_runs(source: str) -> Iterator[list[str]]:
    """The words after each `ways macro run`, without the options."""
    from ways import shell

    for line in shell.parse(source):
        for command in line.commands:
            for stage in command.stages:
                words = [word.value for word in stage[1:] if not word.value.startswith("-")]
                if shell.program(stage) == "ways" and words[:2] == ["macro", "run"]:
                    yield words[2:]
