"""Which packs a command is about, and writing them to the config that records them."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ways.authoring import own_config
from ways.base import layer
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.problem import Problem
from ways.base.project import Project
from ways.base.tree import leaves
from ways.catalog import config, pack_source, packs
from ways.catalog.packs import Pack
from ways.trust import gate


@dataclass
class Recorded:
    packs: list[Pack] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # of lines and entries that could not be read


def of_owner(owner: Layer) -> Recorded:
    read = config.with_project(config.Config(), owner) if owner.folder else config.personal()
    if leaves(owner.config_file, owner.confined_to):
        return Recorded([], list(read.problems))
    _, problems = config.read_file(owner.config_file)  # a line that cannot be read may be a pack's
    problems += [problem for problem in read.problems if problem.key == "packs"]
    return Recorded(list(read.packs), problems)


def everything(project: Project, personal_only: bool = False) -> Recorded:
    """The packs of the whole project, nearest first, and then the user's."""
    owners = []
    if not personal_only:
        folders = dict.fromkeys(project.folders)
        if os.path.lexists(project.root / ".git"):  # any other folder could be as large as the disk
            folders |= dict.fromkeys(gate.covered_by(project.root))
        owners = [own_config.owner_at(project, folder) for folder in folders]
    found = Recorded()
    for owner in (*owners, layer.personal()):
        own = of_owner(owner)
        found.packs += own.packs
        found.problems += own.problems
    return found


def named(recorded: list[Pack], name: str) -> Pack:
    for pack in recorded:
        if name.lower() == pack.name or name == pack.url:
            return pack
    names = ", ".join(dict.fromkeys(pack.name for pack in recorded))
    fix = f"choose from {names}" if names else "add one with `ways pack add URL`"
    raise WaysError(f"there is no pack of that name; {fix}")


def from_typed(owner: Layer, typed: str, path: str, name: str) -> Pack:
    url, ref = pack_source.split(typed)
    public = pack_source.public_url(url)
    location = pack_source.located(public, Path.cwd())
    if pack_source.is_local(url) and not url.startswith(("/", "~", "file:")):
        url = os.path.relpath(location, packs.base_of(owner)) if owner.folder else location
        if not url.startswith((".", "/")):
            url = f"./{url}"
    return packs.checked(owner, name.lower() or _name_for(location), {"url": url, "ref": ref, "path": path})


def _name_for(location: str) -> str:
    repository = location.lower().rstrip("/").removesuffix(".git").rstrip("/")
    last = re.split("[/:]", repository)[-1]
    return re.sub(r"[^a-z0-9._]+", "-", last).strip(".-")[:100] or "pack"


def save(pack: Pack, project: Project) -> None:
    values = {"url": pack.url, "ref": pack.ref, "path": pack.path, "commit": pack.commit}
    with own_config.editing(pack.owner, project) as document:
        for key, value in values.items():
            keys = ("packs", pack.name, key)
            written = document.get(keys)
            if not value:
                document.remove(keys)
            elif not written or written.word() != value:
                document.put(keys, value)


def remove(pack: Pack, project: Project) -> None:
    with own_config.editing(pack.owner, project) as document:
        document.remove(("packs", pack.name))
