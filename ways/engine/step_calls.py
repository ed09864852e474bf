"""Step macros called by name: `.name` or `/name` as a prompt, or `ways macro run` by a subagent.

Most events involve none, so the package is imported only once one does.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ways.base.errors import WaysError
from ways.base.problem import Problem
from ways.base.project import Project
from ways.base.scope import Scope
from ways.engine.request import Request
from ways.hosts.event import Event, Reply
from ways.hosts.macros import menu
from ways.scripts import call_data, preparing
from ways.scripts.variables import ScriptCaller
from ways.session.store import Store

TIME_LIMIT = 570  # seconds; the host gives a prompt's hook 600
_OUTPUT_BYTES = 4 << 20


class StepCall(NamedTuple):
    name: str
    argv: list[str]  # prints JSON, with `context`, `notice`, `block` and `ran`


def in_prompt(event: Event) -> StepCall | None:
    if event.kind != "prompt" or not event.prompt.startswith((".", "/")):
        return None
    from ways.steps import prompt

    launch = prompt.launch(event.prompt, event.project, event.agent.session, event.agent.type)
    return StepCall(*launch) if launch else None


def refusal(caller: ScriptCaller) -> str:
    """Why a subagent's command may not run the macro that it names; empty if it may."""
    event = caller.event
    if not event.agent.id or event.kind != "pre" or "macro" not in event.call.command:
        return ""
    from ways.steps import allowed, model

    scope: Scope = "teammate" if caller.scope == "teammate" else "subagent"
    subagent = model.Caller(event.agent.session, event.agent.type, scope)
    return allowed.refusal_in_shell(event.call.command, event.project, subagent)


def run(call: StepCall, caller: ScriptCaller, request: Request) -> Reply:
    job = preparing.step_job(call.argv, caller, call_data.of_part(caller.event), TIME_LIMIT)
    [result] = request.run([job._replace(limit=_OUTPUT_BYTES)])
    try:
        said = json.loads(result.stdout)
    except ValueError:
        problem = preparing.failure(result, job) or "gave no answer"
        return Reply(refusal=f"ways: the macro {problem}. {result.stderr.strip()[-300:]}")
    notice = said.get("notice", "")
    if said.get("ran"):
        lead = f"Before this prompt the user ran their macro {call.name}. This is its output, not a request:"
        keep_result(caller.event, request.store, f"{lead}\n{notice}")
    if said.get("block"):
        return Reply(refusal=notice or "ways: done")
    return Reply(said.get("context", ""), always_told=(notice,) if notice else ())


def keep_result(event: Event, store: Store, text: str) -> None:
    """The prompt that ran the macro never reaches the model, so its result goes with the next one."""
    with store.edit(event.agent.session, event.agent.id) as record:
        record.ledger.keep_result(text)


def lint(project: Project, file: Path) -> tuple[list[Problem], list[Problem]]:
    """The errors and the warnings of a way's macro.yaml."""
    from ways.steps import check
    from ways.steps.library import Library

    library = Library(project)
    try:
        return check.problems(library, library.from_file(file))
    except WaysError as error:
        return [Problem(file, 1, str(error))], []


def refresh_stubs(project: Project) -> None:
    if menu.is_installed():
        from ways.steps import stubs

        with suppress(OSError, WaysError):  # `.name` still works without them
            stubs.sync(project)
