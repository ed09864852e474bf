"""The variables that we work out for a script."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ways.base import places
from ways.base.scope import Scope
from ways.hosts.event import Event
from ways.scripts.call_data import ANY_VARIABLE, UNKNOWN
from ways.scripts.environment import COMPUTED, CONTEXT, UNSURE, VARIABLE_PREFIX
from ways.session.window import Window
from ways.trust import gate


@dataclass(frozen=True)
class ScriptCaller:
    """Whom a script runs for, and on what event."""

    event: Event
    scope: Scope
    window: Window
    under: str = ""  # the nested folder that the script belongs to

    @property
    def project_dir(self) -> Path:
        return self.event.project.root / self.under

    @property
    def cwd(self) -> str:
        return str(self.event.project.checked_out(self.under))


def given(named: Collection[str], caller: ScriptCaller, trigger: dict[str, str]) -> dict[str, str]:
    """Those that every script gets, and those that this one names. `trigger` comes from call_data."""
    event, sessions = caller.event, places.sessions_root()
    with suppress(OSError):
        (sessions / event.agent.session).mkdir(mode=0o700, parents=True, exist_ok=True)
    values = {
        "CLAUDE_SESSION_ID": event.agent.session,
        "CLAUDE_PROJECT_DIR": str(caller.project_dir),
        "WAYS_SESSIONS_ROOT": str(sessions),
        "WAYS_SCOPE": caller.scope,
    }
    if event.agent.id and not event.prompt:  # an agent that is being given its task has no id yet
        values["CLAUDE_AGENT_ID"] = event.agent.id
    if event.host.sandbox_writes_ways:
        values[places.SANDBOX_WRITES] = os.path.realpath(event.project.root)
    if not event.host.has_own_environment:
        values[UNSURE] = "1"
        trigger = {**trigger, ANY_VARIABLE: UNKNOWN}
    for name in named:
        if (value := _value(name, caller, trigger)) is not None:
            values[name] = value.encode(errors="replace").decode().replace("\0", "")
    return values | gate.variables(caller.project_dir)


def _value(name: str, caller: ScriptCaller, trigger: dict[str, str]) -> str | None:
    if name.startswith(VARIABLE_PREFIX):
        return trigger.get(name, trigger.get(ANY_VARIABLE))  # empty if the call unsets it
    if name not in COMPUTED:
        return None
    project, window = caller.project_dir, caller.window
    if name == "WAYS_CONTEXT_USED" and window.usage:
        return str(window.used)
    if name in CONTEXT and window.usage and (percent := window.percent_used()) is not None:
        return str(window.remaining() if name == "WAYS_CONTEXT_REMAINING" else 100 - percent)
    if name == "WAYS_ENABLED_PLUGINS":
        return "\n".join(caller.event.host.launch.enabled_plugins(caller.event.project)) or None
    if tool := {"WAYS_ADR_TOOL": "adr", "WAYS_DOC_TOOL": "doc"}.get(name):
        for path in (f"docs/scripts/{tool}", f"scripts/{tool}", f"tools/{tool}"):
            if os.path.isfile(project / path) and os.access(project / path, os.X_OK):
                return path
    return trigger.get(name)
