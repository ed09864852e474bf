"""A place that ways come from, with its rank and whether its scripts are trusted."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from ways.base import places

LayerName: TypeAlias = Literal["project", "personal", "shipped", "bundled"]
RANKS: tuple[LayerName, ...] = ("project", "personal", "shipped", "bundled")  # the first wins an id


@dataclass(frozen=True)
class Layer:
    name: LayerName
    path: Path  # the folder of ways
    trusted_by_default: bool = False  # the user wrote or installed it, so its scripts pass the gate
    folder: Path | None = None  # of a project's layer: whose `.claude` it is, and whose trust decides
    under: str = ""  # that folder's path from the top of its checkout; empty for the top
    confined_to: Path | None = None  # an untrusted project, whose links may not lead out of it

    @property
    def rank(self) -> int:
        return RANKS.index(self.name)

    @property
    def top(self) -> Path | None:
        """Of the checkout that a project's layer is in."""
        if self.folder and self.under:
            return self.folder.parents[self.under.count("/")]
        return self.folder

    @property
    def config_file(self) -> Path:
        """Of a project's layer."""
        return places.project_config(self.path.parents[1])

    def is_copy_of(self, other: "Layer") -> bool:
        """Whether both are the same folder of a project, in two checkouts."""
        return self.name == other.name == "project" and self.under == other.under


def of_project(top: Path, under: str, trusted: bool) -> Layer:
    folder = top / under
    confined_to = None if trusted else top
    return Layer("project", places.project_ways(folder), folder=folder, under=under, confined_to=confined_to)


def personal() -> Layer:
    return Layer("personal", places.personal() / "ways", trusted_by_default=True)


def shipped() -> Layer:
    return Layer("shipped", places.claude() / "hooks" / "ways", trusted_by_default=True)


def bundled() -> Layer:
    return Layer("bundled", places.bundled() / "ways", trusted_by_default=True)
