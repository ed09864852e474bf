"""The one walker of folder trees: its order, links, loops and limit.

Links are followed, after every real folder, so that a thing with two names is met under its own.
A caller that must not follow one takes it out of `Folder.folders`, as with `os.walk`.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import TypeAlias

from ways.base.errors import WaysError

Child: TypeAlias = os.DirEntry[str]

GENERATED = (".git", "node_modules", ".venv", "__pycache__")  # no search of a project enters these


@dataclass
class Folder:
    path: str
    real: str
    prefix: str  # its place under the top: "" or "a/b/"
    above: tuple[str, ...] = ()  # the real paths of the folders that lead to it
    files: list[Child] = field(default_factory=list)  # all that is not a folder, dead links too
    folders: list[Child] = field(default_factory=list)  # those left here are entered
    error: OSError | None = None  # why it could not be listed

    def real_path(self, child: Child) -> str:
        if child.is_symlink():
            return os.path.realpath(child.path)
        return os.path.join(self.real, child.name)

    def drop_hidden(self) -> None:
        self.files = [child for child in self.files if not is_hidden(child.name)]
        self.folders = [child for child in self.folders if not is_hidden(child.name)]

    def drop_linked_folders(self) -> None:
        self.folders = [child for child in self.folders if not child.is_symlink()]

    def drop_generated(self) -> None:
        self.folders = [child for child in self.folders if child.name not in GENERATED]


class TooLarge(WaysError):
    """A walk passed its limit."""


def walk(top: str | Path, limit: int, every_name: bool = False) -> Iterator[Folder]:
    """Each real folder once; with `every_name`, once for each path to it that is not a loop."""
    pending = deque([Folder(str(top), os.path.realpath(top), "")])
    entered: set[str] = set()
    count = 0
    while pending:
        folder = pending.popleft()
        if folder.real in (folder.above if every_name else entered):
            continue
        entered.add(folder.real)
        _list(folder)
        count += len(folder.files) + len(folder.folders)
        if count > limit:
            raise TooLarge(f"{top} holds more than {limit:,} files; move the others out")
        yield folder
        above = (*folder.above, folder.real)
        for child in folder.folders:
            below = Folder(child.path, folder.real_path(child), f"{folder.prefix}{child.name}/", above)
            if child.is_symlink():
                pending.append(below)
            else:
                pending.appendleft(below)


def visible(top: Path, limit: int, follows: Callable[[str], bool]) -> Iterator[Folder]:
    """A walk without the hidden names, and without the links that `follows` refuses. The top may be one."""
    if not follows(str(top)):
        return
    for folder in walk(top, limit):
        folder.drop_hidden()
        for children in (folder.files, folder.folders):
            children[:] = [child for child in children if not child.is_symlink() or follows(child.path)]
        yield folder


def _list(folder: Folder) -> None:
    try:
        with os.scandir(folder.path) as listing:
            children = sorted(listing, key=attrgetter("name"))
    except OSError as error:
        folder.error = error
        return
    for child in children:
        is_folder = os.path.isdir(child.path) if child.is_symlink() else child.is_dir()
        if is_folder:
            folder.folders.append(child)
        else:
            folder.files.append(child)


def each_once(found: Iterable[tuple[Folder, Child]]) -> Iterator[tuple[Folder, Child]]:
    """Each real file once, under its own name if that is among them."""
    seen = set()
    for folder, child in sorted(found, key=lambda pair: pair[1].is_symlink()):
        real = folder.real_path(child)
        if real not in seen:
            seen.add(real)
            yield folder, child


def is_hidden(name: str) -> bool:
    return name.startswith(("_", "."))


def has_suffix(name: str, *suffixes: str) -> bool:
    """In any letter case."""
    return name.lower().endswith(suffixes)


def leaves(path: str | Path, project: Path | None) -> bool:
    """Whether a path's real place is outside a project to which it is confined."""
    if project is None:
        return False
    return not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(project))
