"""The one gate before any execution of a project's file, and whom the person has trusted with private files.

Nothing inside a project can open it.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from shlex import quote
from typing import Literal, NamedTuple

from ways.base import places, screen, tree, worktree
from ways.base.errors import WaysError
from ways.base.layer import Layer, of_project
from ways.base.paths import real_path
from ways.base.project import NEVER_NESTED, has_our_files, project_around
from ways.trust import pins, trust_list
from ways.trust.pins import Pins, Place

_MAX_SEARCHED = 5_000_000  # entries


class Refusal(NamedTuple):
    state: Literal["untrusted", "changed", "failed"]
    note: str  # for the model, in the place of the script's output
    cause: str
    fix: str

    @property
    def notice(self) -> str:
        """For the person."""
        return f"{self.cause}. {self.fix[0].upper()}{self.fix[1:]}."


class _Doubt(NamedTuple):
    """The heart of a refusal, whichever script it is about."""

    state: Literal["untrusted", "changed"]
    note: str
    cause: str


class TrustEntry(NamedTuple):
    """Why a folder is trusted."""

    listed: Path  # the folder itself, the top of its checkout, or either in the main checkout
    pinned_as: Path  # the folder whose pins its files are compared with


class Standing:
    """How far the person has trusted a layer. Its scripts and its private files go by the same rules."""

    def __init__(self, layer: Layer, needs_pins: bool = False) -> None:
        """`needs_pins` where the agent's sandbox can write the project, and a script would run outside it."""
        self._layer = layer
        self._needs_pins = needs_pins or places.SANDBOX_WRITES in os.environ
        self._entry = _entry_for(layer.top, layer.under) if layer.top else None
        # Pins count only while their project is on the list. The user's own packs need no project.
        self._is_pinned = bool(self._entry if layer.top else layer.pack) and self.pins.exist

    @cached_property
    def pins(self) -> Pins:
        """What the files of a project's layer, or of a pack, are compared with."""
        return pins.of(self._layer, self._entry.pinned_as if self._entry else self._layer.folder)

    @property
    def command(self) -> str:
        """What trusts the layer as it is now; empty if nothing can."""
        layer, entry = self._layer, self._entry
        if not layer.top:
            return "ways trust --personal" if layer.pack else ""
        by_name = entry.listed == entry.pinned_as if entry else _entry_for(layer.top, "")
        folder = layer.folder if by_name and not layer.pack else layer.top
        return f"ways trust {quote(str(folder))}"

    def may_send(self, place: Place, path: Path) -> bool:
        """Whether a way may send this private file."""
        return self.pins.has_place(place, path) if self._is_pinned else not self._without_pins()

    def refusal(self, script: Path) -> Refusal | None:
        """Why a script of this layer may not run, or None if it may."""
        layer = self._layer
        if layer.trusted_by_default:
            return None
        doubt = self._against_pins(script) if self._is_pinned else self._without_pins()
        if not doubt:
            entry = None if layer.pack else self._entry
            if entry and self._is_pinned and not trust_list.is_marked(entry.listed):
                adopt_older_pins()
            return None
        if layer.pack:
            name = f"{os.path.relpath(script, layer.path)} of the pack {layer.pack}"
            fix = f"read {places.pretty(script)}, then run `{self.command}`"
            note = f"Note: this way's macro was skipped ({doubt.note})"
        elif layer.top:
            name = os.path.relpath(script, layer.top)
            fix = f"read it, then run `{self.command}`"
            note = f"Note: Project-local macro skipped ({doubt.note})"
        else:
            name = places.pretty(script)
            fix = "move it to your own ways"
            note = "Note: this way's macro is not trusted."
        if doubt.state == "untrusted":
            return Refusal(doubt.state, note, f"{name} was not run, because {doubt.cause}", fix)
        return Refusal(doubt.state, note, f"{name} is not trusted: {doubt.cause}", fix)

    def _against_pins(self, script: Path) -> _Doubt | None:
        changed = self.pins.changed_for(script)
        if not changed:
            return None
        if self._layer.pack:
            cause = f"{changed.removeprefix('.claude/ways/')} changed since you trusted that pack"
            return _Doubt("changed", "it changed after its pack was trusted", cause)
        is_itself = changed == os.path.relpath(script, self.pins.project)
        what = "it" if is_itself else os.path.join(self._layer.under, changed)
        cause = f"{what} changed since you trusted this project"
        return _Doubt("changed", "it changed after the project was trusted", cause)

    def _without_pins(self) -> _Doubt | None:
        """None only for a project that is trusted whatever it holds. A pack never is."""
        top = self._layer.top
        if self._layer.pack:
            return _Doubt("untrusted", "its pack is not trusted", "that pack is not trusted")
        if not top:
            return _Doubt("untrusted", "", "nothing vouches for its folder")
        if not self._entry and _entry_for(top, ""):
            cause = "its folder is new since you trusted this project, or git ignores it"
            return _Doubt("changed", "its folder was not trusted with the project", cause)
        if not self._entry:
            note = f"add {screen.line(str(top))} to {places.pretty(places.trust_list())} to enable"
            return _Doubt("untrusted", note, "this project is not trusted")
        if trust_list.is_marked(self._entry.listed):
            cause = f"its pins are not in {places.pretty(pins.folder())}"
            return _Doubt("changed", "the record of what was trusted is missing", cause)
        if self._needs_pins:
            cause = "the project has no pins, and this agent can write to it from its sandbox"
            return _Doubt("changed", "the project is trusted without pins", cause)
        return None


