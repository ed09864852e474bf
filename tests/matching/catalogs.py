"""Catalogs made in memory."""

from pathlib import Path

from ways.base.watch import Watch
from ways.catalog import layers, parse
from ways.catalog.config import Config
from ways.catalog.discovery import Scan


def way_of(way_id, frontmatter, body="body"):
    return parse.parse(
        f"---\n{frontmatter}\n---\n{body}", parse.Source(way_id, "personal", Path(f"/{way_id}.md"))
    )


def catalog_of(**frontmatters):
    ways = {way_id: way_of(way_id, frontmatter) for way_id, frontmatter in frontmatters.items()}
    return layers.merge(Path("/project"), Config(), (Scan(ways, (), Watch(), {}),))
