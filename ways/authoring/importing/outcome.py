"""An import from end to end, and what came of each rule."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Literal, TypeAlias

from ways.authoring import compose, placing
from ways.authoring.importing import formats, rule, sources
from ways.authoring.importing.rule import NoEquivalent
from ways.authoring.importing.sources import RuleFile
from ways.base import files, trust
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.catalog import discovery, parse
from ways.catalog.way import Way
from ways.hosts import registry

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


def bring(paths: Sequence[Path], project: Path, dry_run: bool = False) -> list[ImportResult]:
    project = Path(os.path.realpath(project))
    root = trust.project_layer(project)
    present = discovery.scan(root).ways
    earlier = {str(way.fields[ORIGIN].value): way for way in present.values() if ORIGIN in way.fields}
    taken = {way_id.lower() for way_id in present}
    outcomes = []
    for found in sources.find(paths, project):
        try:
            origin = _origin(found.path, project)
            text, notes = _way_text(found, origin)
            if origin in earlier:
                outcome = _again(found, text, earlier[origin])
            else:
                outcome = _new(found, text, root, taken)
            if outcome.status == "created" and outcome.path and not dry_run:
                placing.create({outcome.path: text})
            taken.add(outcome.id.lower())
            outcomes.append(replace(outcome, notes=(*outcome.notes, *notes)))
        except (OSError, WaysError) as error:
            status: ImportStatus = "skipped" if isinstance(error, NoEquivalent) else "failed"
            outcomes.append(ImportResult(found.path, found.tool, status, notes=(files.cause(error),)))
    return outcomes


def _origin(path: Path, project: Path) -> str:
    """A path outside the project would put this machine's folder names into a shared file."""
    if path.is_relative_to(project):
        origin = str(path.relative_to(project))
    else:
        origin = f"{path.name} ({hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:8]})"
    return "".join(char if char.isprintable() else "?" for char in origin)


def _way_text(found: RuleFile, origin: str) -> tuple[str, list[str]]:
    if found.refusal:
        raise WaysError(found.refusal)
    written = rule.read(found.path)
    draft = formats.convert(found.tool, written, found.subfolder)
    if not written.body.strip():
        raise NoEquivalent("it has no text")
    text = compose.way_text({**draft.values, ORIGIN: origin}, written.body)
    if len(text.encode()) > files.TEXT_LIMIT:
        raise WaysError(f"as a way it would be over {files.TEXT_LIMIT:,} bytes; split it")
    size = registry.DEFAULT.size(written.body.strip())
    if size > registry.DEFAULT.CAP:
        draft.lost.append(f"{size:,} characters: Claude gets the first sections and the path of the rest")
    return text, draft.lost


def _new(found: RuleFile, text: str, root: Layer, taken: set[str]) -> ImportResult:
    way_id = next(i for i in _ids(found) if i not in taken and not placing.occupant(root, i))
    way = parse.parse(text, parse.Source(way_id, root, placing.way_path(root, way_id)))
    assert way
    if way.problems:
        raise WaysError(way.problems[0].message)
    return ImportResult(found.path, found.tool, "created", way_id, way.path, way.triggers())


def _again(found: RuleFile, text: str, way: Way) -> ImportResult:
    outcome = ImportResult(found.path, found.tool, "unchanged", way.id, way.path, way.triggers())
    if files.read_text(way.path) == text:
        return outcome
    note = "the rule or the way has changed since the import; to import it afresh, delete the way"
    return replace(outcome, status="kept", notes=(note,))


def _ids(found: RuleFile) -> Iterator[str]:
    """Under the tool's name, where it can neither replace a shipped way nor meet another tool's rule."""
    parts = f"{found.tool}/{found.subfolder}/{found.name}".lower().split("/")
    slugs = (re.sub(r"[\W_]+", "-", part)[:60].strip("-") for part in parts)
    way_id = "/".join(filter(None, slugs))
    yield way_id
    yield from (f"{way_id}-{number}" for number in count(2))
