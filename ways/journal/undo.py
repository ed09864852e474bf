"""The list of what calls have removed, and putting one entry back."""

import json
import os
import stat
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ways.base import files, git, places
from ways.base.errors import WaysError
from ways.base.stored import DAMAGED, restored
from ways.journal import copies, storage, versions
from ways.journal.repository import STASH
from ways.journal.versions import Version, Versions

_NAMED = 4
NO_COPY = "no copy was kept: it was too large, or there was no room"
IN_A_SANDBOX = "if a sandbox is the cause, run this outside the sandbox, or ask the user to run it"


@dataclass(frozen=True)
class LostTip:
    checkout: str
    name: str  # of the ref
    commit: str
    count: int  # of the commits that no ref reaches any more
    owners: list[str]

    @property
    def branch(self) -> str:
        return self.name.removeprefix("refs/heads/").removeprefix("refs/remotes/").partition(" ")[0]

    def __str__(self) -> str:
        if self.name.startswith(STASH):
            return f"the stash {self.commit[:8]}"
        return f"{self.count} commit{'s' * (self.count != 1)} of {self.branch} ({self.commit[:8]})"


@dataclass(frozen=True)
class Entry:
    project: str
    cause: str  # the tool whose call it was, and never its input
    files: Versions = field(default_factory=dict)
    tips: list[LostTip] = field(default_factory=list)
    at: float = field(default_factory=time.time)

    def names(self) -> str:
        named = [self.shown(path) for path in sorted(self.files)] + list(map(str, self.tips))
        more = f" and {len(named) - _NAMED:,} more" if named[_NAMED:] else ""
        return ", ".join(named[:_NAMED]) + more

    def shown(self, path: str) -> str:
        inside = path.removeprefix(f"{self.project}/")
        return places.pretty(Path(path)) if inside == path else inside


def add(entry: Entry) -> None:
    """An event that is answered twice, or two calls that ran side by side, make one entry. Raises OSError."""
    what = copies.name_of(storage.encoded({"files": entry.files, "tips": entry.tips}))[:16]
    folder = copies.folder() / "losses"
    repeated = list(folder.glob(f"*-{what}"))
    copies.write_even_if_full(folder / f"{time.time_ns()}-{what}", storage.encoded(vars(entry)))
    for path in repeated:
        path.unlink(missing_ok=True)


def entries(*roots: Path) -> list[Entry]:
    """Those of these folders, or of files in them, newest first."""
    folders = tuple(f"{os.path.realpath(root)}/" for root in roots)
    found = []
    for path in sorted((copies.folder() / "losses").glob("[0-9]*"), reverse=True):
        with suppress(OSError, *DAMAGED):
            entry = restored(Entry, json.loads(path.read_bytes()))
            where = [f"{entry.project}/", *entry.files, *(f"{tip.checkout}/" for tip in entry.tips)]
            is_here = folders[0].startswith(where[0]) or any(one.startswith(folders) for one in where)
            if is_here and time.time() - entry.at < copies.KEPT_SECONDS:
                found.append(entry)
    return found


def keep_what_is_there(entry: Entry) -> Entry | None:
    """Before a restore. Raises WaysError if something that it would overwrite cannot be kept."""
    there = {}
    for path, wanted in entry.files.items():
        now = versions.of(path) if wanted.is_kept else None
        content = versions.content_of(path) if now else None
        if now and (content is None or copies.name_of(content) != wanted.copy):
            check_writable()
            there[path] = versions.with_copy(path, now, content)
            if not there[path].is_kept:
                cause = f"no copy of {entry.shown(path)} can be kept"
                raise WaysError(f"{cause}, so nothing was restored; move it away first")
    if not there:
        return None
    kept = Entry(entry.project, "ways undo", there)
    add(kept)
    return kept


def restore_file(path: str, version: Version) -> None:
    """All at once, and only to the place that it came from. Raises WaysError or OSError."""
    content = version.content()
    if content is None:
        raise WaysError(NO_COPY)
    folder = os.path.dirname(path)
    if os.path.realpath(folder) != folder:
        raise WaysError("a link now leads its folder elsewhere; remove that link")
    if versions.is_folder(path):
        raise WaysError("a folder has taken its place; move that away")
    os.makedirs(folder, version.folder_mode | stat.S_IRWXU, exist_ok=True)
    draft = Path(folder, ".ways-undo")  # the next try removes what an interrupted one left
    draft.unlink(missing_ok=True)
    try:
        if stat.S_ISLNK(version.mode):
            draft.symlink_to(os.fsdecode(content))
        else:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(content)
            draft.chmod(stat.S_IMODE(version.mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def restore_tip(tip: LostTip) -> str:
    """Returns the name of a branch that has the commits. No branch that exists is moved."""
    wanted = [tip.branch] if tip.name.startswith("refs/heads/") else []
    for branch in (*wanted, f"undo/{tip.branch.replace('/', '-').lower()}-{tip.commit[:8]}"):
        ref = f"refs/heads/{branch}"
        said = git.run(tip.checkout, "update-ref", ref, tip.commit, "")
        if said.code == 0 or git.run(tip.checkout, "rev-parse", ref).stdout.strip() == tip.commit:
            return branch
    cause = said.stderr.strip()[-200:]
    raise WaysError(f"git could not make a branch at {tip.commit}: {cause}; {IN_A_SANDBOX}")


def check_writable() -> None:
    try:
        copies.write(copies.folder() / "writable", b"")
    except OSError as error:
        where = places.pretty(copies.folder())
        raise WaysError(f"{where} cannot be written ({files.cause(error)}); {IN_A_SANDBOX}") from None
