"""The one gate before any execution of a project's file, and whom the person has trusted with private files.

Nothing inside a project can open it.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from shlex import quote
from typing import Literal, NamedTuple

from ways.base import places, screen, worktree
from ways.base.errors import WaysError
from ways.base.layer import Layer, of_project
from ways.base.paths import real_path
from ways.base.project import project_around
from ways.trust import pack_trust, pins, trust_list

# The project that the agent can write to. We set it for a script, and so for any `ways` that it starts.
SANDBOX_WRITES = "WAYS_SANDBOX_WRITES"


class Refusal(NamedTuple):
    state: Literal["untrusted", "changed", "failed"]
    note: str  # for the model, in the place of the script's output
    cause: str
    fix: str

    @property
    def notice(self) -> str:
        """For the person."""
        return f"{self.cause}. {self.fix[0].upper()}{self.fix[1:]}."


class TrustEntry(NamedTuple):
    """Why a folder is trusted."""

    listed: Path  # the folder itself, the top of its checkout, or either in the main checkout
    pinned_as: Path  # the folder whose pins its files are compared with


class Consent(NamedTuple):
    """Which private files a layer's ways may send."""

    fix: str  # for any other
    pinned: pins.Comparison | None = None
    to_any: bool = False

    def covers(self, place: pins.Place, path: Path) -> bool:
        return self.pinned.has_place(place, path) if self.pinned else self.to_any


def consent(layer: Layer, needs_pins: bool) -> Consent:
    """By the rules for the layer's scripts."""
    if layer.pack:
        return Consent(f"run `{command_for(layer)}`", pack_comparison(layer))
    folder, top = layer.folder, layer.top
    if folder is None or top is None:
        return Consent("move the way to your own ways")
    entry = _entry_for(top, layer.under)
    fix = f"run `ways trust {quote(str(_to_trust(folder, top, entry)))}`"
    if not entry:
        return Consent(fix)
    if pins.is_pinned(entry.pinned_as):
        return Consent(fix, pins.Comparison(folder, entry.pinned_as))
    return Consent(fix, to_any=not trust_list.is_marked(entry.listed) and not _must_pin(needs_pins))


def _to_trust(folder: Path, top: Path, entry: TrustEntry | None) -> Path:
    """What to give `ways trust` for a folder's new files."""
    by_name = entry.listed == entry.pinned_as if entry else _entry_for(top, "")
    return folder if by_name else top


def _must_pin(needs_pins: bool) -> bool:
    return needs_pins or SANDBOX_WRITES in os.environ


def refusal(
    script: Path, layer: Layer, compared: pins.Comparison | None = None, needs_pins: bool = False
) -> Refusal | None:
    """Why a script of this layer may not run, or None if it may.

    `needs_pins` where the agent's sandbox can write the project, and the script would run outside it.
    """
    if layer.trusted_by_default:
        return None
    if layer.pack:
        return _pack_refusal(script, layer, compared or pack_comparison(layer))
    folder, top = layer.folder, layer.top
    if folder is None or top is None:
        cause = f"{places.pretty(script)} was not run, because nothing vouches for its folder"
        return Refusal(
            "untrusted", "Note: this way's macro is not trusted.", cause, "move it to your own ways"
        )
    name = os.path.relpath(script, top)
    entry = _entry_for(top, layer.under)
    fix = f"read it, then run `ways trust {quote(str(_to_trust(folder, top, entry)))}`"
    if not entry:
        return _unlisted(name, top, fix)
    if not pins.is_pinned(entry.pinned_as):
        return _unpinned(name, entry, fix, _must_pin(needs_pins))
    compared = compared or pins.Comparison(folder, entry.pinned_as)
    changed = compared.changed_for(script)
    if changed:
        note = "Note: Project-local macro skipped (it changed after the project was trusted)"
        what = os.path.join(layer.under, changed)
        cause = (
            f"{name} is not trusted: {'it' if what == name else what} changed since you trusted this project"
        )
        return Refusal("changed", note, cause, fix)
    adopt_older_pins([entry.listed])
    return None


def _unpinned(name: str, entry: TrustEntry, fix: str, needs_pins: bool) -> Refusal | None:
    if trust_list.is_marked(entry.listed):
        note = "Note: Project-local macro skipped (the record of what was trusted is missing)"
        cause = f"{name} is not trusted: its pins are not in {places.pretty(pins.folder())}"
        return Refusal("changed", note, cause, fix)
    if needs_pins:
        note = "Note: Project-local macro skipped (the project is trusted without pins)"
        cause = (
            f"{name} is not trusted: the project has no pins, and this agent can write to it from its sandbox"
        )
        return Refusal("changed", note, cause, fix)
    return None


