"""Step macros called by name: `.name` or `/name` as a prompt, or `ways macro run` by a subagent."""

import json
from contextlib import suppress
from pathlib import Path

from ways.base.errors import WaysError
from ways.engine.request import Request
from ways.hosts.event import Reply
from ways.scripts import preparing, variables
from ways.scripts.variables import Occasion

TIME_LIMIT = 570  # seconds; the host gives a prompt's hook 600


def reply(request: Request, occasion: Occasion) -> Reply | None:
    """The reply to a prompt that calls a macro, or to a subagent that may not; else None."""
    event = occasion.event
    if event.agent and event.kind == "pre" and "macro" in event.command:
        return _refused_to_agent(occasion)
    if not event.prompt.startswith((".", "/")):
        return None
    from ways.steps import hook

    if not (launch := hook.for_prompt(event.prompt, event.project, event.session, event.agent_type)):
        return None
    trigger = variables.of_trigger(event)
    job = preparing.job(
        launch.argv, launch.source, preparing.WHOLE_ENVIRONMENT, occasion, trigger, TIME_LIMIT
    )
    [result] = request.run([job._replace(limit=4 << 20)])
    try:
        said = json.loads(result.stdout)
    except ValueError:
        problem = preparing.failure(result, job) or "gave no answer"
        return Reply(refusal=f"ways: the macro {problem}. {result.stderr.strip()[-300:]}")
    context, notice = said.get("context", ""), said.get("notice", "")
    if said.get("block"):
        return Reply(refusal=notice or "ways: done")
    return Reply(context, always_told=(notice,) if notice else ())


def _refused_to_agent(occasion: Occasion) -> Reply | None:
    from ways.steps import hook

    event, scope = occasion.event, "teammate" if occasion.scope == "teammate" else "subagent"
    reason = hook.refusal_in_shell(event.command, event.project, event.session, event.agent_type, scope)
    return Reply(refusal=reason) if reason else None


def refresh_stubs(project: Path) -> None:
    from ways.hosts.claude import plugin
    from ways.steps import hook

    if plugin.is_ours():
        with suppress(OSError, WaysError):  # `.name` still works without them
            hook.sync_stubs(project)
