"""Checking which ways labelled prompts and calls bring, each as if it began a fresh session."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ways.authoring import script_cases
from ways.authoring.labels import NONE, LabelledPrompt, read_golden
from ways.authoring.lint import targets
from ways.authoring.lint.triggers import line
from ways.base import places
from ways.base.errors import WaysError
from ways.base.project import Project, project_around
from ways.base.scope import Scope
from ways.catalog import discovery, layers
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID, Check, Way
from ways.engine import planning
from ways.engine.plan import Inputs, Plan
from ways.hosts import registry
from ways.hosts.event import Agent, Event, Task
from ways.matching import gates, triggers
from ways.matching.match import Match
from ways.matching.meaning import words
from ways.session.record import Record
from ways.trust import gate

_NEAR_COPY = 0.55  # the share of their terms that two prompts have in common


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
        report.outcomes.append(_route(row, catalog, "agent", report.notes))
    return report


def run_own(project: Project, bundled: bool, scripts: bool) -> RoutingReport:
    """Each way of a repository on its own examples, not_examples and golden lines."""
    report = RoutingReport()
    for catalog in _catalogs(project):
        under = catalog.project.under(catalog.project.nearest)
        for way in catalog.live.values():
            if way.layer.under != under or way.id == CORE_ID or isinstance(way, Check):
                continue
            # A team's CI should not fail because its own ways outrank ours, or because it has no model.
            if way.layer.name == "bundled" and not bundled:
                continue
            golden = read_golden(way)
            routed = [row for row in golden if not script_cases.is_only_for_scripts(row, way)]
            _try(way, [*_examples(way), *routed], catalog, report)
            if way.layer.pack or way.layer.trusted_by_default:  # it is not written here
                continue
            if scripts:
                report.script_cases += script_cases.run(way, golden, project.root)
            elif routed != golden or any(row.expects for row in golden):
                report.notes.append("`finding`, `macro` and postchecks are checked only with --scripts")
        report.notes += map(str, catalog.problems)
    return report


def _catalogs(project: Project) -> list[Catalog]:
    """The root's, with the ways that it publishes as a pack, and then each nested folder's."""
    root = layers.load(replace(project, nested=()))
    if published := targets.published(project.root):
        root = layers.merge(root.project, root.config, (discovery.scan(published), *root.scans))
    nested = gate.covered_by(project.root)[1:] if (project.root / ".git").exists() else []
    folders = dict.fromkeys([*nested, *project.nested])
    return [root, *(layers.load(project_around(folder)) for folder in folders)]


def _examples(way: Way) -> list[LabelledPrompt]:
    def source(key: str) -> str:
        return f"{places.pretty(way.path)}:{line(way, key)}"

    rows = [LabelledPrompt(prompt, way.id, source=source("examples")) for prompt in way.triggers.examples]
    for prompt in way.triggers.not_examples:
        rows.append(LabelledPrompt(prompt, refused=way.id, source=source("not_examples")))
    return rows


def _try(way: Way, rows: list[LabelledPrompt], catalog: Catalog, report: RoutingReport) -> None:
    """In the figures, no prompt helps to score itself."""
    if not rows:
        return
    if failed := gates.failed_condition(way, catalog.project, []):
        report.notes.append(f"{way.id} is tested as if its `when` held; here {failed}")
    if way.gates.when:
        way = replace(way, gates=replace(way.gates, when=None))
    whole = _with(way, catalog)
    scopes = way.gates.scope or catalog.config.default_scope
    scope: Scope = "agent" if "agent" in scopes else scopes[0]
    for row in rows:
        outcome = _route(row, _with(_without(way, row.prompt), whole), scope, report.notes)
        if outcome.missed and not row.call:
            outcome = replace(outcome, is_taught=not _route(row, whole, scope, report.notes).failed)
        report.outcomes.append(outcome)


def _with(way: Way, catalog: Catalog) -> Catalog:
    return catalog if catalog.live[way.id] is way else replace(catalog, live=catalog.live | {way.id: way})


def _without(way: Way, prompt: str) -> Way:
    old = way.triggers
    examples = tuple(text for text in old.examples if not _is_near_copy(text, prompt))
    not_examples = tuple(text for text in old.not_examples if not _is_near_copy(text, prompt))
    new = replace(old, examples=examples, not_examples=not_examples)
    if old.examples and not examples:  # it must still be matched by its description
        new = replace(new, vocabulary=old.vocabulary or old.description)
    return way if new == old else replace(way, triggers=new)


def _is_near_copy(text: str, prompt: str) -> bool:
    ours, theirs = set(words.terms(text)), set(words.terms(prompt))
    return text == prompt or 2 * len(ours & theirs) > _NEAR_COPY * (len(ours) + len(theirs))


def _route(row: LabelledPrompt, catalog: Catalog, scope: Scope, notes: list[str]) -> RoutedPrompt:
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
