"""What a glob may call a file: its path in the project, under ~, from / or in an added folder."""

import os
from functools import cached_property
from pathlib import Path

from ways.base.paths import real_path
from ways.base.project import Project

_MAX_CLIMB = 40  # folders


class FileNames:
    def __init__(self, file: str, project: Project, under: str) -> None:
        """`under` is the nested folder that a way's paths start from, or empty for the root."""
        self._file = file
        self._root = project.checked_out(under)
        self.in_project = _under((self._root, project.root / under), file)
        self._from_root = file.lstrip("/")

    def all(self) -> set[str]:
        if self.in_project:
            return {self.in_project, self._from_root, *self._from_home}
        return {self._from_root, *self._from_home, *self._in_added_folder}

    def for_glob(self, glob: str, of_project: bool) -> list[str]:
        """`of_project` is whether the glob is the project's own, and so speaks of the project's folders."""
        glob = glob.removeprefix("!")
        if glob.startswith("~/"):
            return self._from_home
        if self.in_project and is_absolute(glob, self._root):
            return [self.in_project, self._from_root]
        if self.in_project:
            return [self.in_project]
        if of_project or glob.startswith(("/", "./")):
            return [self._from_root]
        return [self._from_root, *self._in_added_folder]

    @cached_property
    def _from_home(self) -> list[str]:
        home = os.path.expanduser("~").rstrip("/") + "/"
        if self._file.startswith(home):
            return ["~/" + self._file.removeprefix(home)]
        relative = _under((Path(home),), self._file) if not self.in_project else None
        return [f"~/{relative}"] if relative else []

    @cached_property
    def _in_added_folder(self) -> list[str]:
        """The file's path from each folder that could have been added to the session.

        No event says which were, so this climbs to the file's checkout or to a folder around the project.
        """
        file = Path(self._file)
        names = []
        for folder in file.parents[:_MAX_CLIMB]:
            names.append(str(file.relative_to(folder)))
            if self._root.is_relative_to(folder) or os.path.exists(folder / ".git"):
                break
        return names


def is_absolute(glob: str, project: Path) -> bool:
    """Whether a leading slash can mean the file system's root. `/app/**` prefers the project's own `app`."""
    if not glob.startswith("/"):
        return False
    first, _, rest = glob[1:].partition("/")
    return bool(rest) and os.path.isdir(f"/{first}") and not os.path.lexists(project / first)


def _under(roots: tuple[Path, ...], file: str) -> str | None:
    """A file's path under the first root that holds it. Either may be named through a link."""
    for resolve in (os.fspath, real_path):
        resolved = resolve(file)
        for root in roots:
            prefix = resolve(root).rstrip("/") + "/"
            if resolved.startswith(prefix):
                return resolved.removeprefix(prefix)
    return None
