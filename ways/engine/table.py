"""The Available Ways table, in as much detail as its room allows."""

from collections import Counter
from collections.abc import Callable
from weakref import WeakKeyDictionary

from ways.base import files
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.hosts.answer import size
from ways.matching.match import Match

ROOM = 4_800
ROOM_FOR_TRIGGERS = 1_200  # more than this is not worth its price in every session
_TITLE = "## Available Ways\n\n"
_made: WeakKeyDictionary[Catalog, str] = WeakKeyDictionary()


def is_all_that_runs(match: Match) -> bool:
    """Whether this is the core, with a macro that only prints the table. We then start no process for it."""
    scripts = match.way.scripts
    if match.trigger != Trigger.CORE or not scripts.macro or not scripts.macro_file:
        return False
    lines = files.text_or_empty(scripts.macro_file).split("\n")
    return [line for line in lines if line and not line.startswith("#")] == ["exec ways show table"]


def of(catalog: Catalog) -> str:
    if catalog not in _made:
        _made[catalog] = _make(catalog)
    return _made[catalog]


def _make(catalog: Catalog) -> str:
    domains: dict[str, list[Way]] = {}
    for way in catalog.ways():
        if way.id in catalog.live:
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
