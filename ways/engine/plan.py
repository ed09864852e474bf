"""What the hook would do with an event, and why. The hook carries a Plan out, and the commands print it."""

from dataclasses import dataclass, field
from functools import cached_property

from ways.base.file_use import FileUse
from ways.base.scope import Scope
from ways.catalog.layers import Catalog
from ways.catalog.way import Way
from ways.engine.including import Including
from ways.engine.step_calls import StepCall
from ways.hosts.event import Event
from ways.matching.match import Match, Miss
from ways.scripts.variables import ScriptCaller
from ways.session import claims
from ways.session.claims import Claim
from ways.session.evidence import ScriptRun
from ways.session.findings import Report
from ways.session.ledger import Ledger
from ways.session.questions import Question
from ways.session.record import Record
from ways.session.window import Window


@dataclass(frozen=True)
class Inputs:
    """All that a plan is made from."""

    event: Event
    catalog: Catalog
    record: Record  # of the agent that the event is for
    edits: tuple[FileUse, ...] = ()  # that the journal has just seen, and no call named

    @property
    def ledger(self) -> Ledger:
        return self.record.ledger

    @cached_property
    def scopes(self) -> tuple[Scope, ...]:
        """Which ways the event can bring. The first is what a macro sees as WAYS_SCOPE."""
        if self.record.scope == "teammate":
            return ("teammate",)
        if not self.event.agent.id:
            return ("agent",)
        if self.event.kind in ("start", "agent-start"):
            return ("subagent",)
        return ("agent", "subagent")

    @cached_property
    def window(self) -> Window:
        return Window(self.record, self.event.context.stated_window)

    @cached_property
    def including(self) -> Including:
        return Including(self.event, self.ledger)

    @property
    def caller(self) -> ScriptCaller:
        return ScriptCaller(self.event, self.scopes[0], self.window)

    def is_due(self, way: Way, ledger: Ledger) -> bool:
        return claims.is_due(way, ledger, self.catalog.config, self.window)


@dataclass(frozen=True)
class Plan:
    inputs: Inputs
    matches: list[Match] = field(default_factory=list)  # whether or not they are due
    misses: list[Miss] = field(default_factory=list)  # ways that a trigger reached and something turned away
    notices: list[str] = field(default_factory=list)  # for the person
    rewound: frozenset[str] = frozenset()  # matched ways that a rewind has just taken out of the context
    findings: list[Report] = field(default_factory=list)  # whether or not they are new
    times_held: int = 0  # in a row, if this call is a retry

    told: list[Report] = field(default_factory=list)  # the new findings; some hold the call
    question: Question | None = None  # for the person, once nothing else holds the call
    claims: list[Claim] = field(default_factory=list)  # to be shown, in this order; some hold the call
    waits_for: frozenset[str] = frozenset()  # holding ways that an earlier call of this response brought
    over_budget: list[Match] = field(default_factory=list)  # most relevant first
    deferred: list[Match] = field(default_factory=list)  # to the end of the turn
    excused: dict[str, bool | None] = field(default_factory=dict)  # such ways; see turn_rules.excused
    recalled: list[Match] = field(default_factory=list)  # such ways that are owed, and in the context already
    prechecks: list[Match] = field(default_factory=list)  # whose scripts may yet have a finding
    notes: list[str] = field(default_factory=list)  # for the model: what those scripts could not check
    postchecks: list[Way] = field(default_factory=list)  # whose scripts may yet ask for them
    runs: list[ScriptRun] = field(default_factory=list)  # how those scripts did
    outcomes: list[tuple[str, str]] = field(default_factory=list)  # each way, and what has come of it
    task: "Plan | None" = None  # for the agent that this call starts

    # In place of all the above:
    step_call: StepCall | None = None  # the prompt calls a step macro
    refusal: str = ""  # the command calls one that this agent may not

    @property
    def holding(self) -> list[str]:
        """The names of the findings and ways that hold the call."""
        if self.question and self.question.refuses:
            return self.question.names
        names = [finding.name for finding in self.told if finding.holds]
        return names + [claim.way.way_id for claim in self.claims if claim.holds]

    def left_out(self) -> list[Miss]:
        due = {claim.way.id for claim in self.claims}
        shown = [match.way for match in self.matches if match.way.id not in due]
        over = [
            Miss(match.way, "over budget", "others fit better, or it is used up")
            for match in self.over_budget
        ]
        return self.misses + over + [Miss(way, "already shown", "in this session") for way in shown]
