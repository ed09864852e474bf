"""What the person trusted: digests of a project's way and macro folders, and the places that they lead to."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeAlias

from ways.base import files, frontmatter, macro_files, places, tree
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.paths import real_path

Place: TypeAlias = tuple[str, str]  # a way or a link, and the private file or folder that it may reach

FORMAT = 2
MAX_FILES = 50_000
_MAX_TEXT = 200_000  # bytes of a file that is kept for the next diff
_DAMAGED = (OSError, ValueError, KeyError, TypeError, AttributeError, WaysError)
_ENTRY_POINTS = ("macro.sh", "macro.yaml", "precheck.sh", "precheck.py", "postcheck.sh")
_LITTER = re.compile(
    r"""(?x) (^|/) (
        \.DS_Store | Thumbs\.db | \._[^/]* | __pycache__/[^/]*\.pyc          # the system's and Python's
        | \.git(keep|ignore|attributes)
        | \.[^/]*\.(sw[a-p]|swx|un~|kate-swp) | 4913 | \.\#[^/]* | \#[^/]*\#   # editors'
        | [^/]*(~|\.bak|\.orig|\.rej|___jb_(tmp|old)___)
        | [^/]*\.golden\.jsonl                                               # test cases
    ) $"""
)
_TAKES_ANY_FILE = re.compile(r"/\*(?![.\w])")  # as in `for helper in lib/*`


def folder() -> Path:
    return places.state() / "trust"


def _hashed(project: Path) -> str:
    return hashlib.sha256(os.fsencode(real_path(project))).hexdigest()


def _pin_file(project: Path) -> Path:
    return folder() / f"{_hashed(project)}.json"


def is_pinned(project: Path) -> bool:
    return os.path.lexists(_pin_file(project))


def projects() -> list[Path]:
    """Every project that has pins."""
    found = []
    for path in folder().glob("*.json"):
        with suppress(*_DAMAGED):
            found.append(Path(json.loads(path.read_bytes())["project"]))
    return found


def forget(project: Path) -> None:
    _pin_file(project).unlink(missing_ok=True)
    _pin_file(project).with_suffix(".history").unlink(missing_ok=True)


def _shelf(project: Path | None) -> Path:
    """A name for the pins of a project's packs, or the user's. Nothing is kept at this path."""
    name = _hashed(project) if project else "personal"
    return Path(real_path(places.state() / "packs" / name))


def of(layer: Layer, project: Path | None) -> "Pins":
    """A pack's are kept for whoever records it, and outlast its commit."""
    root = layer.path.parents[1]
    return Pins(root, _shelf(project) / layer.pack_source if layer.pack else project or root)


def forget_packs(*owners: Path | None) -> None:
    shelves = set(map(_shelf, owners))
    for pinned in projects():
        if pinned.parent in shelves:
            forget(pinned)


def is_litter(name: str) -> bool:
    return _LITTER.search(name) is not None


def _is_markdown(name: str) -> bool:
    return tree.has_suffix(name, ".md")


def is_entry_point(name: str) -> bool:
    """Whether we would run this file ourselves, as opposed to a script running it."""
    if name.startswith(".claude/macros/"):
        return macro_files.is_macro(name)
    base = os.path.basename(name)
    return any(base == script or base.endswith(f".{script}") for script in _ENTRY_POINTS)


def contents(project: Path) -> list[str]:
    """Every file under the two folders, by every name that links give it, relative to the project."""
    try:
        return [*_names_under(project, ".claude/ways"), *_names_under(project, ".claude/macros")]
    except tree.TooLarge:
        message = f"more than {MAX_FILES:,} files under {project}/.claude to pin; use --no-pin"
        raise WaysError(message) from None


def _names_under(project: Path, top: str) -> list[str]:
    if not os.path.isdir(project / top):
        return [top] if os.path.lexists(project / top) else []
    names = []
    for found in tree.walk(project / top, MAX_FILES, every_name=True):
        if found.error:
            raise found.error  # what cannot be listed cannot be vouched for
        names += [f"{top}/{found.prefix}{child.name}" for child in found.files]
    return sorted(names, key=lambda name: name.split("/"))


def scripts(project: Path) -> list[Path]:
    return [project / name for name in contents(project) if is_entry_point(name)]


