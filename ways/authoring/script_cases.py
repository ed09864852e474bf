"""Running a way's scripts on its golden lines, each in a fresh copy of the project.

The gate is not bypassed: the copy is trusted, on a list that is thrown away with it.
"""

import json
import os
import pickle
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ways.authoring import project_copy
from ways.authoring.labels import Case, LabelledPrompt
from ways.base import files, launcher, places, process, tree
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.catalog import layers
from ways.catalog.way import Way
from ways.engine.plan import Inputs
from ways.hosts import registry
from ways.scripts import checking, preparing
from ways.scripts.job import run_here
from ways.session.record import Record
from ways.transport.asking import query
from ways.trust import gate

_SECONDS = 300
_NAMING_THE_ORIGINAL = re.compile("GIT_(?!CONFIG_)|CLAUDE_PROJECT_DIR")
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "ways"), ("EMAIL", "ways@example.com"))
}


def is_only_for_scripts(row: LabelledPrompt, way: Way) -> bool:
    """Whether no trigger can say if the line passes."""
    if _is_postchecked(row, way):
        return list(way.written_triggers()) == ["postcheck"]
    return bool(row.expects) and not (row.prompt or row.call)


def _is_postchecked(row: LabelledPrompt, way: Way) -> bool:
    return bool(way.scripts.postcheck and row.call and not (row.call.read or row.call.reply))


def _is_rendered(row: LabelledPrompt, way: Way) -> bool:
    return bool(row.expects or ((way.scripts.precheck or way.scripts.macro) and not row.refused))


def run(way: Way, golden: list[LabelledPrompt], top: Path) -> Iterator[tuple[str, str]]:
    """For each case, where it is written and what went wrong, which is empty if it passed."""
    rows = [row for row in golden if _is_rendered(row, way) or _is_postchecked(row, way)]
    if way.scripts.macro and not any(_is_rendered(row, way) for row in rows):
        rows.append(LabelledPrompt("", way.id, source=f"{places.pretty(way.path)}:1"))
    was_checked = False
    for row in rows:
        try:
            problem, prechecked = _in_copy(way, row, top)
        except WaysError as error:
            problem, prechecked = str(error), False
        was_checked |= prechecked
        yield row.source, problem
    if way.scripts.precheck and not was_checked:
        fix = f"add a line with a `command` or a `file` to {way.path.stem}.golden.jsonl"
        yield f"{places.pretty(way.path)}:1", f"no case ran its precheck; {fix}"


def _in_copy(way: Way, row: LabelledPrompt, top: Path) -> Any:
    """What `main` says, with a trust list and a state of its own."""
    # A git hook's variables would point git, or us, back at the original.
    env = {name: value for name, value in os.environ.items() if not _NAMING_THE_ORIGINAL.match(name)}
    with TemporaryDirectory(prefix="ways-test-", ignore_cleanup_errors=True) as made:
        scratch = Path(made).resolve()
        apart = {name: str(scratch / f".{name}") for name in ("CLAUDE_CONFIG_DIR", "XDG_STATE_HOME")}
        env |= apart | _IDENTITY | {"WAYS_NO_DAEMON": "1"}
        copy = scratch / top.name
        project_copy.make(top, copy)
        if not way.layer.folder:  # a pack's ways are tried as those of a project
            source = copy / way.layer.path.relative_to(top)
            skipped = shutil.ignore_patterns(".git", ".claude")
            shutil.copytree(source, places.project_ways(copy), True, skipped, dirs_exist_ok=True)
        folder = copy / way.layer.under
        if row.setup:
            _must_run("setup", ["bash", "-ec", row.setup], folder, env)
        case = pickle.dumps((way.id, row, copy))
        return json.loads(_must_run("ways", launcher.entering(__name__), folder, env, case))


def _must_run(name: str, argv: list[str], folder: Path, env: dict[str, str], stdin: bytes = b"") -> str:
    done = process.run(argv, cwd=folder, env=env, timeout=_SECONDS, stdin=stdin)
    if done.code != 0:
        cause = done.ended or f"exit code {done.code}"
        raise WaysError(preparing.with_last_words(f"{name} failed: {cause}", done))
    return done.stdout


def main() -> None:
    """Runs in the copy. It prints what went wrong, and whether a precheck ran."""
    way_id, row, copy = pickle.load(sys.stdin.buffer)
    for folder in current_project().folders:
        gate.grant(folder, pin=False)
    way = layers.load(current_project()).winners[way_id]
    problem, prechecked = _rendered(way, row, copy) if _is_rendered(row, way) else ("", False)
    if not problem and _is_postchecked(row, way):
        problem = _postchecked(way, row, copy)
    print(json.dumps([problem, prechecked]))


def _rendered(way: Way, row: LabelledPrompt, copy: Path) -> tuple[str, bool]:
    call = row.call or Case()
    file = str(copy / (call.file or call.read)) if call.file or call.read else ""
    looks = bool(call.read or call.output)
    asked: dict[str, Any] = {"command": call.command, "file": file, "content": call.content}
    try:
        shown = query("render", way_id=way.id, session="", prompt=row.prompt, looks=looks, **asked)
    except WaysError as error:  # whether a way fires is judged elsewhere, as if its `when` held
        problem = str(error) if any(row.expects.values()) else ""
        return problem, False
    return "; ".join(shown["failures"]) or _unexpected(row, shown["said"]), shown["prechecked"]


def _unexpected(row: LabelledPrompt, said: dict[str, str]) -> str:
    for key, wanted in row.expects.items():
        got = f'"{said[key][:200]}"' if said[key] else "none"
        if wanted is False and said[key]:
            return f"expected no {key}, and got {got}"
        if wanted and wanted not in said[key]:
            return f'expected a {key} with "{wanted}", and got {got}'
    return ""


def _postchecked(way: Way, row: LabelledPrompt, copy: Path) -> str:
    """What went wrong."""
    call, catalog = row.call or Case(), layers.load(current_project())
    payload = registry.DEFAULT.shell_call(call.command, Path.cwd(), "")
    payload |= {"hook_event_name": "PostToolUse", "tool_response": {"stdout": call.output}}
    if call.file:
        file = copy / call.file
        payload |= {"tool_name": "Write", "tool_input": {"file_path": str(file), "content": call.content}}
        if (call.content or not file.exists()) and not tree.leaves(file, copy):
            files.write(file, call.content)
    event = registry.DEFAULT.parse(payload, dict(os.environ))
    assert event
    found = checking.after([way], Inputs(event, catalog, Record()).caller, catalog.config, run_here)
    if crashes := [run.problem for run in found.runs if run.problem]:
        return f"the postcheck {crashes[0]}"
    if not found.notices and is_only_for_scripts(row, way) and bool(found.matches) == bool(row.refused):
        return f"expected the postcheck {'not to' if row.refused else 'to'} exit 0"
    return "; ".join(found.notices)
