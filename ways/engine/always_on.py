"""Whether the always-on ways can all arrive before the model's first turn."""

from ways.catalog import includes
from ways.catalog.layers import Catalog
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID, Way
from ways.engine import including, packing, table
from ways.hosts.answer import CAP
from ways.matching import gates
from ways.matching.match import Match
from ways.scripts.outputs import Output
from ways.session.claims import Claim

_ANSWERS = 2  # to the session's start, and to its first prompt


def late(catalog: Catalog) -> list[Way]:
    """Those that cannot, going by their bodies alone. They come with the first tool calls."""
    waiting = [
        way
        for way in catalog.live.values()
        if way.id == CORE_ID
        or (way.triggers.named == Trigger.SESSION_START and gates.in_scope(way, catalog.config, ("agent",)))
    ]
    reader = includes.Reader(catalog.project.checkout, including.gate(catalog.project))
    waiting = [filled.way for filled in reader.fill(waiting).values()]
    waiting.sort(key=lambda way: (way.id != CORE_ID, way.id))
    outputs = {CORE_ID: Output(table.for_core(catalog))}
    for _ in range(_ANSWERS):
        pieces = packing.pack([Claim(Match(way, Trigger.SESSION_START)) for way in waiting], outputs)
        sent = {piece.claim.way for piece in pieces}
        waiting = [way for way in waiting if way not in sent]
    return waiting


def warning(ways: str) -> str:
    return (
        f"{ways} cannot arrive before the first turn: always-on ways have room for {_ANSWERS} answers of "
        f"{CAP:,} characters; shorten them, give them a trigger, or move them to CLAUDE.md"
    )