class Pins:
    """A project's files and what was trusted of them, looked at once however many scripts are asked about."""

    def __init__(self, project: Path, pinned_as: Path) -> None:
        """A worktree's files are compared with the pins of the same folder in its main checkout."""
        self.project = project
        self.digest = cache(lambda name: digest(project / name))
        self._pinned_as = pinned_as
        self._file = _pin_file(pinned_as)
        self.exist = os.path.lexists(self._file)

    @cached_property
    def names(self) -> list[str]:
        return contents(self.project)

    @cached_property
    def _stored(self) -> Any:
        return json.loads(self._file.read_bytes())

    @cached_property
    def _latest(self) -> "_Version":
        return _Version(self, self._stored)

    @cached_property
    def _history(self) -> tuple[list["_Version"], dict[str, str] | None]:
        """The earlier versions, and the texts of the latest.

        It is kept apart, so that a hook reads it only when a file differs from the pins. It counts only with
        the pins that it was written with, so it cannot outlive an `untrust`.
        """
        with suppress(*_DAMAGED):
            kept = json.loads(self._file.with_suffix(".history").read_bytes())
            if kept["pins"] == digest(self._file):
                return [_Version(self, record) for record in kept["earlier"]], dict(kept["texts"])
        return [], None

    @cached_property
    def _places(self) -> set[Place] | None:
        """None if the pins are older than the record of places, or cannot be read."""
        with suppress(*_DAMAGED):
            return {(asker, place) for asker, place in self._stored["places"]}
        return None

    def has_place(self, place: Place, path: Path) -> bool:
        """Pins with no places still know a linked way file, at `path`, by its frontmatter."""
        if self._places is not None:
            return place in self._places
        name = os.path.relpath(path, self.project)
        with suppress(*_DAMAGED):
            is_that_link = Path(name).is_relative_to(place[0]) and name in self._latest.files
            return is_that_link and not self._latest.frontmatter_differs(name)
        return False

    def changed_for(self, script: Path) -> str | None:
        """A file that bears on this script and differs from its latest pin.

        None if the script and all such files are as in any one trusted version, or if nothing is pinned.
        """
        if not self.exist:
            return None
        name = os.path.relpath(script, self.project)
        try:
            source = files.read_text(script)
            changed = self._latest.changed_for(name, source)
            if changed and all(version.changed_for(name, source) for version in self._history[0]):
                return changed
        except _DAMAGED:
            return "its record of digests (or a file that cannot be read)"
        return None

    def news(self) -> list[tuple[str, str, str]]:
        """Each file that differs from the last time: its name, its text then, and its text now."""
        _, before = self._history
        if before is None:
            return []
        now = self._texts()
        differing = [name for name in sorted({*before, *now}) if before.get(name) != now.get(name)]
        return [(name, before.get(name, ""), now.get(name, "")) for name in differing]

    def save(self, reached: Iterable[Place]) -> None:
        """Add the files as they are now to what is trusted."""
        earlier, _ = self._history
        with suppress(*_DAMAGED):
            earlier = [self._latest, *earlier]
        digests = {name: self.digest(name) for name in self.names}
        self._write(digests, sorted({*reached, *(self._places or ())}))
        others = [version for version in earlier if version.files != digests]
        records = [{"files": version.files, "frontmatter": version.frontmatter} for version in others]
        history = {"format": FORMAT, "pins": digest(self._file), "earlier": records, "texts": self._texts()}
        files.write(self._file.with_suffix(".history"), json.dumps(history), 0o600)

    def upgrade(self) -> None:
        """Write the same pins again, in today's format."""
        with suppress(*_DAMAGED):
            if self._stored["format"] < FORMAT:
                self._write(self._latest.files, None)

    def _write(self, digests: dict[str, str], reached: list[Place] | None) -> None:
        markdown = filter(_is_markdown, digests)
        as_pinned = [name for name in markdown if digests[name] == digest(self.project / name)]
        record = {
            "format": FORMAT,
            "project": real_path(self._pinned_as),
            "files": digests,
            "frontmatter": {name: _frontmatter_digest(self.project / name) for name in as_pinned},
            "places": reached,
        }
        files.write(self._file, json.dumps(record, indent=1), 0o600)

    def _texts(self) -> dict[str, str]:
        """What a person must read to judge the scripts: they, their helpers and their ways' frontmatter."""
        scripts = list(filter(is_entry_point, self.names))
        sources = "\n".join(map(self._text, scripts))
        found = {}
        for name in self.names:
            if _could_be_run(name, sources):
                found[name] = self._text(name)
            elif _is_markdown(name) and any(_stands_beside(name, script) for script in scripts):
                found[name] = self._text(name)
                with suppress(WaysError):
                    parts = frontmatter.split(found[name])
                    found[name] = parts.block if parts else ""
        return found

    def _text(self, name: str) -> str:
        """A link may lead to a private file, which is neither copied nor shown."""
        path = self.project / name
        if not tree.leaves(path, self.project):
            with suppress(OSError, WaysError):
                return files.read_text(path, _MAX_TEXT)
        return f"(not shown; its digest is {self.digest(name)})"


