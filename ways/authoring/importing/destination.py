"""Where imported ways go, and which files they may draw on."""

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ways.authoring.writing import Value
from ways.base import git_ignore, places
from ways.base.layer import Layer
from ways.hosts import history


def users_file() -> Path:
    return places.claude() / "CLAUDE.md"


@dataclass(frozen=True)
class Destination:
    root: Layer
    project: Path  # with no links in its path
    top: Path  # of the checkout, which is above the project's folder if that has nested ways

    @property
    def is_personal(self) -> bool:
        return self.root.name == "personal"

    @property
    def holds_home(self) -> bool:
        """Then being inside the project does not make a file the project's."""
        return Path(os.path.realpath(places.home())).is_relative_to(self.top)

    @cached_property
    def ignored(self) -> frozenset[str]:
        return git_ignore.all_ignored(self.top)

    @cached_property
    def loaded(self) -> set[Path]:
        """The project's files that are in every context anyway."""
        return history.always_loaded(self.project)

    def root_files(self) -> list[Path]:
        """The project's guides, and for personal ways the user's own too."""
        paths = [self.project / name for name in ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")]
        if self.is_personal:
            paths.append(users_file())
        return [path for path in paths if os.path.isfile(path)]

    def is_shared(self, path: Path) -> bool:
        """Whether a teammate's checkout would have it: inside the project, and not ignored by git."""
        for form in (Path(os.path.abspath(path)), Path(os.path.realpath(path))):
            if not form.is_relative_to(self.top) or ".git" in form.relative_to(self.top).parts:
                return False
            if any(str(step) in self.ignored for step in (form, *form.parents)):
                return False
        return True

    def include_path(self, path: Path) -> str:
        if path.is_relative_to(self.top) and not (self.is_personal and self.holds_home):
            return str(path.relative_to(self.top))
        return places.pretty(path)

    def only_here(self) -> dict[str, Value]:
        """Keeps a personal way that is about this project's files out of other projects."""
        if not self.is_personal:
            return {}
        return {"when": {"project": places.pretty(self.project)}}

    def origin(self, path: Path, part: str = "") -> str:
        """A path outside the project would put this machine's folder names into a shared file."""
        if self.is_personal:
            origin = places.pretty(path)
        elif path.is_relative_to(self.project):
            origin = str(path.relative_to(self.project))
        else:
            origin = f"{path.name} ({hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:8]})"
        if part:
            origin += f"#{part}"
        return "".join(char if char.isprintable() else "?" for char in origin)
