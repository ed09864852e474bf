"""Checking which ways labelled prompts and calls bring, each as if it began a fresh session."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from ways.authoring import calls, table
from ways.authoring.calls import Case
from ways.base import files, places
from ways.base.errors import WaysError
from ways.base.scope import Scope
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID, Check, Way
from ways.engine import planning
from ways.engine.plan import Inputs, Plan
from ways.hosts import registry
from ways.hosts.event import Agent, Event, Task
from ways.matching import gates, triggers
from ways.matching.meaning import words
from ways.session.record import Record

NONE = "none"
_NOT = "not "
_EXPECTED = ("finding", "macro")
_GOLDEN_KEYS = (*calls.KEYS, *_EXPECTED, "setup", "fires", "kind", "note")
_GOLDEN_FORM = (
    'write one object on each line, such as {"prompt": "..."} or {"command": "...", "fires": false}'
)
_NEAR_COPY = 0.55  # the share of their terms that two prompts have in common
_MAX_FILE = 20 << 20


@dataclass(frozen=True)
class LabelledPrompt:
    prompt: str
    expected: str = NONE
    also_fine: tuple[str, ...] = ()
    refused: str = ""  # a way that must not fire
    source: str = ""  # the file, with the line if known
    call: Case | None = None  # in place of a prompt
    setup: str = ""  # shell, run before the way's scripts
    expects: tuple[tuple[str, str | Literal[False]], ...] = ()  # of the finding and the macro's output

    @property
    def subject(self) -> str:
        return str(self.call) if self.call else f'"{self.prompt}"'

    @property
    def is_strict(self) -> bool:
        """Whether it must pass by itself. A table's other rows count only towards the figures."""
        return bool(self.call or self.refused)

    def allows(self, way_id: str) -> bool:
        """Whether a way is one of those named, or an ancestor of one."""
        return any(f"{named}/".startswith(f"{way_id}/") for named in (self.expected, *self.also_fine))


@dataclass(frozen=True)
class RoutedPrompt:
    row: LabelledPrompt
    fired: tuple[str, ...]
    reason: str = ""  # why the expected way did not fire
    causes: dict[str, str] = field(default_factory=dict)  # for a call: the trigger of each way that fired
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


@dataclass(frozen=True)
class RoutingReport:
    outcomes: list[RoutedPrompt]
    notes: list[str]


def figures(outcomes: Sequence[RoutedPrompt]) -> Figures:
    def mean(values: list[int]) -> float | None:
        return sum(values) / len(values) if values else None

    outcomes = [found for found in outcomes if not found.row.call]
    return Figures(
        mean([not found.missed for found in outcomes if found.row.expected != NONE]),
        mean([len(found.strays) for found in outcomes]),
        mean([bool(found.strays) for found in outcomes if found.row.expected == NONE]),
    )


def read_table(path: Path) -> list[LabelledPrompt]:
    """Rows of prompt or call, expected way, and ways that are also fine, separated by tabs."""
    rows = [_table_row(cells, f"{places.pretty(path)}:{number}") for number, cells in table.read(_text(path))]
    if not rows:
        raise WaysError(f"{places.pretty(path)} has no prompts; write one on each line, a tab, and its way")
    return rows


def _table_row(cells: dict[str, str], source: str) -> LabelledPrompt:
    prompt, expected = cells.get("prompt", ""), cells["expected"]
    call = None if prompt else calls.described_by(cells, source)
    if not (prompt or call) or not expected:
        what = "call" if call or "prompt" not in cells else "prompt"
        raise WaysError(f"{source}: write the {what}, a tab, then the id of its way, `not ID` or `{NONE}`")
    if expected.lower().startswith(_NOT):
        return LabelledPrompt(prompt, refused=expected[len(_NOT) :].strip(), source=source, call=call)
    if expected.lower() == NONE:
        expected = NONE
    also_fine = tuple(cells.get("also_fine", "").replace(",", " ").split())
    return LabelledPrompt(prompt, expected, also_fine, source=source, call=call)


