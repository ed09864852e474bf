"""A pack as a config file records it, and its place in the store."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ways.base import layer, places, worktree
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.problem import Problem
from ways.catalog import pack_source
from ways.catalog.fields import Field

MAX_PACKS = 100  # in one file
SYNC = "run `ways pack sync`"
KEYS = ("url", "ref", "path", "commit")
_NAME = re.compile(r"[a-z0-9_][a-z0-9._-]{0,99}")


@dataclass(frozen=True)
class Pack:
    owner: Layer  # whose config records it
    name: str
    url: str
    ref: str = ""  # empty for the default branch
    path: str = ""  # empty if the folder of ways is to be looked for
    commit: str = ""  # empty in a record written by hand, until the first sync
    line: int = 1
    url_with_login: str = field(default="", repr=False)  # as it was given; for git alone

    @property
    def location(self) -> str:
        return pack_source.located(self.url, base_of(self.owner))

    @property
    def source(self) -> str:
        """Stands for the repository and folder, so that a commit is served only for the URL that had it."""
        return hashlib.sha256(ascii((self.location, self.path)).encode()).hexdigest()[:32]

    @property
    def entry(self) -> Path:
        """Its folder in the store. That is laid out as a project is, so the same pins serve for both."""
        return places.pack_store() / f"{self.source}-{self.commit}"

    @property
    def is_synced(self) -> bool:
        return self.entry.is_dir()

    @property
    def layer(self) -> Layer:
        return layer.of_pack(self.owner, self.name, self.source, self.entry)

    def served(self) -> "Pack | None":
        """Itself or, until it is synced, the commit of it that was fetched last."""
        if self.is_synced:
            return self
        with suppress(OSError):
            if self.commit and (entries := list(places.pack_store().glob(f"{self.source}-*"))):
                last = max(entries, key=lambda entry: entry.stat().st_mtime_ns)
                return replace(self, commit=last.name.partition("-")[2])
        return None

    def unsynced(self) -> Problem:
        state = "has not been fetched, so its ways are missing"
        if served := self.served():
            state = f"has not been fetched at {self.commit[:7]}, so {served.commit[:7]} serves for now"
        return Problem(self.owner.config_file, self.line, f"the pack {self.name} {state}; {SYNC}")


def base_of(owner: Layer) -> Path:
    """Where a relative URL starts: the same folder for every worktree of a project."""
    if owner.top is None:
        return places.personal()
    return (worktree.main_checkout(owner.top) or owner.top) / owner.under


def checked(owner: Layer, name: str, written: dict[str, str], line: int = 1) -> Pack:
    url = written.get("url", "")
    if not url:
        raise WaysError("it has no url; add one")
    public = pack_source.public_url(url)
    ref = pack_source.ref(written.get("ref", ""))
    if not _NAME.fullmatch(name):
        raise WaysError("a pack's name is made of letters, digits, dots and dashes; choose another")
    path = pack_source.path(written.get("path", ""))
    commit = pack_source.commit(written.get("commit", ""))
    return Pack(owner, name, public, ref, path, commit, line, url)


def from_record(owner: Layer, name: str, entry: Field) -> Pack:
    written = {}
    for key, value in entry.mapping().items():
        if key not in KEYS:
            raise WaysError(f'unknown key "{key}"; a pack has {", ".join(KEYS)}')
        written[key] = value.word()
    return checked(owner, name, written, entry.line)
