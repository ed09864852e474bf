"""An import from end to end, and what came of each rule."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Literal, TypeAlias

from ways.authoring import compose, placing
from ways.authoring.importing import formats, guides, references, rule, skill_rules, sources
from ways.authoring.importing.destination import Destination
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
ImportStatus: TypeAlias = Literal["created", "unchanged", "kept", "skipped", "failed"]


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


def bring(paths: Sequence[str], destination: Destination, dry_run: bool = False) -> list[ImportResult]:
    """With no paths, the rules in each tool's own folders."""
    run = _Run(destination, dry_run)
    root_files = guides.root_files(destination)
    named_sections = []
    others = []
    for path in dict.fromkeys(paths):
        file, _, heading = path.partition("#")
        guide = sources.seen_from(destination.project, Path(file))
        if guide in root_files:
            named_sections.append(RuleFile(guide, "sections", part=heading))
        else:
            others.append(Path(path))
    for found in sources.find(others if paths else sources.usual_places(destination), destination):
        run.attempt(run.add_skills if found.tool == "skills" else run.add_rule, found)
    for found in named_sections:
        run.attempt(run.add_section, found)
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
        self.originals = guides.Originals(destination)
        self.sections: set[RuleFile] = set()

    def attempt(self, add: Callable[[RuleFile], None], found: RuleFile) -> None:
        """One rule that fails does not stop the others."""
        try:
            add(found)
        except (OSError, WaysError) as error:
            status: ImportStatus = "skipped" if isinstance(error, NoEquivalent) else "failed"
            notes = (files.cause(error),)
            self.results.append(ImportResult(found.path, found.tool, status, notes=notes, part=found.part))

    def add_rule(self, found: RuleFile) -> None:
        if found.refusal:
            raise WaysError(found.refusal)
        if found.tool == "claude":
            raise NoEquivalent("Claude Code loads .claude/rules itself")
        if found.tool == "agents":
            self._add(found, guides.of_folder(found.path, found.subfolder, self.destination))
            return
        draft = formats.convert(found.tool, rule.read(found.path), found.subfolder)
        if not draft.body.strip():
            raise NoEquivalent("it has no text")
        if found.tool != "hookify":  # which acts on a call, whether or not its text is known
            self.originals.refuse_copy(found, draft.body)
        references.expand(draft, found, self.destination)
        self._add(found, draft)

    def add_skills(self, found: RuleFile) -> None:
        for name, entry in skill_rules.entries(found.path).items():
            self.attempt(partial(self._add_skill, entry), replace(found, name=name, part=name))

    def _add_skill(self, entry: object, found: RuleFile) -> None:
        draft = skill_rules.convert(found.name, entry)
        if found.subfolder:
            formats.confine(draft, found.subfolder)
        self._add(found, draft)

    def add_section(self, found: RuleFile) -> None:
        section, draft = guides.of_section(found, self.destination)
        if section not in self.sections:  # it may have been named in two ways
            self.sections.add(section)
            self._add(section, draft)

    def _add(self, found: RuleFile, draft: WayDraft) -> None:
        origin = self.destination.origin(found.path, found.part)
        text = _way_text(draft, origin)
        if origin in self.earlier:
            result = _again(found, text, self.earlier[origin])
        else:
            result = _new(found, text, self.destination.root, self.taken)
        if result.status == "created" and result.path and not self.dry_run:
            placing.create({result.path: text})
        self.taken.add(result.id.lower())
        self.results.append(replace(result, part=found.part, notes=(*result.notes, *draft.lost)))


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
