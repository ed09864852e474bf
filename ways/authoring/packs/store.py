"""The store of fetched packs. An entry appears whole or not at all, and never changes afterwards."""

import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ways.authoring.packs import git
from ways.base import places, tree
from ways.base.errors import WaysError
from ways.catalog import discovery
from ways.catalog.packs import Pack
from ways.trust import pins

MAX_BYTES = 100 << 20
_USUAL_FOLDERS = ("ways", ".claude/ways", "hooks/ways")


def fetch(pack: Pack, wanted: str) -> tuple[Pack, list[str]]:
    """The pack at a commit, which may be a shortened one, and the warnings."""
    known = replace(pack, commit=wanted)
    if known.is_synced:
        return known, []
    places.pack_store().mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=places.pack_store()) as scratch:
        clone, draft = git.Clone(pack, Path(scratch, "git")), Path(scratch, "entry")
        commit = clone.fetch(wanted)
        sizes = clone.sizes(commit)
        path = pack.path or _folder_of_ways(sizes)
        # Once a commit is recorded, a new path would make it another pack, which nobody has trusted.
        pack = replace(pack, commit=commit, path=pack.path if pack.commit else path)
        _require_fit(pack, path, sizes)
        clone.write_out(commit, path, places.project_ways(draft))
        dropped = _drop_unsafe(places.project_ways(draft))
        try:
            draft.rename(pack.entry)
        except OSError:
            if not pack.is_synced:  # otherwise another sync was first, with the same files
                raise
    return pack, [f"{pack.name}: the link {name} leaves the pack, so it was left out" for name in dropped]


def _folder_of_ways(names: Iterable[str]) -> str:
    texts = [name for name in names if tree.has_suffix(name, ".md")]
    for folder in _USUAL_FOLDERS:
        if any(name.startswith(f"{folder}/") for name in texts):
            return folder
    return "."


def _require_fit(pack: Pack, path: str, every_size: dict[str, int]) -> None:
    sizes = [size for name, size in every_size.items() if path == "." or name.startswith(f"{path}/")]
    if not sizes:
        raise WaysError(f"{pack.url} has no folder {path} at {pack.commit[:7]}; name the folder of ways")
    if len(sizes) > pins.MAX_FILES or sum(sizes) > MAX_BYTES:
        limit = f"{pins.MAX_FILES:,} files or {MAX_BYTES >> 20} MB"
        raise WaysError(f"{pack.url} holds more than {limit}; name the folder of ways with --path")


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


def ways_in(pack: Pack) -> dict[str, Path]:
    return {way.id: way.path for way in discovery.scan(pack.layer).ways.values()}


def changes(old: Pack, new: Pack) -> Iterator[tuple[str, str, str]]:
    """How each thing differs, with its kind and name. A commit that is not in the store counts as empty."""
    before, after = _contents(old), _contents(new)
    for kind, name in sorted(before | after, key=lambda thing: (thing[0] != "way", thing[1])):
        if (kind, name) not in before:
            yield "added", kind, name
        elif (kind, name) not in after:
            yield "removed", kind, name
        elif before[kind, name] != after[kind, name]:
            yield "changed", kind, name


def _contents(pack: Pack) -> dict[tuple[str, str], str]:
    """The digest of each way, script, and other file that is not prose."""
    contents = {("way", way_id): pins.digest(path) for way_id, path in ways_in(pack).items()}
    for name in pins.contents(pack.entry):
        if tree.has_suffix(name, ".md"):
            continue
        path = pack.entry / name
        kind = "script" if pins.is_entry_point(name) else "file"
        contents[kind, str(path.relative_to(pack.layer.path))] = pins.digest(path)
    return contents
