"""A way's scripts: present, valid, and declared. None of them is run."""

import ast
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ways import shell
from ways.authoring.lint import requires
from ways.base import files, process
from ways.base.errors import WaysError
from ways.base.problem import Problem, warning
from ways.base.project import project_around
from ways.catalog.way import CORE_ID, Way
from ways.engine import step_calls


def check(way: Way, project: Path) -> Iterator[Problem]:
    yield from _macro_key(way)
    called: set[str] = set()
    sources = []
    for script in filter(None, (way.scripts.macro_file, way.scripts.postcheck, way.scripts.precheck)):
        try:
            source = files.read_text(script)
        except (OSError, WaysError) as cause:
            yield Problem(script, 1, files.cause(cause))
            continue
        sources.append(source)
        if script.suffix == ".yaml":
            errors, warnings = step_calls.lint(project_around(project), script)
            yield from errors
            yield from (replace(problem, is_error=False) for problem in warnings)
        elif script.suffix == ".py":
            yield from _python_syntax(script, source)
        elif not _is_shell(source):
            if script == way.scripts.macro_file:
                message = "a macro is run by bash, whatever its #! says; call the program from bash"
                yield Problem(script, 1, message)
            elif not os.access(script, os.X_OK):
                yield Problem(script, 1, "this is run by bash unless it is executable; run chmod +x on it")
        elif faults := list(_syntax(script, source)):
            yield from faults
        else:
            yield from _pasted_spaces(script, source)
            called |= requires.called_by(script, source)
    if way.id != CORE_ID:
        yield from requires.check(way, called, "\n".join(sources))


def _macro_key(way: Way) -> Iterator[Problem]:
    """The key and the script need one another."""
    key = way.fields.get("macro")
    if way.scripts.macro and not way.scripts.macro_file:
        owns_folder = way.id == CORE_ID or way.path.parent.name == way.id.rpartition("/")[2]
        name = "macro.sh" if owns_folder else f"{way.path.stem}.macro.sh"
        message = f"macro: {way.scripts.macro} has no script; put {name} beside this file, or remove the key"
        yield Problem(way.path, way.fields["macro"].line, message)
    elif way.scripts.macro_file and not (key and key.value):
        message = f"{way.scripts.macro_file.name} never runs; add macro: prepend or macro: append"
        yield Problem(way.path, 1, message)


def _is_shell(source: str) -> bool:
    first = source.partition("\n")[0]
    return not first.startswith("#!") or bool(re.search(r"\b(ba|da|z|k)?sh\b", first))


def _syntax(script: Path, source: str) -> Iterator[Problem]:
    # -n only parses, so a `shopt -s extglob` in the script would come too late.
    argv = ["bash", "-n"]
    if "extglob" in source:
        argv += ["-O", "extglob"]
    env = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}
    result = process.run(argv, cwd="/", env=env, timeout=10, stdin=source.encode())
    if found := re.search(r"line (\d+): (?:warning: )?(.*)", result.stderr):
        line = min(int(found[1]), source.rstrip("\n").count("\n") + 1)
        yield Problem(script, line, f"shell syntax: {found[2].removeprefix('syntax error: ')[:200]}")
    elif result.code != 0:
        cause = result.stderr.strip() or result.ended
        yield Problem(script, 1, f"bash could not check this script ({cause})")


def _python_syntax(script: Path, source: str) -> Iterator[Problem]:
    try:
        ast.parse(source)
    except SyntaxError as fault:
        yield Problem(script, fault.lineno or 1, f"Python syntax: {fault.msg}")
    except (ValueError, RecursionError, MemoryError):
        cause = "it has a null byte, or is nested too deeply"
        yield Problem(script, 1, f"Python cannot read this script: {cause}")


def _pasted_spaces(script: Path, source: str) -> Iterator[Problem]:
    """Code copied from a web page parses, and then calls programs that do not exist."""
    if "\xa0" not in source:
        return
    words = (word for command in shell.parse(source) for word in command.words)
    if word := next((word for word in words if "\xa0" in word.written and not word.is_text), None):
        line = source.count("\n", 0, max(source.find(word.written), 0)) + 1
        yield warning(script, line, "bash reads a no-break space as part of a word; type a plain space")
