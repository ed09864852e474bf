"""Each `requires:` entry against Claude Code's permission rules."""

from dataclasses import dataclass
from pathlib import Path

from ways import places
from ways.catalog import layers
from ways.catalog.way import CHECK_SUFFIX, Way
from ways.host import permissions, settings
from ways.host.permissions import Entry
from ways.macros import trust

_STATUS = {"ask": "ask", "deny": "denied"}


@dataclass(frozen=True)
class Verdict:
    status: str  # granted, ask, denied or missing
    decided_by: Entry | None = None
    exceptions: tuple[Entry, ...] = ()  # narrower deny and ask rules
    is_rule: bool = True


@dataclass(frozen=True)
class Need:
    way: Way
    requires: str
    verdict: Verdict
    idle: str  # why the way cannot fire here, if it cannot

    @property
    def is_gap(self) -> bool:
        return self.verdict.status != "granted" and not self.idle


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
        """The rules that would close a gap. An allow rule cannot undo a deny or ask rule."""
        missing = (need for need in self.gaps if need.verdict.status == "missing" and need.verdict.is_rule)
        return sorted({need.requires for need in missing})

    @property
    def from_strangers(self) -> list[str]:
        """Those of them that only an untrusted project asks for."""
        vouched = {need.requires for need in self.gaps if self.trusted or need.way.layer != "project"}
        return [rule for rule in self.to_allow if rule not in vouched]


def audit(project: Path) -> Audit:
    catalog = layers.load(project)
    every_file = settings.read_all(project)
    rules = permissions.entries(every_file)
    ways = [
        way for key, winner in catalog.winners.items() for way in (winner, *catalog.shadowed.get(key, ()))
    ]
    verdicts = {text: _verdict(text, rules, project) for text in {t for way in ways for t in way.requires}}
    needs = [Need(way, text, verdicts[text], _idle(way, catalog)) for way in ways for text in way.requires]
    problems = [
        f"{places.pretty(file.path)}: {fault}" for file in every_file if (fault := permissions.fault(file))
    ]
    problems += [str(problem) for problem in catalog.problems if problem.message.startswith("requires:")]
    problems += [str(way.problems[0]) for way in catalog.winners.values() if way.problems and not way.digest]
    return Audit(needs, problems, trust.is_listed(project))


def _verdict(text: str, rules: list[Entry], project: Path) -> Verdict:
    needed = permissions.parse(text)
    if not needed or "*" in needed.tool.partition("__")[0]:
        return Verdict("missing", is_rule=False)
    entry = permissions.deciding(needed, rules, project)
    if entry and entry.effect != "allow":
        return Verdict(_STATUS[entry.effect], entry)
    return Verdict(
        "granted" if entry else "missing", entry, (*permissions.exceptions(needed, rules, project),)
    )


def _idle(way: Way, catalog: layers.Catalog) -> str:
    if catalog.winners[way.id] is not way:
        return "shadowed"
    return "disabled" if catalog.config.why_off(way.id.removesuffix(CHECK_SUFFIX)) else ""
