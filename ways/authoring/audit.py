"""Each `requires:` entry against Claude Code's permission rules."""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Literal, TypeAlias

from ways.authoring import advice
from ways.base.project import project_around
from ways.catalog import layers
from ways.catalog.way import Way
from ways.hosts import permissions, rules
from ways.hosts.permissions import Effect, SettingsRule
from ways.trust import gate

GrantStatus: TypeAlias = Literal["granted", "ask", "denied", "missing"]
_STATUS: dict[Effect, GrantStatus] = {"ask": "ask", "deny": "denied"}


@dataclass(frozen=True)
class Verdict:
    status: GrantStatus
    decided_by: SettingsRule | None = None
    exceptions: tuple[SettingsRule, ...] = ()  # narrower deny and ask rules
    is_rule: bool = True
    to_paste: str | None = None  # the allow rule that would grant it, if that is safe to recommend
    objection: str | None = None  # or why it is not


@dataclass(frozen=True)
class Need:
    way: Way
    idle: str  # why the way cannot fire here, if it cannot
    requires: str
    verdict: Verdict

    @property
    def is_gap(self) -> bool:
        """A bundled way's entries only declare what its scripts call, and those run with no grant."""
        return self.verdict.status != "granted" and not self.idle and self.way.layer.name != "bundled"


@dataclass(frozen=True)
class Audit:
    needs: list[Need]
    problems: list[str]  # settings and ways that could not be read, so that the result may be wrong
    trusted: bool

    @property
    def gaps(self) -> list[Need]:
        return [need for need in self.needs if need.is_gap]

    @property
    def to_allow(self) -> list[str]:
        """The safe rules that would close a gap. An allow rule cannot undo a deny or ask rule."""
        return sorted({need.verdict.to_paste for need in self.gaps if need.verdict.to_paste})

    @property
    def not_advised(self) -> dict[str, str]:
        """Each missing rule that we do not recommend, with the reason."""
        return {need.requires: need.verdict.objection for need in self.gaps if need.verdict.objection}

    @property
    def from_strangers(self) -> list[str]:
        """The rules in `to_allow` that only an untrusted project asks for."""
        own = {need.verdict.to_paste for need in self.gaps if need.way.layer.name != "project"}
        return [] if self.trusted else [rule for rule in self.to_allow if rule not in own]


def audit(project: Path) -> Audit:
    catalog = layers.load(project_around(project, Path.cwd()))
    verdict_on = cache(partial(_verdict, in_force=rules.in_force(project), project=project))
    problems = rules.faults(project)
    problems += [str(problem) for problem in catalog.problems if problem.key == "requires"]
    needs = []
    for way in catalog.winners.values():
        idle = "disabled" if catalog.config.why_off(way.way_id) else ""
        needs += [Need(way, idle, text, verdict_on(text)) for text in way.scripts.requires]
        for lower in catalog.shadowed.get(way.id, ()):
            needs += [Need(lower, "shadowed", text, verdict_on(text)) for text in lower.scripts.requires]
        if way.problems and not way.digest:  # the file could not be read at all
            problems.append(str(way.problems[0]))
    return Audit(needs, problems, gate.is_trusted(project))


def _verdict(text: str, in_force: list[SettingsRule], project: Path) -> Verdict:
    needed = permissions.parse(text)
    if not needed or "*" in needed.tool.partition("__")[0]:
        return Verdict("missing", is_rule=False)
    entry = permissions.deciding(needed, in_force, project)
    if entry and entry.effect != "allow":
        return Verdict(_STATUS[entry.effect], entry)
    exceptions = tuple(permissions.exceptions(needed, in_force, project))
    if entry:
        return Verdict("granted", entry, exceptions)
    if objection := advice.objection(needed):
        return Verdict("missing", exceptions=exceptions, objection=objection)
    return Verdict("missing", exceptions=exceptions, to_paste=permissions.as_heeded(needed).text)
