"""Checking which ways labelled prompts bring, each as if it began a fresh session."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ways.authoring import table
from ways.base import files, places
from ways.base.errors import WaysError
from ways.base.scope import Scope
from ways.catalog.layers import Catalog
from ways.catalog.way import CORE_ID, Way
from ways.engine import planning
from ways.engine.plan import Plan, Situation
from ways.hosts import registry
from ways.hosts.event import Event, Task
from ways.matching import gates
from ways.session.record import Record

NONE = "none"
_MAX_FILE = 20 << 20


@dataclass(frozen=True)
class LabelledPrompt:
    prompt: str
    expected: str = NONE
    also_fine: tuple[str, ...] = ()
    refused: str = ""  # a way that must not fire
    source: str = ""  # the file, with the line if known

    def allows(self, way_id: str) -> bool:
        """Whether a way is one of those named, or an ancestor of one."""
        return any(f"{named}/".startswith(f"{way_id}/") for named in (self.expected, *self.also_fine))


@dataclass(frozen=True)
class RoutedPrompt:
    row: LabelledPrompt
    fired: tuple[str, ...]
    reason: str = ""  # why the expected way did not fire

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

    return Figures(
        mean([not found.missed for found in outcomes if found.row.expected != NONE]),
        mean([len(found.strays) for found in outcomes]),
        mean([bool(found.strays) for found in outcomes if found.row.expected == NONE]),
    )


def read_table(path: Path) -> list[LabelledPrompt]:
    """Rows of prompt, expected way or `none`, and ways that are also fine, separated by tabs."""
    rows = []
    for number, (prompt, expected, also_fine) in table.read(_text(path)):
        source = f"{places.pretty(path)}:{number}"
        if not prompt or not expected:
            raise WaysError(f"{source}: write the prompt, a tab, then the id of its way or `{NONE}`")
        if expected.lower() == NONE:
            expected = NONE
        rows.append(
            LabelledPrompt(prompt, expected, tuple(also_fine.replace(",", " ").split()), source=source)
        )
    if not rows:
        raise WaysError(f"{places.pretty(path)} has no prompts; write one on each line, a tab, and its way")
    return rows


def read_golden(way: Way) -> list[LabelledPrompt]:
    """The prompts in NAME.golden.jsonl beside a way. Those that stand for tool calls are left out."""
    rows = []
    names = [way.path.stem, *([way.path.parent.name] if way.path.stem.lower() == "way" else [])]
    paths = [way.path.with_name(f"{name}.golden.jsonl") for name in dict.fromkeys(names)]
    for source, line in (found for path in paths if path.is_file() for found in _lines(path)):
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            entry = None
        if not isinstance(entry, dict) or not isinstance(entry.get("prompt"), str):
            raise WaysError(f'{source}: write one object on each line: {{"kind": "direct", "prompt": "..."}}')
        if not str(entry.get("kind")).endswith("-tool"):
            rows.append(LabelledPrompt(entry["prompt"], way.id, source=source))
    return rows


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
    return RoutingReport([_route(row, catalog, "agent", notes) for row in rows], list(notes))


def run_own(ways: Iterable[Way], catalog: Catalog) -> RoutingReport:
    """Each way's examples, not_examples and golden prompts. None of them helps to score itself."""
    outcomes = []
    notes: dict[str, None] = {}
    for way in ways:
        if way.id == CORE_ID or way.is_check or not (rows := _own_rows(way)):
            continue
        if failed := gates.failed_condition(way, catalog.project, []):
            notes[f"{way.id} is tested as if its `when` held; here {failed}"] = None
        scopes = way.scope or catalog.config.default_scope
        scope: Scope = "agent" if "agent" in scopes else scopes[0]
        for row in rows:
            tested = _without(way, row.prompt)
            unchanged = tested is way
            changed = catalog if unchanged else replace(catalog, live=catalog.live | {way.id: tested})
            outcomes.append(_route(row, changed, scope, notes))
    return RoutingReport(outcomes, list(notes))


def _own_rows(way: Way) -> list[LabelledPrompt]:
    def source(key: str) -> str:
        return f"{places.pretty(way.path)}:{way.fields[key].line if key in way.fields else 1}"

    rows = [LabelledPrompt(prompt, way.id, source=source("examples")) for prompt in way.examples]
    rows += [
        LabelledPrompt(prompt, refused=way.id, source=source("not_examples")) for prompt in way.not_examples
    ]
    return rows + read_golden(way)


def _without(way: Way, prompt: str) -> Way:
    if not way.when and prompt not in (*way.examples, *way.not_examples):
        return way
    examples = tuple(text for text in way.examples if text != prompt)
    not_examples = tuple(text for text in way.not_examples if text != prompt)
    # A way whose only example is left out must still be matched by its description.
    vocabulary = way.vocabulary or (way.description if way.examples and not examples else "")
    return replace(way, examples=examples, not_examples=not_examples, vocabulary=vocabulary, when=None)


def _plan(prompt: str, catalog: Catalog, scope: Scope) -> Plan:
    """For an agent that has been shown nothing. Another agent's prompt is the task that it is given."""
    event = Event("prompt", registry.DEFAULT, catalog.project, catalog.project.root, prompt=prompt)
    situation = Situation(event, catalog, Record(), patient=True)
    if scope != "agent":
        return planning.for_task(situation, Task(prompt, scope))
    return planning.make(situation) if event.host.typed_part(prompt) else Plan(situation)


def _route(row: LabelledPrompt, catalog: Catalog, scope: Scope, notes: dict[str, None]) -> RoutedPrompt:
    plan = _plan(row.prompt, catalog, scope)
    notes.update(dict.fromkeys(plan.notices))
    # A way that the session's state brings would come whatever the prompt said.
    fired = tuple(
        claim.way.shown_id for claim in plan.claims if claim.match.trigger in ("pattern", "meaning")
    )
    outcome = RoutedPrompt(row, fired)
    if not outcome.missed:
        return outcome
    for miss in plan.left_out():
        if miss.way.id == row.expected:
            score = "" if miss.score is None else f" at {miss.score:.2f}"
            return replace(outcome, reason=f"{miss.reason}{score}: {miss.detail}")
    known = row.expected in catalog.live
    return replace(outcome, reason="not among the nearest ways" if known else "no enabled way has this id")
