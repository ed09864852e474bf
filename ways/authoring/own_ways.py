"""Trying each way of a repository on its own examples, not_examples and golden lines."""

from dataclasses import replace

from ways.authoring import script_cases
from ways.authoring.labels import LabelledPrompt, read_golden
from ways.authoring.lint import targets
from ways.authoring.lint.triggers import line
from ways.authoring.routing import RoutingReport, route
from ways.base import places
from ways.base.project import Project, project_around
from ways.base.scope import Scope
from ways.catalog import discovery, layers
from ways.catalog.layers import Catalog
from ways.catalog.way import CORE_ID, Check, Way
from ways.matching import gates
from ways.matching.meaning import words
from ways.trust import gate

_NEAR_COPY = 0.55  # the share of their terms that two prompts have in common


def run(project: Project, bundled: bool, scripts: bool) -> RoutingReport:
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
        outcome = route(row, _with(_without(way, row.prompt), whole), scope, report.notes)
        if outcome.missed and not row.call:
            outcome = replace(outcome, is_taught=not route(row, whole, scope, report.notes).failed)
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
