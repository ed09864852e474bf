"""An import from end to end, and what came of each rule."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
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
from ways.catalog import discovery
from ways.hosts import answer

ORIGIN = "imported_from"  # how a second run knows a way, even one that has been edited or moved
_CHANGED = "the rule or the way has changed since the import; to import it afresh, delete the way"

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


def bring(paths: Sequence[str], destination: Destination, dry_run: bool) -> list[ImportResult]:
    """With no paths, the rules in each tool's own folders."""
    run = _Run(destination, dry_run)
    for found in sources.find(paths, destination):
        with run.attempt(found):
            run.add(found)
    return run.results


class _Run:
    def __init__(self, destination: Destination, dry_run: bool) -> None:
        self.destination = destination
        self.dry_run = dry_run
        self.results: list[ImportResult] = []
        present = discovery.scan(destination.root).ways.values()
        self.earlier = {str(way.fields[ORIGIN].value): way for way in present if ORIGIN in way.fields}
        self.taken = {way.id.lower() for way in present}
        self.originals = guides.Originals(destination)
        self.saved: set[RuleFile] = set()

    @contextmanager
    def attempt(self, found: RuleFile) -> Iterator[None]:
        """One rule that fails does not stop the others."""
        try:
            yield
        except (OSError, WaysError) as error:
            status: ImportStatus = "skipped" if isinstance(error, NoEquivalent) else "failed"
            notes = (files.cause(error),)
            self.results.append(ImportResult(found.path, found.tool, status, notes=notes, part=found.part))

    def add(self, found: RuleFile) -> None:
        if found.refusal:
            raise WaysError(found.refusal)
        if found.tool == "claude":
            raise NoEquivalent("Claude Code loads .claude/rules itself")
        if found.tool == "agents":
            self._save(found, guides.of_folder(found.path, found.subfolder, self.destination))
        elif found.tool == "sections":
            self._save(*guides.of_section(found, self.destination))
        elif found.tool == "skills":
            for name, entry in skill_rules.entries(found.path).items():
                skill = replace(found, name=name, part=name)
                with self.attempt(skill):
                    self._save(skill, skill_rules.convert(name, entry, found.subfolder))
        else:
            draft = formats.convert(found.tool, rule.read(found.path), found.subfolder)
            if not draft.body.strip():
                raise NoEquivalent("it has no text")
            if found.tool != "hookify":  # which acts on a call, whether or not its text is known
                self.originals.refuse_copy(found, draft.body)
            references.expand(draft, found, self.destination)
            self._save(found, draft)

    def _save(self, found: RuleFile, draft: WayDraft) -> None:
        if found in self.saved:  # a section can be named in two ways
            return
        self.saved.add(found)
        root, origin = self.destination.root, self.destination.origin(found.path, found.part)
        text = _way_text(draft, origin)
        status: ImportStatus = "unchanged"
        way = self.earlier.get(origin)
        if not way:
            free = (one for one in _ids(found) if one not in self.taken and not placing.occupant(root, one))
            status, way = "created", placing.parsed(root, next(free), text)
            self.taken.add(way.id)
            if not self.dry_run:
                placing.create({way.path: text})
        elif files.read_text(way.path) != text:
            status = "kept"
            draft.lost.insert(0, _CHANGED)
        triggers, notes = way.written_triggers(), tuple(draft.lost)
        result = ImportResult(found.path, found.tool, status, way.id, way.path, triggers, notes, found.part)
        self.results.append(result)


def _way_text(draft: WayDraft, origin: str) -> str:
    text = compose.way_text({**draft.values, ORIGIN: origin}, draft.body)
    if len(text.encode(errors="replace")) > files.TEXT_LIMIT:
        raise WaysError(f"as a way it would be over {files.TEXT_LIMIT:,} bytes; split it")
    size = answer.size(draft.body.strip())
    if size > answer.CAP:
        draft.lost.append(f"{size:,} characters: Claude gets the first sections and the path of the rest")
    return text


def _ids(found: RuleFile) -> Iterator[str]:
    """Under the tool's name, where it can neither replace a shipped way nor meet another tool's rule."""
    name = found.name.replace("/", "-") if found.part else found.name
    parts = f"{found.tool}/{found.subfolder}/{name}".lower().split("/")
    slugs = (re.sub(r"[\W_]+", "-", part)[:60].strip("-") for part in parts)
    way_id = "/".join(filter(None, slugs))
    yield way_id
    yield from (f"{way_id}-{number}" for number in count(2))
