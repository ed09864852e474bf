"""Filling the store. An entry appears whole or not at all, and never changes afterwards."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from ways.authoring.packs import git
from ways.base import places, tree
from ways.base.errors import WaysError
from ways.catalog.packs import Pack
from ways.trust import pins

MAX_BYTES = 100 << 20
_USUAL_FOLDERS = ("ways", ".claude/ways", "hooks/ways")


def sync(pack: Pack) -> list[str]:
    """Fetch the recorded commit. Returns the warnings."""
    with git.fetched(pack, pack.commit) as clone:
        return _fill(pack, clone, pack.path or _folder_of_ways(clone))


def newest(pack: Pack) -> tuple[Pack, list[str]]:
    """The pack at the commit that its ref names now, fetched, with the warnings."""
    wanted = git.latest(pack) or pack.ref
    known = replace(pack, commit=wanted)
    if known.is_synced:
        return known, []
    with git.fetched(pack, wanted) as clone:
        path = pack.path or _folder_of_ways(clone)
        if not pack.commit:  # later, a new path would make it another pack, which nobody has trusted
            pack = replace(pack, path=path)
        pack = replace(pack, commit=clone.commit)
        return pack, _fill(pack, clone, path)


def _folder_of_ways(clone: git.Clone) -> str:
    texts = [name for name in clone.sizes() if tree.has_suffix(name, ".md")]
    for folder in _USUAL_FOLDERS:
        if any(name.startswith(f"{folder}/") for name in texts):
            return folder
    return "."


def _fill(pack: Pack, clone: git.Clone, path: str) -> list[str]:
    sizes = [size for name, size in clone.sizes().items() if path == "." or name.startswith(f"{path}/")]
    if not sizes:
        raise WaysError(f"{pack.url} has no folder {path} at {clone.commit[:7]}; name the folder of ways")
    if len(sizes) > pins.MAX_FILES or sum(sizes) > MAX_BYTES:
        limit = f"{pins.MAX_FILES:,} files or {MAX_BYTES >> 20} MB"
        raise WaysError(f"{pack.url} holds more than {limit}; name the folder of ways with --path")
    draft = clone.scratch / "entry"
    ways = places.project_ways(draft)
    clone.write_out(path, ways)
    dropped = _drop_unsafe(ways)
    try:
        draft.rename(pack.entry)
    except OSError:
        if not pack.is_synced:  # otherwise another sync was first, with the same files
            raise
    return [f"{pack.name}: the link {name} leaves the pack, so it was left out" for name in dropped]


def _drop_unsafe(ways: Path) -> list[str]:
    """Remove the links that lead out, which are returned, and bytecode, which pins do not cover."""
    leaving = []
    bytecode = []
    for folder in tree.walk(ways, pins.MAX_FILES * 2):
        for child in (*folder.files, *folder.folders):
            if child.is_symlink() and tree.leaves(child.path, ways):
                leaving.append(folder.prefix + child.name)
            elif child.name.lower() == "__pycache__":
                bytecode.append(child.path)
        folder.drop_linked_folders()
    for name in leaving:
        (ways / name).unlink()
    for path in bytecode:
        if os.path.islink(path):
            os.unlink(path)
        else:
            shutil.rmtree(path, ignore_errors=True)
    return leaving
