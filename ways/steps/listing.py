"""Each macro with the state that says whether it can be called, and why not."""

from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from ways.base.errors import WaysError
from ways.hosts import registry
from ways.steps import check
from ways.steps.allowed import Allowed
from ways.steps.library import Definition, Library
from ways.steps.model import Macro, Step

State: TypeAlias = Literal[
    "enabled", "disabled (runtime)", "locked", "shadowed (built-in)", "invalid", "untrusted", "missing"
]


class ListedMacro(NamedTuple):
    name: str
    state: State
    reason: str = ""
    entry: Definition | None = None  # None for a name that is listed but not installed
    active: bool = False  # it is the one that its name means

    def summary(self) -> dict[str, Any]:
        macro = self.entry.macro if self.entry else Macro(self.name, Path())
        summary = {
            "name": self.name,
            "version": macro.version,
            "description": macro.description,
            "tags": list(macro.tags),
            "parameters": [each.name for each in macro.parameters],
            "source": None,
            "source_path": None,
            "isolated": None,
            "state": self.state,
            "reason": self.reason,
            "active": self.active,
        }
        if self.entry:
            summary.update(source=self.entry.source, source_path=str(macro.path), isolated=macro.isolated)
        return summary

    def cells(self) -> list[str]:
        if not self.entry:
            return [self.name, "-", "-", self.state, self.reason]
        macro = self.entry.macro
        source: str = self.entry.source
        if not self.active and self.state != "untrusted":
            source += " (shadowed)"
        isolation = "isolated" if macro.isolated else "live"
        return [self.name, source, isolation, self.state, self.reason or macro.description]


def details(macro: Macro) -> dict[str, Any]:
    """A macro's definition as plain data."""
    return {
        "parameters": {each.name: each._asdict() for each in macro.parameters},
        "preconditions": [{each.target: each.args["of"]} for each in macro.preconditions],
        "steps": list(map(_step, macro.steps)),
        "postconditions": [{each.target: each.args["of"]} for each in macro.postconditions],
        "outputs": [{"name": name, "value": value} for name, value in macro.outputs],
        "agent_hints": macro.hints or {},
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


def rows(library: Library, allowed: Allowed) -> list[ListedMacro]:
    entries = sorted(library.entries(), key=lambda entry: (entry.macro.name, entry.is_ignored))
    winners = {entry.macro.name: entry for entry in reversed(entries)}
    found = [row(library, allowed, entry, winners[entry.macro.name] is entry) for entry in entries]
    for name in dict.fromkeys(allowed.names or ()):
        if name not in winners:
            found.append(ListedMacro(name, "missing", f"listed in {allowed.origin}, but not installed"))
    return found


def row(library: Library, allowed: Allowed, entry: Definition, wins: bool = True) -> ListedMacro:
    name = entry.macro.name
    if reason := library.refusal(entry):
        return ListedMacro(name, "untrusted", reason, entry)
    try:
        check.program(library, entry)
    except WaysError as error:
        return ListedMacro(name, "invalid", str(error), entry, wins)
    if reason := allowed.why_not(name):
        state: State = "disabled (runtime)" if allowed.level == "global" else "locked"
        return ListedMacro(name, state, reason, entry, wins)
    if name in registry.DEFAULT.menu.BUILT_IN:
        return ListedMacro(name, "shadowed (built-in)", f"call it as `.macro {name}`", entry, wins)
    return ListedMacro(name, "enabled", "", entry, wins)
