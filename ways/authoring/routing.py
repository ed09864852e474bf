"""Checking which ways labelled prompts and calls bring, each as if it began a fresh session."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ways.authoring.labels import NONE, LabelledPrompt
from ways.base.errors import WaysError
from ways.base.scope import Scope
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.engine import planning
from ways.engine.plan import Inputs, Plan
from ways.hosts import registry
from ways.hosts.event import Agent, Event, Task
from ways.matching import triggers
from ways.matching.match import Match
from ways.session.record import Record


@dataclass(frozen=True)
class RoutedPrompt:
    row: LabelledPrompt
    fired: tuple[str, ...]
    reason: str = ""  # why the expected way did not fire, if it did not
    causes: dict[str, str] = field(default_factory=dict)  # the trigger of each way that fired
    is_taught: bool = False  # it misses when it is left out of the way's examples, and only then

    @property
    def missed(self) -> bool:
        return self.row.expected != NONE and self.row.expected not in self.fired

    @property
    def strays(self) -> list[str]:
        if self.row.refused:  # a not_example speaks only for its own way
            return [way_id for way_id in self.fired if way_id == self.row.refused]
        return [way_id for way_id in self.fired if not self.row.allows(way_id)]

    @property
    def failed(self) -> bool:
        if self.is_taught:
            return False
        if self.row.call and self.row.expected == NONE:
            return bool(self.strays)
        return self.missed or self.row.refused in self.fired


@dataclass(frozen=True)
class Figures:
    """Each is None when no prompt bears on it."""

    recall: float | None  # the share of labelled prompts that bring their way
    strays: float | None  # unwanted ways for each prompt
    noisy: float | None  # the share of `none` prompts that bring a stray


@dataclass
class RoutingReport:
    outcomes: list[RoutedPrompt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    script_cases: list[tuple[str, str]] = field(default_factory=list)  # where each is, and what went wrong


def figures(outcomes: Sequence[RoutedPrompt]) -> Figures:
    def mean(values: list[int]) -> float | None:
        return sum(values) / len(values) if values else None

    outcomes = [found for found in outcomes if not found.row.call]
    return Figures(
        mean([not found.missed for found in outcomes if found.row.expected != NONE]),
        mean([len(found.strays) for found in outcomes]),
        mean([bool(found.strays) for found in outcomes if found.row.expected == NONE]),
    )


def run_table(rows: Iterable[LabelledPrompt], catalog: Catalog) -> RoutingReport:
    report = RoutingReport()
    for row in rows:
        if row.refused and row.refused not in catalog.winners:  # or a mistyped id would always pass
            raise WaysError(f'{row.source}: there is no way "{row.refused}"; `ways list` shows them all')
        report.outcomes.append(route(row, catalog, "agent", report.notes))
    return report


def route(row: LabelledPrompt, catalog: Catalog, scope: Scope, notes: list[str]) -> RoutedPrompt:
    causes: dict[str, str] = {}
    reason = "none of its triggers matches" if row.call else "not among the nearest ways"
    if row.expected not in catalog.live:
        reason = "no enabled way has this id"
    for plan in _plans(row, catalog, scope):
        notes += plan.notices
        causes |= {match.way.way_id: f"{match.trigger}: {match.rule}" for match in _fired(plan)}
        for miss in plan.left_out():
            if miss.way.id == row.expected:
                score = "" if miss.score is None else f" at {miss.score:.2f}"
                reason = f"{miss.reason}{score}: {miss.detail}"
    return RoutedPrompt(row, tuple(causes), reason, causes)


def _plans(row: LabelledPrompt, catalog: Catalog, scope: Scope) -> Iterator[Plan]:
    """For an agent that has been shown nothing. Another agent's prompt is the task that it is given."""
    host, project = registry.DEFAULT, catalog.project
    if row.call:
        agent = "" if scope == "agent" else scope
        cwd = project.nearest if row.call.command else project.root
        for event in row.call.events(Event("pre", host, project, cwd, Agent(id=agent))):
            yield planning.make(Inputs(event, catalog, Record(scope=agent)))
        return
    event = Event("prompt", host, project, project.root, prompt=row.prompt)
    triggers.wait_for_embeddings(event, catalog)
    inputs = Inputs(replace(event, prompt=host.wire.typed_part(row.prompt)), catalog, Record())
    if scope != "agent":
        yield planning.for_task(inputs, Task(row.prompt, scope))
    elif inputs.event.prompt:
        yield planning.make(inputs)


def _fired(plan: Plan) -> list[Match]:
    """Without the ways that the session's state brings, whatever is said or done."""
    event = plan.inputs.event
    if event.kind == "stop":
        return [claim.match for claim in plan.claims]
    if not event.call.tool:
        return [match for match in (*plan.matches, *plan.deferred) if match.trigger.is_of_prompt]
    matches = (*plan.matches, *plan.deferred, *plan.over_budget)
    return [match for match in matches if match.trigger == Trigger.FOLDER or not match.trigger.is_of_state]