def read_golden(way: Way) -> list[LabelledPrompt]:
    """The rows of NAME.golden.jsonl beside a way. Prompts that stand for tool calls are left out."""
    rows = []
    names = [way.path.stem, *([way.path.parent.name] if way.path.stem.lower() == "way" else [])]
    paths = [way.path.with_name(f"{name}.golden.jsonl") for name in dict.fromkeys(names)]
    for source, line in (found for path in paths if path.is_file() for found in _lines(path)):
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            entry = None
        if not isinstance(entry, dict):
            raise WaysError(f"{source}: {_GOLDEN_FORM}")
        row = _golden_row(entry, way, source)
        if row.call or not str(entry.get("kind")).endswith("-tool"):
            rows.append(row)
    return rows


def _golden_row(entry: dict[str, object], way: Way, source: str) -> LabelledPrompt:
    prompt = entry.get("prompt")
    if isinstance(prompt, str):
        row = LabelledPrompt(prompt, source=source)
    elif unknown := [key for key in entry if key not in _GOLDEN_KEYS and key != "prompt"]:
        raise WaysError(f"{source}: `{unknown[0]}` is not a key; use prompt, {', '.join(_GOLDEN_KEYS)}")
    elif call := calls.described_by(entry, source):
        row = LabelledPrompt("", source=source, call=call.under(way.layer.under))
    elif "macro" in entry:
        row = LabelledPrompt("", source=source)
    else:
        raise WaysError(f"{source}: {_GOLDEN_FORM}")
    row = _with_script_keys(row, entry)
    fires = entry.get("fires", True)
    if not isinstance(fires, bool):
        raise WaysError(f"{source}: `fires` is true or false, without quotes")
    return replace(row, expected=way.id) if fires else replace(row, refused=way.id)


def _with_script_keys(row: LabelledPrompt, entry: dict[str, object]) -> LabelledPrompt:
    setup = entry.get("setup", "")
    if not isinstance(setup, str):
        raise WaysError(f"{row.source}: `setup` must be text")
    expects = []
    for key in filter(entry.__contains__, _EXPECTED):
        wanted = entry[key]
        if wanted is not False and not (isinstance(wanted, str) and wanted):
            raise WaysError(f"{row.source}: `{key}` is text that it must contain, or false")
        expects.append((key, wanted))
    if "finding" in entry and not (row.call and (row.call.command or row.call.file)):
        raise WaysError(f"{row.source}: `finding` needs a `command` or a `file` to check")
    return replace(row, setup=setup, expects=tuple(expects))


def _text(path: Path) -> str:
    try:
        return files.read_text(path, _MAX_FILE)
    except (OSError, WaysError) as error:
        raise WaysError(f"{places.pretty(path)}: {files.cause(error)}") from None


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(_text(path).split("\n"), 1):
        if line.strip():
            yield f"{places.pretty(path)}:{number}", line


def run_table(rows: Iterable[LabelledPrompt], catalog: Catalog) -> RoutingReport:
    notes: dict[str, None] = {}
    outcomes = []
    for row in rows:
        if row.refused and row.refused not in catalog.winners:  # or a mistyped id would always pass
            raise WaysError(f'{row.source}: there is no way "{row.refused}"; `ways list` shows them all')
        outcomes.append(_route(row, catalog, "agent", notes))
    return RoutingReport(outcomes, list(notes))


def run_own(ways: Iterable[Way], catalog: Catalog) -> RoutingReport:
    """Each way's examples, not_examples and golden prompts. In the figures, none helps to score itself."""
    outcomes = []
    notes: dict[str, None] = {}
    for way in ways:
        if way.id == CORE_ID or isinstance(way, Check) or not (rows := _own_rows(way)):
            continue
        if failed := gates.failed_condition(way, catalog.project, []):
            notes[f"{way.id} is tested as if its `when` held; here {failed}"] = None
        scopes = way.gates.scope or catalog.config.default_scope
        scope: Scope = "agent" if "agent" in scopes else scopes[0]
        for row in rows:
            outcome = _route(row, _with(_without(way, row.prompt), catalog), scope, notes)
            if outcome.missed and not row.call:
                whole = replace(way, gates=replace(way.gates, when=None))
                outcome = replace(
                    outcome, is_taught=not _route(row, _with(whole, catalog), scope, notes).failed
                )
            outcomes.append(outcome)
    return RoutingReport(outcomes, list(notes))


def _with(way: Way, catalog: Catalog) -> Catalog:
    return catalog if catalog.live[way.id] is way else replace(catalog, live=catalog.live | {way.id: way})


