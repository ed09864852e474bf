"""Each `requires:` entry against Claude Code's permission rules."""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Literal, TypeAlias

from ways.authoring import advice
from ways.base import places
from ways.hosts import permissions, registry
from ways.hosts.permissions import Effect, SettingsRule
from ways.transport.asking import query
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
class Asker:
    """A way, as far as it matters here."""

    id: str
    layer: str
    path: str
    requires: list[str]
    idle: str  # why it cannot fire here, if it cannot


@dataclass(frozen=True)
class Need:
    way: Asker
    requires: str
    verdict: Verdict

    @property
    def is_gap(self) -> bool:
        """A bundled way's entries only declare what its scripts call, and those run with no grant."""
        return self.verdict.status != "granted" and not self.way.idle and self.way.layer != "bundled"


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
        entry = {need.verdict.to_paste for need in self.gaps if self.trusted or need.way.layer != "project"}
        return [rule for rule in self.to_allow if rule not in entry]


def audit(project: Path) -> Audit:
    found = query("requirements", project=str(project))
    rules = registry.DEFAULT.rules.in_force(project)
    verdict_on = cache(partial(_verdict, rules=rules, project=project))
    needs = []
    for fields in found["ways"]:
        way = Asker(**fields)
        needs += [Need(way, text, verdict_on(text)) for text in way.requires]
    faults = registry.DEFAULT.rules.faults(project)
    problems = [f"{places.pretty(path)}: {fault}" for path, fault in faults.items()]
    return Audit(needs, problems + found["problems"], gate.is_trusted(project))


def _verdict(text: str, rules: list[SettingsRule], project: Path) -> Verdict:
    needed = permissions.parse(text)
    if not needed or "*" in needed.tool.partition("__")[0]:
        return Verdict("missing", is_rule=False)
    entry = permissions.deciding(needed, rules, project)
    if entry and entry.effect != "allow":
        return Verdict(_STATUS[entry.effect], entry)
    exceptions = tuple(permissions.exceptions(needed, rules, project))
    if entry:
        return Verdict("granted", entry, exceptions)
    if objection := advice.objection(needed):
        return Verdict("missing", exceptions=exceptions, objection=objection)
    return Verdict("missing", exceptions=exceptions, to_paste=permissions.as_heeded(needed).text)
