"""The private files that a layer's ways would send if it were trusted. `ways trust` lists and pins these."""

from pathlib import Path

from ways.base import layer
from ways.base.layer import Layer
from ways.catalog import confinement, discovery, includes, parse
from ways.catalog.confinement import Read
from ways.trust import gate


def of_layer(root: Layer, checkout: Path) -> list[Read]:
    reads = []
    for source in discovery.sources_if_trusted(root):
        if link := confinement.of_link(root, source.path):
            reads.append(link)
        if way := parse.load(source):
            reads += includes.reads(way, checkout)
    return list(confinement.private(reads))


def of_project(folder: Path) -> list[Read]:
    """With those to which its links lead the user's own ways."""
    own = gate.project_layer(folder)
    top = own.top or folder
    roots = [layer.of_project(top, own.under, trusted=True)]
    if not own.under:
        roots += [layer.personal(), layer.shipped()]
    return [read for root in roots for read in of_layer(root, top)]
