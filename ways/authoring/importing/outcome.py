"""An import from end to end."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ways.authoring import writing
from ways.authoring.importing import formats, guides, references, skill_rules, sources
from ways.authoring.importing.destination import Destination, users_file
from ways.authoring.importing.rule import NoEquivalent, Rule
from ways.base import files, places
from ways.base.errors import WaysError
from ways.catalog import discovery
from ways.hosts import answer

ORIGIN = "imported_from"  # how a second run knows a way, even one that has been edited or moved
_CHANGED = "the rule or the way has changed since the import; to import it afresh, delete the way"
_COPIED_SHARE = 0.9  # of a rule's text; a generated copy often gains a heading or a notice


class Import:
    def __init__(self, destination: Destination, dry_run: bool) -> None:
        self.destination = destination
        self.dry_run = dry_run
        self.results: list[Rule] = []
        present = discovery.scan(destination.root).ways.values()
        self.earlier = {str(way.fields[ORIGIN].value): way for way in present if ORIGIN in way.fields}
        self.taken = {way.id.lower() for way in present}
        self.saved: set[tuple[Path, str]] = set()
        # Other tools' rules are often copies of the files that are loaded anyway, or of rulesync's.
        if destination.is_personal:
            self.loaded = _lines_in([users_file(), *places.claude().glob("rules/**/*.md")])
            self.synced = {}
        else:
            self.loaded = _lines_in([*destination.loaded, *destination.project.glob(".claude/rules/**/*.md")])
            self.synced = _lines_in(destination.project.glob(".rulesync/rules/**/*.md"))

    def bring(self, paths: Sequence[str]) -> list[Rule]:
        """With no paths, the rules in each tool's own folders."""
        for rule in sources.find(paths, self.destination):
            with self._attempt(rule):
                self._add(rule)
        return self.results

    @contextmanager
    def _attempt(self, rule: Rule) -> Iterator[None]:
        """One rule that fails does not stop the others."""
        try:
            yield
        except (OSError, WaysError) as error:
            rule.status = "skipped" if isinstance(error, NoEquivalent) else "failed"
            rule.notes = [files.cause(error)]
            self.results.append(rule)

    def _add(self, rule: Rule) -> None:
        if rule.refusal:
            raise WaysError(rule.refusal)
        if rule.tool == "claude":
            raise NoEquivalent("Claude Code loads .claude/rules itself")
        if rule.tool == "skills":
            for name, entry in skill_rules.entries(rule.path).items():
                skill = Rule(rule.path, rule.tool, name, rule.subfolder, part=name)
                with self._attempt(skill):
                    skill_rules.convert(skill, entry)
                    self._save(skill)
            return
        if rule.tool == "agents":
            guides.of_folder(rule, self.destination)
        elif rule.tool == "sections":
            guides.of_section(rule, self.destination)
        else:
            formats.of_rule_file(rule)
            if rule.tool != "hookify":  # which acts on a call, whether or not its text is known
                self._refuse_copy(rule)
            references.expand(rule, self.destination)
        self._save(rule)

    def _refuse_copy(self, rule: Rule) -> None:
        if path := _holder(rule.body, self.loaded):
            raise NoEquivalent(f"its text is in {writing.shown(path)}, which Claude Code loads itself")
        if rule.tool != "rulesync" and (path := _holder(rule.body, self.synced)):
            raise NoEquivalent(f"it is generated from {writing.shown(path)}")

    def _save(self, rule: Rule) -> None:
        if (rule.path, rule.part) in self.saved:  # a section can be named in two ways
            return
        self.saved.add((rule.path, rule.part))
        root, origin = self.destination.root, self.destination.origin(rule.path, rule.part)
        text = writing.way_text({**rule.values, ORIGIN: origin}, rule.body)
        if len(text.encode(errors="replace")) > files.TEXT_LIMIT:
            raise WaysError(f"as a way it would be over {files.TEXT_LIMIT:,} bytes; split it")
        if (size := answer.size(rule.body.strip())) > answer.CAP:
            rule.notes.append(f"{size:,} characters: Claude gets the first sections and the path of the rest")
        way = self.earlier.get(origin)
        if not way:
            free = (one for one in _ids(rule) if one not in self.taken and not writing.occupant(root, one))
            rule.status, way = "created", writing.parsed(root, next(free), text)
            self.taken.add(way.id)
            if not self.dry_run:
                writing.create({way.path: text})
        elif files.read_text(way.path) != text:
            rule.status = "kept"
            rule.notes.insert(0, _CHANGED)
        rule.way = way
        self.results.append(rule)


def _lines(text: str) -> set[str]:
    without_comments = re.sub(r"<!--[^<>]*-->", "", text)
    return set(filter(None, map(str.strip, without_comments.split("\n"))))


def _lines_in(paths: Iterable[Path]) -> dict[Path, set[str]]:
    return {path: _lines(files.text_or_empty(path)) for path in paths}


def _holder(text: str, originals: dict[Path, set[str]]) -> Path | None:
    lines = _lines(text)
    enough = _COPIED_SHARE * sum(map(len, lines))
    return next((path for path, known in originals.items() if sum(map(len, lines & known)) > enough), None)


def _ids(rule: Rule) -> Iterator[str]:
    """Under the tool's name, where it can neither replace a shipped way nor meet another tool's rule."""
    name = rule.name.replace("/", "-") if rule.part else rule.name
    parts = f"{rule.tool}/{rule.subfolder}/{name}".lower().split("/")
    slugs = (re.sub(r"[\W_]+", "-", part)[:60].strip("-") for part in parts)
    way_id = "/".join(filter(None, slugs))
    yield way_id
    yield from (f"{way_id}-{number}" for number in count(2))
