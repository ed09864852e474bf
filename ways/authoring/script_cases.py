"""Running a way's precheck and macro on its golden lines, each in a fresh copy of the project.

The gate is not bypassed: the copy is trusted, on a list that is thrown away with it.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ways.authoring import project_copy, routing
from ways.authoring.calls import Case
from ways.authoring.routing import LabelledPrompt
from ways.base import places, process
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.catalog.way import Way
from ways.scripts import preparing
from ways.transport.asking import query
from ways.trust import gate

_SECONDS = 300
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "ways"), ("EMAIL", "ways@example.com"))
}


def run(way: Way, top: Path) -> Iterator[tuple[str, str]]:
    """For each case, where it is written and what went wrong, which is empty if it passed."""
    has_script = bool(way.scripts.precheck or way.scripts.macro)
    rows = [row for row in routing.read_golden(way) if row.expects or (has_script and not row.refused)]
    if way.scripts.macro and not rows:
        rows = [LabelledPrompt("", way.id, source=f"{places.pretty(way.path)}:1")]
    was_checked = False
    for row in rows:
        try:
            shown = _in_copy(way, row, top)
        except WaysError as error:
            yield row.source, str(error)
            continue
        was_checked |= shown.get("prechecked", False)
        yield row.source, _judged(row, shown)
    if way.scripts.precheck and not was_checked:
        fix = f"add a line with a `command` or a `file` to {way.path.stem}.golden.jsonl"
        yield f"{places.pretty(way.path)}:1", f"no case ran its precheck; {fix}"


def _judged(row: LabelledPrompt, shown: dict[str, Any]) -> str:
    if "error" in shown:  # whether a way fires is judged elsewhere, as if its `when` held
        return shown["error"] if any(wanted for _, wanted in row.expects) else ""
    if shown["failures"]:
        return "; ".join(shown["failures"])
    for key, wanted in row.expects:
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
        asked |= {"session": "", "prompt": row.prompt}
        stdin = json.dumps(asked | {"looks": bool(call.read or call.output)})
        shown: dict[str, Any] = json.loads(
            _must_run("ways", preparing.entering(__name__), folder, env, stdin)
        )
        return shown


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
    try:
        print(json.dumps(query("render", **json.load(sys.stdin))))
    except WaysError as error:
        print(json.dumps({"error": str(error)}))
