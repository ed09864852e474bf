"""Each macro with the state that says whether it can be called, and why not."""

from typing import Any, NamedTuple

from ways.base.errors import WaysError
from ways.steps import builtin, check
from ways.steps.allowed import Allowed
from ways.steps.library import Entry, Library


class Row(NamedTuple):
    name: str
    state: str
    reason: str = ""
    entry: Entry | None = None  # None for a name that is listed but not installed
    active: bool = False  # it is the one that its name means

    def summary(self) -> dict[str, Any]:
        macro = self.entry.macro if self.entry else None
        return {
            "name": self.name,
            "version": macro.version if macro else "",
            "description": macro.description if macro else "",
            "tags": macro.tags if macro else [],
            "parameters": [each.name for each in macro.parameters] if macro else [],
            "source": self.entry.source if self.entry else None,
            "source_path": str(macro.path) if macro else None,
            "isolated": macro.isolated if macro else None,
            "state": self.state,
            "reason": self.reason,
            "active": self.active,
        }

    def cells(self) -> list[str]:
        if not self.entry:
            return [self.name, "-", "-", self.state, self.reason]
        macro, source = self.entry
        hidden = " (shadowed)" * (not self.active and self.state != "untrusted")
        isolation = "isolated" if macro.isolated else "live"
        return [self.name, source + hidden, isolation, self.state, self.reason or macro.description]


def rows(library: Library, allowed: Allowed) -> list[Row]:
    entries = sorted(library.entries(), key=lambda entry: (entry.macro.name, library.is_ignored(entry)))
    winners = {entry.macro.name: entry for entry in reversed(entries)}
    found = [row(library, allowed, entry, winners[entry.macro.name] is entry) for entry in entries]
    absent = (name for name in dict.fromkeys(allowed.names or ()) if name not in winners)
    return found + [Row(name, "missing", f"listed in {allowed.origin}, but not installed") for name in absent]


def row(library: Library, allowed: Allowed, entry: Entry, wins: bool = True) -> Row:
    name = entry.macro.name
    if reason := library.refusal(entry):
        return Row(name, "untrusted", reason, entry)
    try:
        check.program(library, entry)
    except WaysError as error:
        return Row(name, "invalid", str(error), entry, wins)
    if reason := allowed.why_not(name):
        return Row(name, "disabled (runtime)" if allowed.level == "global" else "locked", reason, entry, wins)
    if name in builtin.NAMES:
        return Row(name, "shadowed (built-in)", f"call it as `.macro {name}`", entry, wins)
    return Row(name, "enabled", "", entry, wins)
