"""Each `requires:` entry against Claude Code's permission rules."""

from dataclasses import dataclass
from pathlib import Path

from ways import places
from ways.conversation import query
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
        return self.verdict.status != "granted" and not self.way.idle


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
    found = query("requirements", project=str(project))
    ways = [Asker(**way) for way in found["ways"]]
    every_file = settings.read_all(project)
    rules = permissions.entries(every_file)
    verdicts = {text: _verdict(text, rules, project) for text in {t for way in ways for t in way.requires}}
    needs = [Need(way, text, verdicts[text]) for way in ways for text in way.requires]
    problems = [
        f"{places.pretty(file.path)}: {fault}" for file in every_file if (fault := permissions.fault(file))
    ]
    return Audit(needs, problems + found["problems"], trust.is_listed(project))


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