def _own_rows(way: Way) -> list[LabelledPrompt]:
    def source(key: str) -> str:
        return f"{places.pretty(way.path)}:{way.fields[key].line if key in way.fields else 1}"

    rows = [LabelledPrompt(prompt, way.id, source=source("examples")) for prompt in way.triggers.examples]
    rows += [
        LabelledPrompt(prompt, refused=way.id, source=source("not_examples"))
        for prompt in way.triggers.not_examples
    ]
    return rows + [row for row in read_golden(way) if row.prompt or row.call or not row.expects]


def _without(way: Way, prompt: str) -> Way:
    examples = tuple(text for text in way.triggers.examples if not _is_near_copy(text, prompt))
    not_examples = tuple(text for text in way.triggers.not_examples if not _is_near_copy(text, prompt))
    if not way.gates.when and (examples, not_examples) == (way.triggers.examples, way.triggers.not_examples):
        return way
    # A way whose only example is left out must still be matched by its description.
    vocabulary = way.triggers.vocabulary or (
        way.triggers.description if way.triggers.examples and not examples else ""
    )
    triggers = replace(way.triggers, examples=examples, not_examples=not_examples, vocabulary=vocabulary)
    return replace(way, triggers=triggers, gates=replace(way.gates, when=None))


def _is_near_copy(text: str, prompt: str) -> bool:
    ours, theirs = set(words.terms(text)), set(words.terms(prompt))
    return text == prompt or 2 * len(ours & theirs) > _NEAR_COPY * (len(ours) + len(theirs))


def _plan(prompt: str, catalog: Catalog, scope: Scope) -> Plan:
    """For an agent that has been shown nothing. Another agent's prompt is the task that it is given."""
    typed = registry.DEFAULT.wire.typed_part(prompt)
    event = Event("prompt", registry.DEFAULT, catalog.project, catalog.project.root, prompt=typed)
    triggers.wait_for_embeddings(replace(event, prompt=prompt), catalog)
    inputs = Inputs(event, catalog, Record())
    if scope != "agent":
        return planning.for_task(inputs, Task(prompt, scope))
    return planning.make(inputs) if typed else Plan(inputs)


def _route(row: LabelledPrompt, catalog: Catalog, scope: Scope, notes: dict[str, None]) -> RoutedPrompt:
    if row.call:
        return _route_call(row, row.call, catalog, scope, notes)
    plan = _plan(row.prompt, catalog, scope)
    notes.update(dict.fromkeys(plan.notices))
    # A way that the session's state brings would come whatever the prompt said.
    fired = tuple(claim.way.shown_id for claim in plan.claims if claim.match.trigger.is_of_prompt)
    outcome = RoutedPrompt(row, fired)
    if not outcome.missed:
        return outcome
    for miss in plan.left_out():
        if miss.way.id == row.expected:
            score = "" if miss.score is None else f" at {miss.score:.2f}"
            return replace(outcome, reason=f"{miss.reason}{score}: {miss.detail}")
    known = row.expected in catalog.live
    return replace(outcome, reason="not among the nearest ways" if known else "no enabled way has this id")


def _route_call(
    row: LabelledPrompt, call: Case, catalog: Catalog, scope: Scope, notes: dict[str, None]
) -> RoutedPrompt:
    """A way fires if a trigger brings it, whether it is then shown, prechecks or waits for the turn's end."""
    agent = "" if scope == "agent" else scope
    blank = Event("pre", registry.DEFAULT, catalog.project, catalog.project.root, Agent(id=agent))
    if call.command:
        blank = replace(blank, cwd=catalog.project.nearest)
    causes = {}
    reason = "none of its triggers matches" if row.expected in catalog.live else "no enabled way has this id"
    for event in call.events(blank):
        triggers.wait_for_embeddings(event, catalog)
        plan = planning.make(Inputs(event, catalog, Record(scope=agent)))
        notes.update(dict.fromkeys(plan.notices))
        for match in (*plan.matches, *plan.deferred, *plan.over_budget):
            if match.trigger == Trigger.FOLDER or not match.trigger.is_of_state:
                causes[match.way.way_id] = f"{match.trigger}: {match.rule}"
        for miss in plan.misses:
            if miss.way.id == row.expected:
                reason = f"{miss.reason}: {miss.detail}"
    outcome = RoutedPrompt(row, tuple(causes), causes=causes)
    return replace(outcome, reason=reason) if outcome.missed else outcome
