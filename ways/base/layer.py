"""A place that ways come from, with its rank and whether its scripts are trusted."""

from dataclasses import dataclass, replace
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
    confined_to: Path | None = None  # an untrusted project or a pack, whose links may not lead out of it
    is_strangers: bool = False  # an untrusted project's own or its pack, which cannot switch off a hold
    pack: str = ""  # its name, if this is a pack of the project's or the user's
    pack_source: str = ""  # stands for the pack's repository and folder, at any commit

    @property
    def rank(self) -> int:
        """A pack comes just below the ways of whoever records it."""
        return 2 * RANKS.index(self.name) + bool(self.pack)

    @property
    def label(self) -> str:
        return f"{self.name} pack {self.pack}" if self.pack else self.name

    @property
    def top(self) -> Path | None:
        """Of the checkout that a project's layer is in."""
        if self.folder and self.under:
            return self.folder.parents[self.under.count("/")]
        return self.folder

    @property
    def config_file(self) -> Path:
        """Of a project's own layer, or the personal one."""
        if self.name == "personal":
            return places.personal_config()
        return places.project_config(self.path.parents[1])

    def is_copy_of(self, other: "Layer") -> bool:
        """Whether both are the same folder of a project, in two checkouts."""
        if self.pack or other.pack:
            return False
        return self.name == other.name == "project" and self.under == other.under


def of_project(top: Path, under: str, trusted: bool) -> Layer:
    folder = top / under
    confined_to = None if trusted else top
    ways = places.project_ways(folder)
    return Layer(
        "project", ways, folder=folder, under=under, confined_to=confined_to, is_strangers=not trusted
    )


def of_pack(owner: Layer, name: str, source: str, entry: Path) -> Layer:
    """A pack's ways apply as its owner's do, but someone else wrote them."""
    ways = places.project_ways(entry)
    return replace(
        owner, path=ways, trusted_by_default=False, confined_to=ways, pack=name, pack_source=source
    )


def personal() -> Layer:
    return Layer("personal", places.personal() / "ways", trusted_by_default=True)


def shipped() -> Layer:
    return Layer("shipped", places.claude() / "hooks" / "ways", trusted_by_default=True)


def bundled() -> Layer:
    return Layer("bundled", places.bundled() / "ways", trusted_by_default=True)
