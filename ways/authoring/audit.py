"""Each `requires:` entry against Claude Code's permission rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from ways.authoring import advice
from ways.catalog.layers import Catalog
from ways.catalog.way import Way
from ways.hosts import permissions, rules
from ways.hosts.permissions import PermissionRule, SettingsRule

_STATUS = {"allow": "granted", "ask": "ask", "deny": "denied"}


@dataclass(frozen=True)
class Need:
    way: Way
    idle: str  # why the way cannot fire here, if it cannot
    requires: str
    rule: PermissionRule | None  # None if the entry is no rule
    decided_by: SettingsRule | None
    exceptions: list[SettingsRule]  # narrower deny and ask rules

    @property
    def status(self) -> str:
        return _STATUS[self.decided_by.effect] if self.decided_by else "missing"

    @property
    def is_gap(self) -> bool:
        """A bundled way's entries only declare what its scripts call, and those run with no grant."""
        return self.status != "granted" and not self.idle and self.way.layer.name != "bundled"


def needs(catalog: Catalog, project: Path) -> Iterator[Need]:
    judged = cache(partial(_judged, in_force=rules.in_force(project), project=project))
    for way in catalog.winners.values():
        idle = "disabled" if catalog.config.why_off(way.way_id) else ""
        yield from (Need(way, idle, text, *judged(text)) for text in way.scripts.requires)
        for lower in catalog.shadowed.get(way.id, ()):
            yield from (Need(lower, "shadowed", text, *judged(text)) for text in lower.scripts.requires)


def _judged(
    text: str, in_force: list[SettingsRule], project: Path
) -> tuple[PermissionRule | None, SettingsRule | None, list[SettingsRule]]:
    rule = permissions.parse(text)
    if not rule or "*" in rule.tool.partition("__")[0]:
        return None, None, []
    entry = permissions.deciding(rule, in_force, project)
    is_barred = entry and entry.effect != "allow"
    return rule, entry, [] if is_barred else permissions.exceptions(rule, in_force, project)


def problems(catalog: Catalog, project: Path) -> list[str]:
    """The settings and ways that could not be read, so that the result may be wrong."""
    dropped = [problem for problem in catalog.problems if problem.key == "requires"]
    unread = [way.problems[0] for way in catalog.winners.values() if way.problems and not way.digest]
    return [*rules.faults(project), *map(str, dropped + unread)]


def advise(gaps: list[Need]) -> tuple[list[str], dict[str, str]]:
    """The safe rules that would close a gap, and each other missing rule with our reason against it."""
    to_allow, not_advised = set(), {}
    for need in gaps:
        if not need.rule or need.decided_by:  # an allow rule cannot undo a deny or ask rule
            continue
        if objection := advice.objection(need.rule):
            not_advised[need.requires] = objection
        else:
            to_allow.add(permissions.as_heeded(need.rule).text)
    return sorted(to_allow), not_advised
