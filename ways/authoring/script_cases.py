"""Running a way's scripts on its golden lines, each in a fresh copy of the project.

The gate is not bypassed: the copy is trusted, on a list that is thrown away with it.
"""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ways.authoring import project_copy
from ways.authoring.calls import Case
from ways.authoring.labels import LabelledPrompt
from ways.base import files, places, process, tree
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.catalog import layers
from ways.catalog.way import Way
from ways.engine.plan import Inputs
from ways.hosts import registry
from ways.scripts import postchecks, preparing
from ways.scripts.job import Job, run_here
from ways.session.record import Record
from ways.transport.asking import query
from ways.trust import gate

_SECONDS = 300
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
            shown = _in_copy(way, row, top)
        except WaysError as error:
            yield row.source, str(error)
            continue
        was_checked |= shown.get("prechecked", False)
        yield row.source, _judged(row, way, shown)
    if way.scripts.precheck and not was_checked:
        fix = f"add a line with a `command` or a `file` to {way.path.stem}.golden.jsonl"
        yield f"{places.pretty(way.path)}:1", f"no case ran its precheck; {fix}"


def _judged(row: LabelledPrompt, way: Way, shown: dict[str, Any]) -> str:
    if shown["failures"]:
        return "; ".join(shown["failures"])
    if "asks" in shown and is_only_for_scripts(row, way) and shown["asks"] == bool(row.refused):
        return f"expected the postcheck {'not to' if row.refused else 'to'} exit 0"
    if "error" in shown:  # whether a way fires is judged elsewhere, as if its `when` held
        return shown["error"] if any(row.expects.values()) else ""
    for key, wanted in row.expects.items():
        said = shown["said"][key]
        if wanted is False and said:
            return f'expected no {key}, and got "{said[:200]}"'
        if wanted and wanted not in said:
            got = f'"{said[:200]}"' if said else "none"
            return f'expected a {key} with "{wanted}", and got {got}'
    return ""


def _in_copy(way: Way, row: LabelledPrompt, top: Path) -> dict[str, Any]:
    with TemporaryDirectory(prefix="ways-test-", ignore_cleanup_errors=True) as made:
        scratch = Path(made).resolve()
        copy = scratch / top.name
        project_copy.make(top, copy)
        if not way.layer.folder:  # a pack's ways are tried as those of a project
            source = copy / way.layer.path.relative_to(top)
            skipped = shutil.ignore_patterns(".git", ".claude")
            shutil.copytree(source, places.project_ways(copy), True, skipped, dirs_exist_ok=True)
        apart = {name: str(scratch / f".{name}") for name in ("CLAUDE_CONFIG_DIR", "XDG_STATE_HOME")}
        env = project_copy.environment() | _IDENTITY | apart | {"WAYS_NO_DAEMON": "1"}
        folder = copy / way.layer.under
        if row.setup:
            _must_run("setup", ["bash", "-ec", row.setup], folder, env)
        call = row.call or Case()
        file = str(copy / (call.file or call.read)) if call.file or call.read else ""
        asked = {"way_id": way.id, "command": call.command, "file": file, "content": call.content}
        render = asked | {"session": "", "prompt": row.prompt, "looks": bool(call.read or call.output)}
        tasks = {
            "render": _is_rendered(row, way) and render,
            "postcheck": _is_postchecked(row, way) and asked | {"output": call.output},
        }
        answer = _must_run("ways", preparing.entering(__name__), folder, env, json.dumps(tasks))
        return dict(json.loads(answer))


def _must_run(name: str, argv: list[str], folder: Path, env: dict[str, str], stdin: str = "") -> str:
    done = process.run(argv, cwd=folder, env=env, timeout=_SECONDS, stdin=stdin.encode())
    if done.code != 0:
        said = done.stderr.strip().rpartition("\n")[2][:200]
        raise WaysError(f"{name} failed: {said or done.ended or f'exit code {done.code}'}")
    return done.stdout


def main() -> None:
    """Runs in the copy, with the environment that `_in_copy` gives it."""
    for folder in current_project().folders:
        gate.grant(folder, pin=False)
    tasks = json.load(sys.stdin)
    shown: dict[str, Any] = {"failures": []}
    try:
        shown |= query("render", **tasks["render"]) if tasks["render"] else {}
    except WaysError as error:
        shown["error"] = str(error)
    if tasks["postcheck"]:
        shown["asks"], crashes = _postcheck(**tasks["postcheck"])
        shown["failures"] += crashes
    print(json.dumps(shown))


def _postcheck(way_id: str, command: str, file: str, content: str, output: str) -> tuple[bool, list[str]]:
    """Whether it asks for its way, and how it crashed. A silent failure is its way of saying no."""
    catalog = layers.load(current_project())
    payload = registry.DEFAULT.shell_call(command, Path.cwd(), "")
    payload |= {"hook_event_name": "PostToolUse", "tool_response": {"stdout": output}}
    if file:
        payload |= {"tool_name": "Write", "tool_input": {"file_path": file, "content": content}}
        if (content or not os.path.exists(file)) and not tree.leaves(file, catalog.project.root):
            files.write(Path(file), content)
    event = registry.DEFAULT.parse(payload, dict(os.environ))
    assert event
    crashes = []

    def run_and_watch(jobs: list[Job]) -> list[process.Result]:
        [result] = run_here(jobs)
        if result.code and (said := result.stderr.strip().rpartition("\n")[2]):
            crashes.append(f"the postcheck failed with exit code {result.code} ({said[:200]})")
        return [result]

    caller = Inputs(event, catalog, Record()).caller
    found = postchecks.find([catalog.winners[way_id]], caller, catalog.config, run_and_watch)
    return bool(found.matches), crashes or found.notices
