"""The Available Ways table, in as much detail as its room allows."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from unicodedata import normalize

from ways.base import files, git, worktree
from ways.base.watch import stamp
from ways.catalog.layers import Catalog
from ways.catalog.regex import Text
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID, Way
from ways.hosts.answer import size
from ways.matching import index as indexes
from ways.matching.match import Match

ROOM = 4_800
ROOM_FOR_TRIGGERS = 1_200  # more than this is not worth its price in every session
_MOST_FILES = 1_000  # those nearest the top; a session's start waits for this
_TITLE = "## Available Ways\n\n"


def is_all_that_runs(match: Match) -> bool:
    """Whether this is the core, with a macro that only prints the table. We then start no process for it."""
    scripts = match.way.scripts
    if match.way.id != CORE_ID or not scripts.macro or not scripts.macro_file:
        return False
    lines = files.text_or_empty(scripts.macro_file).split("\n")
    return [line for line in lines if line and not line.startswith("#")] == ["exec ways show table"]


def of(catalog: Catalog) -> str:
    """Every way."""
    return _make([way for way in catalog.ways() if way.id in catalog.live])


def for_core(catalog: Catalog) -> str:
    """The user's and the project's ways, and a line for the bundled ones that could apply here."""
    git_folder = worktree.git_folder(str(catalog.project.checkout))
    return _for_core(catalog, git_folder and stamp(f"{git_folder}/index"))


@lru_cache(4)
def _for_core(catalog: Catalog, _tracked_files: object) -> str:
    live = [way for way in catalog.ways() if way.id in catalog.live]
    own = _make([way for way in live if way.layer.name != "bundled"])
    bundled = [way for way in live if way.layer.name == "bundled"]
    with_files = _with_files_here(catalog) if bundled else set()
    ids = [way.id for way in bundled if way in with_files or _is_for_any_software(way)]
    if not ids:
        return own
    return f"{own or _TITLE.strip()}\n\nBundled with `ways`: {', '.join(ids)}"


def _is_for_any_software(way: Way) -> bool:
    names_files = way.triggers.globs.rules or "files" in way.triggers.regexes
    return way.id.startswith("softwaredev/") and way.by_meaning and not names_files


def _with_files_here(catalog: Catalog) -> set[Way]:
    """The ways that an edit to one of the tracked files would bring."""
    listed = git.run(catalog.project.checkout, "ls-files", "-z", timeout=1).stdout.split("\0")
    index = indexes.of(catalog)
    found = set()
    for name in sorted(listed, key=lambda name: name.count("/"))[:_MOST_FILES]:
        path = normalize("NFC", name)
        found |= {match.way for match in index.hits(Trigger.FILES, path)}
        by_glob = {way for way, _ in index.candidates("globs", Text.of(path))} - found
        found |= {way for way in by_glob if way.triggers.globs.match(path)}
    return found


def _make(listed: list[Way]) -> str:
    domains: dict[str, list[Way]] = {}
    for way in listed:
        domains.setdefault(way.id.partition("/")[0] if "/" in way.id else "general", []).append(way)
    if not domains:
        return ""

    def table(heading: str, cell: Callable[[list[Way]], str]) -> str:
        rows = [_row(domain, cell(ways)) for domain, ways in domains.items()]
        return "\n".join([f"{_TITLE}| Domain | {heading} |", "|---|---|", *rows])

    if sum(map(len, domains.values())) < 30:
        rows = [_row(domain, way.id, _when(way)) for domain, ways in domains.items() for way in ways]
        text = "\n".join([f"{_TITLE}| Domain | Way | Fires on |", "|---|---|---|", *rows])
        if size(text) <= ROOM_FOR_TRIGGERS:
            return text
    levels: list[tuple[str, Callable[[list[Way]], str]]] = [
        ("Ways", lambda ways: ", ".join(way.id for way in ways)),
        ("Ways under it", lambda ways: ", ".join(way.id.split("/", 1)[-1] for way in ways)),
        ("Groups under it", _groups),
        ("Number of ways", lambda ways: str(len(ways))),
    ]
    for heading, cell in levels:
        if size(text := table(heading, cell)) <= ROOM:
            return text
    kept = text[: ROOM // 2].rpartition("\n")[0]
    return f"{kept}\n\nThere are {len(domains):,} domains in all; `ways list` shows every way."


def _row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


def _groups(ways: list[Way]) -> str:
    sizes = Counter(way.id.split("/")[1] if "/" in way.id else way.id for way in ways)
    return ", ".join(f"{name} ({size})" if size > 1 else name for name, size in sizes.items())


def _when(way: Way) -> str:
    return "; ".join(f"{key}: {', '.join(values)[:60]}" for key, values in way.written_triggers().items())