class _Version:
    """The digests that the person trusted together on one occasion, against the files as they are now."""

    def __init__(self, now: Pins, record: dict[str, dict[str, str]]) -> None:
        self._now = now
        self.files = dict(record["files"])
        self.frontmatter = dict(record.get("frontmatter", {}))

    @cached_property
    def _way_folders(self) -> set[str]:
        names = (*self.files, *self._now.names)
        return {os.path.dirname(name) for name in names if is_entry_point(name) or _owns_folder(name)}

    @cached_property
    def _suspects(self) -> list[str]:
        """The files that differ or, being text, may."""
        names = {*self.files, *self._now.names}
        return sorted(name for name in names if _is_markdown(name) or self._differs(name))

    def _differs(self, name: str) -> bool:
        return self.files.get(name) != self._now.digest(name)

    def frontmatter_differs(self, name: str) -> bool:
        path = self._now.project / name
        return self._differs(name) and self.frontmatter.get(name, "") != _frontmatter_digest(path)

    def changed_for(self, script: str, source: str) -> str | None:
        """The file whose change stops the script, whose text is `source`."""
        if self._differs(script):
            return script
        for other in self._suspects:
            if _could_be_run(other, source):
                if self._differs(other) and _bears_on(other, script, self._way_folders, source):
                    return other
            elif _is_markdown(other) and _stands_beside(other, script) and self.frontmatter_differs(other):
                return other
        return None


def _owns_folder(name: str) -> bool:
    folder, base = os.path.split(name.lower())
    return base in ("way.md", f"{os.path.basename(folder)}.md")


def _stands_beside(markdown: str, script: str) -> bool:
    """Whether this could be the script's way, whose triggers and `env:` decide what the script does."""
    folder, base = os.path.split(script)
    if base in _ENTRY_POINTS:
        return os.path.dirname(markdown) == folder
    return markdown[:-3] == f"{folder}/{base.rsplit('.', 2)[0]}"


def _could_be_run(name: str, source: str) -> bool:
    """By a script with this text. Prose counts only if it is named; litter also if a glob may take it."""
    base = os.path.basename(name)
    if base in source:
        return True
    if _is_markdown(name):
        return False
    if not is_litter(name):
        return True
    is_hidden = base.startswith(".") or "/__pycache__/" in name
    return not is_hidden and _TAKES_ANY_FILE.search(source) is not None


def _bears_on(other: str, script: str, way_folders: set[str], source: str) -> bool:
    """Everything does except, as a rule, the scripts and helpers of other ways."""
    folder, base = os.path.split(script)
    if ".." in source or ".claude" in source:
        return True
    if is_entry_point(other) and not other.endswith(".py"):  # which may as well be a script's helper
        return os.path.dirname(other) == folder and base in _ENTRY_POINTS
    owners = [owner for owner in way_folders if other.startswith(f"{owner}/")]
    if not owners or other.startswith(f"{folder}/"):
        return True
    nearest_owner = max(owners, key=len)
    return script.startswith(f"{nearest_owner}/")


def _frontmatter_digest(path: Path) -> str:
    """Empty for a file that has none."""
    try:
        parts = frontmatter.split(files.read_text(path))
    except FileNotFoundError:
        return ""
    except (OSError, WaysError):
        return digest(path)
    return hashlib.sha256(parts.block.encode()).hexdigest() if parts else ""


def digest(path: Path) -> str:
    try:
        if not path.is_file():
            return "not a file"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"
