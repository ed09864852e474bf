"""The variables that we work out for a script."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ways.base import places
from ways.base.scope import Scope
from ways.hosts.event import Event
from ways.scripts.call_data import ANY_VARIABLE, UNKNOWN
from ways.scripts.environment import COMPUTED, CONTEXT, UNSURE, VARIABLE_PREFIX
from ways.session.gauge import Gauge
from ways.trust import gate


@dataclass(frozen=True)
class Occasion:
    """Whom a script runs for, and on what event."""

    event: Event
    scope: Scope
    gauge: Gauge
    under: str = ""  # the nested folder that the script belongs to

    @property
    def project_dir(self) -> Path:
        return self.event.project.root / self.under


def always(occasion: Occasion) -> dict[str, str]:
    event = occasion.event
    values = {
        "CLAUDE_SESSION_ID": event.agent.session,
        "CLAUDE_PROJECT_DIR": str(occasion.project_dir),
        "WAYS_SESSIONS_ROOT": str(places.sessions_root()),
        "WAYS_SCOPE": occasion.scope,
    }
    if event.agent.id and not event.prompt:  # an agent that is being given its task has no id yet
        values["CLAUDE_AGENT_ID"] = event.agent.id
    if event.host.sandbox_writes_ways:
        values[gate.SANDBOX_WRITES] = os.path.realpath(event.project.root)
    if not event.host.has_own_environment:
        values[UNSURE] = "1"
    return values


def computed(named: Collection[str], occasion: Occasion, trigger: dict[str, str]) -> dict[str, str]:
    """Those that the script names and that have a value. `trigger` comes from call_data."""
    values = {}
    if not occasion.event.host.has_own_environment:
        trigger = {**trigger, ANY_VARIABLE: UNKNOWN}
    for name in named:
        if name.startswith(VARIABLE_PREFIX):
            value = trigger.get(name, trigger.get(ANY_VARIABLE))  # empty if the call unsets it
        elif name in COMPUTED:
            value = trigger.get(name) or _value(name, occasion) or None
        else:
            continue
        if value is not None:
            values[name] = value.encode(errors="replace").decode().replace("\0", "")
    return values


def _value(name: str, occasion: Occasion) -> str | None:
    project, gauge = occasion.project_dir, occasion.gauge
    if name == "WAYS_CONTEXT_USED" and gauge.usage:
        return str(gauge.used)
    if name in CONTEXT and gauge.usage and (percent := gauge.percent_used()) is not None:
        return str(gauge.remaining() if name == "WAYS_CONTEXT_REMAINING" else 100 - percent)
    if name == "WAYS_ENABLED_PLUGINS":
        return "\n".join(occasion.event.host.launch.enabled_plugins(occasion.event.project))
    if tool := {"WAYS_ADR_TOOL": "adr", "WAYS_DOC_TOOL": "doc"}.get(name):
        paths = (f"{folder}/{tool}" for folder in ("docs/scripts", "scripts", "tools"))
        return next(
            (p for p in paths if os.path.isfile(project / p) and os.access(project / p, os.X_OK)), None
        )
    return None
