"""An import from end to end, and what came of each rule."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Literal, TypeAlias

from ways.authoring import compose, placing
from ways.authoring.importing import folder_guide, formats, offers, references, rule, skill_rules, sources
from ways.authoring.importing.destination import Destination
from ways.authoring.importing.offers import Offer
from ways.authoring.importing.rule import NoEquivalent, WayDraft
from ways.authoring.importing.sources import RuleFile
from ways.base import files
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.catalog import discovery, parse
from ways.catalog.way import Way
from ways.hosts import answer

ORIGIN = "imported_from"  # how a second run knows a way, even one that has been edited or moved

# A way is kept when it differs from what its rule would give now.
ImportStatus: TypeAlias = Literal["created", "offered", "unchanged", "kept", "skipped", "failed"]


@dataclass(frozen=True)
class ImportResult:
    source: Path
    tool: str
    status: ImportStatus
    id: str = ""
    path: Path | None = None
    triggers: dict[str, list[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    part: str = ""  # a section's heading or a skill's name
    lines: tuple[int, int] | None = None  # of a section in its file
    saves: int = 0  # always-loaded characters, once those lines are deleted


def bring(paths: Sequence[str], destination: Destination, dry_run: bool = False) -> list[ImportResult]:
    """With no paths, the rules in each tool's own folders; sections are then only offered."""
    run = _Run(destination, dry_run)
    guides = offers.root_files(destination)
    named_sections = []
    others = []
    for path in paths:
        file, _, heading = path.partition("#")
        guide = sources.seen_from(destination.project, Path(file))
        if guide in guides:
            named_sections.append((guide, heading))
        else:
            others.append(Path(path))
    for found in sources.find(others if paths else sources.usual_places(destination), destination):
        run.add_file(found)
    for guide, heading in named_sections:
        run.add_sections(guide, heading)
    if not paths:
        for offer in offers.unasked(destination):
            run.add_offer(offer, is_taken=False)
    return run.results


class _Run:
    def __init__(self, destination: Destination, dry_run: bool) -> None:
        self.destination = destination
        self.dry_run = dry_run
        self.results: list[ImportResult] = []
        present = discovery.scan(destination.root).ways
        self.earlier = {
            str(way.fields[ORIGIN].value): way for way in present.values() if ORIGIN in way.fields
        }
        self.taken = {way_id.lower() for way_id in present}
        self.offered: list[Offer] = []

    def add_file(self, found: RuleFile) -> None:
        if found.tool != "skills":
            self.results.append(self._result(found, partial(_rule_draft, found, self.destination)))
            return
        try:
            entries = skill_rules.entries(found.path)
        except (OSError, WaysError) as error:
            self.results.append(_refused(found, error))
            return
        for name, entry in entries.items():
            skill = replace(found, name=name, part=name)
            self.results.append(self._result(skill, partial(_skill_draft, skill, entry)))

    def add_sections(self, path: Path, heading: str) -> None:
        try:
            found = offers.of_file(path, heading, self.destination)
        except (OSError, WaysError) as error:
            self.results.append(_refused(RuleFile(path, "sections", part=heading), error))
            return
        for offer in found:
            self.add_offer(offer, is_taken=True)

    def add_offer(self, offer: Offer, is_taken: bool) -> None:
        if any(offer.repeats(other) for other in self.offered):
            return
        self.offered.append(offer)
        result = self._result(offer.found, partial(offers.convert, offer, self.destination), is_taken)
        result = replace(result, part=offer.heading, lines=offer.lines)
        if offer.is_loaded and result.status in ("created", "offered", "unchanged"):
            result = replace(result, saves=len(offer.section.text))
        self.results.append(result)

    def _result(
        self, found: RuleFile, convert: Callable[[], WayDraft], is_taken: bool = True
    ) -> ImportResult:
        try:
            origin = self.destination.origin(found.path, found.part)
            draft = convert()
            text = _way_text(draft, origin)
            if origin in self.earlier:
                result = _again(found, text, self.earlier[origin])
            else:
                result = _new(found, text, self.destination.root, self.taken)
            if result.status == "created" and not is_taken:
                result = replace(result, status="offered", path=None)
            if result.status == "created" and result.path and not self.dry_run:
                placing.create({result.path: text})
        except (OSError, WaysError) as error:
            return _refused(found, error)
        self.taken.add(result.id.lower())
        return replace(result, part=found.part, notes=(*result.notes, *draft.lost))


def _refused(found: RuleFile, error: Exception) -> ImportResult:
    status: ImportStatus = "skipped" if isinstance(error, NoEquivalent) else "failed"
    return ImportResult(found.path, found.tool, status, notes=(files.cause(error),), part=found.part)


def _rule_draft(found: RuleFile, destination: Destination) -> WayDraft:
    if found.refusal:
        raise WaysError(found.refusal)
    if found.tool == "agents":
        return folder_guide.convert(found.path, found.subfolder, destination)
    draft = formats.convert(found.tool, rule.read(found.path), found.subfolder)
    if not draft.body.strip():
        raise NoEquivalent("it has no text")
    references.expand(draft, found, destination)
    return draft


def _skill_draft(found: RuleFile, entry: object) -> WayDraft:
    draft = skill_rules.convert(found.name, entry)
    if found.subfolder:
        formats.confine(draft, found.subfolder)
    return draft


def _way_text(draft: WayDraft, origin: str) -> str:
    text = compose.way_text({**draft.values, ORIGIN: origin}, draft.body)
    if len(text.encode(errors="replace")) > files.TEXT_LIMIT:
        raise WaysError(f"as a way it would be over {files.TEXT_LIMIT:,} bytes; split it")
    size = answer.size(draft.body.strip())
    if size > answer.CAP:
        draft.lost.append(f"{size:,} characters: Claude gets the first sections and the path of the rest")
    return text


def _new(found: RuleFile, text: str, root: Layer, taken: set[str]) -> ImportResult:
    way_id = next(i for i in _ids(found) if i not in taken and not placing.occupant(root, i))
    way = parse.parse(text, parse.Source(way_id, root, placing.way_path(root, way_id)))
    assert way
    if way.problems:
        raise WaysError(way.problems[0].message)
    return ImportResult(found.path, found.tool, "created", way_id, way.path, way.written_triggers())


def _again(found: RuleFile, text: str, way: Way) -> ImportResult:
    outcome = ImportResult(found.path, found.tool, "unchanged", way.id, way.path, way.written_triggers())
    if files.read_text(way.path) == text:
        return outcome
    note = "the rule or the way has changed since the import; to import it afresh, delete the way"
    return replace(outcome, status="kept", notes=(note,))


def _ids(found: RuleFile) -> Iterator[str]:
    """Under the tool's name, where it can neither replace a shipped way nor meet another tool's rule."""
    name = found.name.replace("/", "-") if found.part else found.name
    parts = f"{found.tool}/{found.subfolder}/{name}".lower().split("/")
    slugs = (re.sub(r"[\W_]+", "-", part)[:60].strip("-") for part in parts)
    way_id = "/".join(filter(None, slugs))
    yield way_id
    yield from (f"{way_id}-{number}" for number in count(2))
