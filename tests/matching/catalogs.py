"""Catalogs and events made in memory."""

from pathlib import Path

from ways.base.file_use import FileUse
from ways.base.layer import Layer
from ways.base.project import Project
from ways.base.watch import Watch
from ways.catalog import layers, parse
from ways.catalog.config import Config
from ways.catalog.discovery import Scan
from ways.hosts import registry
from ways.hosts.event import Agent, Call, Event


def way_of(way_id, frontmatter, body="body"):
    return parse.parse(
        f"---\n{frontmatter}\n---\n{body}",
        parse.Source(way_id, Layer("personal", Path("/")), Path(f"/{way_id}.md")),
    )


def catalog_of(**frontmatters):
    ways = {way_id: way_of(way_id, frontmatter) for way_id, frontmatter in frontmatters.items()}
    return layers.merge(Project(Path("/project")), Config(), (Scan(ways, (), Watch(), {}),))


def event_of(kind, root, file="", reading=False, content="", **fields):
    files = (FileUse(file, not reading, content),) if file else ()
    call = Call(**{key: fields.pop(key) for key in list(fields) if key in Call.__annotations__})
    agent = Agent(id=fields.pop("agent", ""), transcript=fields.pop("transcript", None))
    return Event(
        kind, registry.DEFAULT, Project(Path(root)), Path(root), agent, call=call, files=files, **fields
    )
