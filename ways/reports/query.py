"""What every query is given."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from ways.base.errors import WaysError
from ways.base.project import Project
from ways.catalog import nested
from ways.catalog.layers import Catalog
from ways.catalog.way import Way
from ways.engine.request import Request


@dataclass(frozen=True)
class Query:
    request: Request
    catalog: Catalog
    project: Project
    cwd: Path

    def way_named(self, name: str) -> Way:
        """By its id, or by the end of its id if only one way ends so and no pack is missing."""
        name = name.strip("/")
        if name in self.catalog.winners:
            return self.catalog.winners[name]
        if elsewhere := nested.live_way(name, self.catalog):
            return elsewhere
        ways = self.catalog.ways()
        ending = [way for way in ways if f"/{way.id.lower()}".endswith(f"/{name.lower()}")]
        missing = [pack for pack in self.catalog.config.packs if not pack.is_synced]
        if len(ending) == 1 and not missing:
            return ending[0]
        close = [way.id for way in ending] or get_close_matches(name, [way.id for way in ways])
        hint = f"did you mean {' or '.join(close[:3])}?" if close else "`ways list` shows them all"
        raise WaysError(f'there is no way "{name}"; {missing[0].unsynced().message if missing else hint}')