def _pack_refusal(script: Path, pack: Layer, compared: pins.Comparison | None) -> Refusal | None:
    """A pack's scripts are always pinned, however its project is trusted."""
    name = f"{os.path.relpath(script, pack.path)} of the pack {pack.pack}"
    fix = f"read {places.pretty(script)}, then run `{command_for(pack)}`"
    if compared is None:
        note = "Note: this way's macro was skipped (its pack is not trusted)"
        return Refusal("untrusted", note, f"{name} was not run, because that pack is not trusted", fix)
    changed = compared.changed_for(script)
    if not changed:
        return None
    note = "Note: this way's macro was skipped (it changed after its pack was trusted)"
    cause = (
        f"{name} is not trusted: {changed.removeprefix('.claude/ways/')} changed since you trusted that pack"
    )
    return Refusal("changed", note, cause, fix)


def pack_comparison(pack: Layer) -> pins.Comparison | None:
    """None if the pack has not been trusted, or its project is not."""
    project = None
    if pack.top:
        entry = _entry_for(pack.top, pack.under)
        if not entry:
            return None
        project = entry.pinned_as
    if not pack_trust.is_pinned(pack, project):
        return None
    return pack_trust.comparison(pack, project)


def command_for(pack: Layer) -> str:
    return f"ways trust {quote(str(pack.top))}" if pack.top else "ways trust --personal"


def _unlisted(name: str, top: Path, fix: str) -> Refusal:
    if _entry_for(top, ""):
        note = "Note: Project-local macro skipped (its folder was not trusted with the project)"
        cause = f"{name} is not trusted: its folder is new since you trusted this project, or git ignores it"
        return Refusal("changed", note, cause, fix)
    listing = places.pretty(places.trust_list())
    note = f"Note: Project-local macro skipped (add {screen.line(str(top))} to {listing} to enable)"
    cause = f"{name} was not run, because this project is not trusted"
    return Refusal("untrusted", note, cause, fix)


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
            is_covered = bool(worktree.git_folder(str(top))) and _is_projects_own(top, top / under)
        if is_covered:
            return TrustEntry(checkout, counterpart)
    return None


def _is_projects_own(top: Path, folder: Path) -> bool:
    """A folder that git ignores holds downloads or build output."""
    from ways.base import git_ignore  # running a process needs slow imports

    return not git_ignore.is_ignored(top, folder)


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


def comparison(folder: Path) -> pins.Comparison:
    entry = entry_of(folder)
    return pins.Comparison(folder, entry.pinned_as if entry else folder)


def variables(folder: Path) -> dict[str, str]:
    """For a pinned project's scripts. Pins leave `__pycache__` out, so Python must not run what is in it."""
    entry = entry_of(folder)
    if pins.is_pinned(entry.pinned_as if entry else folder):
        return {"PYTHONPYCACHEPREFIX": str(places.cache() / "bytecode")}
    return {}


def covered_by(project: Path) -> list[Path]:
    """The folders that trusting this one trusts: itself and, from the top of a checkout, the nested ones."""
    from ways.trust.nested_search import every_nested  # running a process needs slow imports

    is_nested = bool(_placed(project)[1])
    return [project] if is_nested else [project, *every_nested(project)]


def grant(project: Path, pin: bool, covered: Mapping[Path, Iterable[pins.Place]] | None = None) -> None:
    """`covered` has the folders that the person was shown, each with the private places that it reaches."""
    real = real_path(project)
    if "\n" in real or "\r" in real or real != real.strip():
        raise WaysError(f"{real!r} cannot be a line of the trust list; rename the folder")
    pinned = (covered or {project: ()}) if pin else {}
    # Pins first: a listed project with neither pins nor a mark is trusted whatever it holds.
    for folder, reached in pinned.items():
        pins.save(folder, reached=reached)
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


def adopt_older_pins(projects: Iterable[Path] | None = None) -> None:
    """Pins of format 1 have no mark in the list, and no digest of a way's frontmatter. Give them both."""
    with suppress(OSError, WaysError):  # they go on working as they are
        for project in _pinned_without_mark() if projects is None else projects:
            if trust_list.is_listed(project) and not trust_list.is_marked(project):
                pins.upgrade(project)
                trust_list.edit(project, listed=True, pinned=True)


def _pinned_without_mark() -> list[Path]:
    """Asked at each session's start, so the pins are read only if the list gives a reason."""
    if not any(pins.is_pinned(Path(folder)) for folder in trust_list.unmarked()):
        return []
    return list(pins.projects())


def revoke(project: Path) -> None:
    if trust_list.is_listed(project):
        trust_list.edit(project, listed=False, pinned=False)
    _forget_pins(project)
    if project.is_dir():
        pack_trust.forget(*(folder for folder in covered_by(project) if not is_trusted(folder)))
