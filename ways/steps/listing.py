"""Each macro with the state that says whether it can be called, and why not."""

from pathlib import Path
from typing import Any

from ways.base.errors import WaysError
from ways.hosts.macros import menu
from ways.steps import allowed, check
from ways.steps.library import Library
from ways.steps.model import Macro, Step


def rows(library: Library) -> list[dict[str, Any]]:
    enabled = allowed.deciding(library)
    macros = sorted(library.macros(), key=lambda macro: (macro.name, macro.is_ignored))
    winners = {macro.name: macro for macro in reversed(macros)}
    found = [_row(macro, *_state(library, enabled, macro), winners[macro.name] is macro) for macro in macros]
    for name in dict.fromkeys(enabled.names or ()):
        if name not in winners:
            reason = f"listed in {enabled.origin}, but not installed"
            missing = _row(Macro(name, Path()), "missing", reason, wins=False)
            found.append(missing | {"source": None, "source_path": None, "isolated": None})
    return found


def _state(library: Library, enabled: allowed.Allowed, macro: Macro) -> tuple[str, str]:
    """The state, and the reason for it."""
    if reason := library.refusal(macro):
        return "untrusted", reason
    try:
        check.program(library, macro)
    except WaysError as error:
        return "invalid", str(error)
    if reason := enabled.why_not(macro.name):
        return "disabled (runtime)" if enabled.level == "global" else "locked", reason
    if macro.name in menu.BUILT_IN:
        return "shadowed (built-in)", f"call it as `.macro {macro.name}`"
    return "enabled", ""


def _row(macro: Macro, state: str, reason: str, wins: bool) -> dict[str, Any]:
    return {
        "name": macro.name,
        "version": macro.version,
        "description": macro.description,
        "tags": list(macro.tags),
        "parameters": [each.name for each in macro.parameters],
        "source": macro.source,
        "source_path": str(macro.path),
        "isolated": macro.isolated,
        "state": state,
        "reason": reason,
        "active": wins and state != "untrusted",  # it is the one that its name means
    }


def cells(row: dict[str, Any]) -> list[str]:
    """A row for people."""
    source, isolation = row["source"], "isolated" if row["isolated"] else "live"
    if row["state"] == "missing":
        source = isolation = "-"
    elif not row["active"] and row["state"] != "untrusted":
        source += " (shadowed)"
    return [row["name"], source, isolation, row["state"], row["reason"] or row["description"]]


def details(library: Library, macro: Macro) -> dict[str, Any]:
    """A macro's row and its definition."""
    macro.require_readable()
    enabled = allowed.deciding(library) if macro.layer else allowed.Allowed()
    return _row(macro, *_state(library, enabled, macro), wins=True) | {
        "parameters": {each.name: each._asdict() for each in macro.parameters},
        "preconditions": [{each.target: each.args["of"]} for each in macro.preconditions],
        "steps": list(map(_step, macro.steps)),
        "postconditions": [{each.target: each.args["of"]} for each in macro.postconditions],
        "outputs": [{"name": name, "value": value} for name, value in macro.outputs.items()],
        "agent_hints": macro.hints,
    }


def _step(step: Step) -> dict[str, Any]:
    data: dict[str, Any] = {"id": step.id, "type": step.kind}
    backend, _, action = step.target.partition(".")
    if step.kind == "use":
        data["use"] = step.target
    elif action:
        data.update(backend=backend, action=action)
    data.update(params=step.args, timeout=step.timeout, retries=len(step.waits), on_failure=step.on_failure)
    for name, block in step.blocks.items():
        if block:
            data[name] = list(map(_step, block))
    return data