def refusal(script: Path, layer: Layer, needs_pins: bool = False) -> Refusal | None:
    return Standing(layer, needs_pins).refusal(script)


def _entry_for(top: Path, under: str) -> TrustEntry | None:
    """A folder is trusted by name, or with the top of its checkout. A worktree follows its main checkout."""
    for checkout in filter(None, (top, worktree.main_checkout(top))):
        counterpart = checkout / under
        if trust_list.is_listed(counterpart):
            return TrustEntry(counterpart, counterpart)
        if not under or not trust_list.is_listed(checkout):
            continue
        if pins.is_pinned(checkout) or trust_list.is_marked(checkout):
            is_covered = pins.is_pinned(counterpart)
        else:
            is_covered = _is_projects_own(top, top / under)
        if is_covered:
            return TrustEntry(checkout, counterpart)
    return None


def _is_projects_own(top: Path, folder: Path) -> bool:
    """A folder that git ignores holds downloads or build output."""
    from ways.base import git_ignore  # running a process needs slow imports

    return bool(worktree.git_folder(str(top))) and not git_ignore.is_ignored(top, folder)


def _placed(folder: Path) -> tuple[Path, str]:
    """The top of the checkout that a folder is nested in, and its path from there."""
    project = project_around(folder)
    if folder in project.nested:
        return project.root, project.under(folder)
    return folder, ""


def entry_of(folder: Path) -> TrustEntry | None:
    return _entry_for(*_placed(folder))


def is_trusted(folder: Path) -> bool:
    return entry_of(folder) is not None


def project_layer(folder: Path) -> Layer:
    return layer_under(*_placed(folder))


def layer_under(top: Path, under: str) -> Layer:
    return of_project(top, under, trusted=_entry_for(top, under) is not None)


def variables(folder: Path) -> dict[str, str]:
    """For a pinned project's scripts. Pins leave `__pycache__` out, so Python must not run what is in it."""
    entry = entry_of(folder)
    if pins.is_pinned(entry.pinned_as if entry else folder):
        return {"PYTHONPYCACHEPREFIX": str(places.cache() / "bytecode")}
    return {}


def covered_by(top: Path) -> list[Path]:
    """The folders that trusting this one trusts: itself and, from the top of a checkout, the nested ones.

    None that git ignores. This searches the whole repository, which the hook never does.
    """
    from ways.base import git_ignore  # running a process needs slow imports

    if _placed(top)[1]:
        return [top]
    found = set()
    for folder in tree.walk(top, _MAX_SEARCHED):
        folder.drop_linked_folders()
        folder.folders = [child for child in folder.folders if child.name not in NEVER_NESTED]
        if not folder.prefix:
            # Build output can be most of a tree. Asking git at every level would cost more than it saves.
            ignored = git_ignore.ignored(top, map(Path, folder.folders))
            folder.folders = [child for child in folder.folders if Path(child) not in ignored]
        elif os.path.lexists(f"{folder.path}/.git"):
            folder.folders = []
        elif has_our_files(folder.path):
            found.add(Path(folder.path))
    return [top, *sorted(found - git_ignore.ignored(top, found))]


def grant(project: Path, pin: bool, covered: Mapping[Path, Iterable[Place]] | None = None) -> None:
    """`covered` has the folders that the person was shown, each with the private places that it reaches."""
    real = real_path(project)
    if "\n" in real or "\r" in real or real != real.strip():
        raise WaysError(f"{real!r} cannot be a line of the trust list; rename the folder")
    pinned = (covered or {project: ()}) if pin else {}
    # Pins first: a listed project with neither pins nor a mark is trusted whatever it holds.
    for folder, reached in pinned.items():
        Pins(folder, folder).save(reached)
    trust_list.edit(project, listed=True, pinned=pin)
    _forget_pins(project, but=pinned)


def _forget_pins(project: Path, but: Iterable[Path] = ()) -> None:
    """Its own, and those of the nested folders that were trusted only with it."""
    real = Path(real_path(project))
    nested = [folder for folder in pins.projects() if real in folder.parents and _placed(folder)[0] == real]
    kept = {Path(real_path(folder)) for folder in but}
    for folder in {real, *nested} - kept:
        if folder == real or not trust_list.is_listed(folder):
            pins.forget(folder)


def adopt_older_pins() -> None:
    """Pins of format 1 have no mark in the list, and no digest of a way's frontmatter. Give them both."""
    for project in filter(pins.is_pinned, trust_list.unmarked()):
        with suppress(OSError, WaysError):  # they go on working as they are
            Pins(project, project).upgrade()
            trust_list.edit(project, listed=True, pinned=True)


def revoke(project: Path) -> None:
    if trust_list.is_listed(project):
        trust_list.edit(project, listed=False, pinned=False)
    _forget_pins(project)
    if project.is_dir():
        pins.forget_packs(*(folder for folder in covered_by(project) if not is_trusted(folder)))
