"""Which config file a command edits. A worktree may be using its main checkout's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ways.base import files, places
from ways.base.layer import Layer
from ways.base.project import Project
from ways.base.tree import leaves
from ways.catalog import config_edit
from ways.trust import gate


def owner_at(project: Project, folder: Path) -> Layer:
    """The copy of one of the project's folders whose config counts."""
    copies = [gate.layer_under(source, project.under(folder)) for source in project.sources]
    return next((copy for copy in copies if copy.config_file.exists()), copies[0])


@contextmanager
def editing(owner: Layer, project: Project) -> Iterator[config_edit.Document]:
    """A worktree never edits another checkout's config: it starts its own from a copy."""
    path = file_for(owner, project)
    confined_to = project.checkout if owner.folder else None
    if path != owner.config_file and not os.path.lexists(path) and not leaves(path, confined_to):
        files.write(path, owner.config_file.read_bytes())
    with config_edit.editing(path, confined_to) as document:
        yield document


def file_for(owner: Layer, project: Project) -> Path:
    if not owner.folder:
        return owner.config_file
    return places.project_config(project.checked_out(owner.under))
