"""What the person trusted: digests of a project's way and macro folders, and the places that they lead to."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ways.base import files, frontmatter, macro_files, places, tree
from ways.base.errors import WaysError
from ways.base.paths import real_path

Place: TypeAlias = tuple[str, str]  # a way or a link, and the private file or folder that it may reach
Record: TypeAlias = dict[str, dict[str, str]]  # the digests of one version: of "files" and of "frontmatter"

FORMAT = 2
MAX_FILES = 50_000
_MAX_TEXT = 200_000  # bytes of a file that is kept for the next diff
_DAMAGED = (OSError, ValueError, KeyError, TypeError, AttributeError, WaysError)
_ENTRY_POINTS = ("macro.sh", "macro.yaml", "precheck.sh", "precheck.py", "postcheck.sh")
_LITTER = re.compile(
    r"""(?x) (^|/) (
        \.DS_Store | Thumbs\.db | \._[^/]* | __pycache__/[^/]*\.pyc          # the system's and Python's
        | \.[^/]*\.(sw[a-p]|swx|un~|kate-swp) | 4913 | \.\#[^/]* | \#[^/]*\#   # editors'
        | [^/]*(~|\.bak|\.orig|\.rej|___jb_(tmp|old)___)
        | [^/]*\.golden\.jsonl                                               # test cases
    ) $"""
)
_TAKES_ANY_FILE = re.compile(r"/\*(?![.\w])")  # as in `for helper in lib/*`


def folder() -> Path:
    return places.state() / "trust"


def _pin_file(project: Path) -> Path:
    name = hashlib.sha256(os.fsencode(real_path(project))).hexdigest()
    return folder() / f"{name}.json"


def is_pinned(project: Path) -> bool:
    return os.path.lexists(_pin_file(project))


def projects() -> Iterator[Path]:
    """Every project that has pins."""
    for path in folder().glob("*.json"):
        with suppress(*_DAMAGED):
            yield Path(json.loads(path.read_bytes())["project"])


class History(NamedTuple):
    """Kept beside the pins, so that a hook reads it only when a file differs from them."""

    earlier: list[Record]
    texts: dict[str, str] | None  # of the version that was trusted last


def _history_file(project: Path) -> Path:
    return _pin_file(project).with_suffix(".history")


def history(pinned_as: Path) -> History:
    """It counts only with the pins that it was written with, so it cannot outlive an `untrust`."""
    with suppress(*_DAMAGED):
        kept = json.loads(_history_file(pinned_as).read_bytes())
        if kept["pins"] == digest(_pin_file(pinned_as)):
            return History(list(map(_as_record, kept["earlier"])), dict(kept["texts"]))
    return History([], None)


def _as_record(stored: Record) -> Record:
    return {"files": dict(stored["files"]), "frontmatter": dict(stored.get("frontmatter", {}))}


def _latest(pinned_as: Path) -> Record:
    return _as_record(json.loads(_pin_file(pinned_as).read_bytes()))


def save(project: Path, pinned_as: Path | None = None, reached: Iterable[Place] = ()) -> None:
    """Add the files as they are now to what is trusted."""
    pinned_as = pinned_as or project
    earlier = history(pinned_as).earlier
    with suppress(*_DAMAGED):
        earlier.insert(0, _latest(pinned_as))
    reached = {*reached, *(Comparison(project, pinned_as).places or ())}
    digests = {name: digest(project / name) for name in contents(project)}
    _write(project, digests, pinned_as, sorted(reached))
    kept = {
        "format": FORMAT,
        "pins": digest(_pin_file(pinned_as)),
        "earlier": [record for record in earlier if record["files"] != digests],
        "texts": texts(project),
    }
    files.write(_history_file(pinned_as), json.dumps(kept), 0o600)


def texts(project: Path) -> dict[str, str]:
    """What a person must read to judge the scripts: they, their helpers and their ways' frontmatter."""
    names = contents(project)
    scripts = {name: _text(project, name) for name in names if is_entry_point(name)}
    sources = "\n".join(scripts.values())
    found = {}
    for name in names:
        is_passed_over = _is_markdown(name) or (is_litter(name) and not _may_glob(name, sources))
        if not is_passed_over or os.path.basename(name) in sources:
            found[name] = _text(project, name)
        elif _is_markdown(name) and any(_stands_beside(name, script) for script in scripts):
            text = _text(project, name)
            with suppress(WaysError):
                parts = frontmatter.split(text)
                text = parts.block if parts else ""
            found[name] = text
    return found


def _text(project: Path, name: str) -> str:
    """A link may lead to a private file, which is neither copied nor shown."""
    path = project / name
    if not tree.leaves(path, project):
        with suppress(OSError, WaysError):
            return files.read_text(path, _MAX_TEXT)
    return f"(not shown; its digest is {digest(path)})"


def upgrade(project: Path) -> None:
    """Write the same pins again, in today's format."""
    with suppress(*_DAMAGED):
        record = json.loads(_pin_file(project).read_bytes())
        if record["format"] < FORMAT:
            _write(project, dict(record["files"]), project, None)


def _write(project: Path, digests: dict[str, str], pinned_as: Path, reached: list[Place] | None) -> None:
    frontmatter_digests = {}
    for name, pinned in digests.items():
        is_as_pinned = _is_markdown(name) and pinned == digest(project / name)
        if is_as_pinned:
            frontmatter_digests[name] = _frontmatter_digest(project / name)
    record = {
        "format": FORMAT,
        "project": real_path(pinned_as),
        "files": digests,
        "frontmatter": frontmatter_digests,
        "places": reached,
    }
    files.write(_pin_file(pinned_as), json.dumps(record, indent=1), 0o600)


def is_litter(name: str) -> bool:
    return _LITTER.search(name) is not None


def _is_markdown(name: str) -> bool:
    return tree.has_suffix(name, ".md")


def forget(project: Path) -> None:
    _pin_file(project).unlink(missing_ok=True)
    _history_file(project).unlink(missing_ok=True)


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


class Comparison:
    """A project's files against its pins, looked at once however many scripts are asked about."""

    def __init__(self, project: Path, pinned_as: Path) -> None:
        """A worktree's files are compared with the pins of the same folder in its main checkout."""
        self._project = project
        self._pinned_as = pinned_as
        self._digest = cache(lambda name: digest(project / name))

    @cached_property
    def _names(self) -> list[str]:
        return contents(self._project)

    @cached_property
    def _latest(self) -> "_Version":
        return _Version(self._project, _latest(self._pinned_as), self._names, self._digest)

    @cached_property
    def _earlier(self) -> list["_Version"]:
        records = history(self._pinned_as).earlier
        return [_Version(self._project, record, self._names, self._digest) for record in records]

    @cached_property
    def places(self) -> set[Place] | None:
        """None if the pins are older than the record of places, or cannot be read."""
        with suppress(*_DAMAGED):
            record = json.loads(_pin_file(self._pinned_as).read_bytes())
            return {(asker, place) for asker, place in record["places"]}
        return None

    def has_place(self, place: Place, path: Path) -> bool:
        """Pins with no places still know a linked way file, at `path`, by its frontmatter."""
        if self.places is not None:
            return place in self.places
        name = os.path.relpath(path, self._project)
        with suppress(*_DAMAGED):
            is_that_link = Path(name).is_relative_to(place[0])
            return is_that_link and self._latest.has_frontmatter(name)
        return False

    def news(self) -> list[tuple[str, str, str]]:
        """Each file that differs from the last time: its name, its text then, and its text now."""
        before = history(self._pinned_as).texts
        if before is None:
            return []
        now = texts(self._project)
        differing = [name for name in sorted({*before, *now}) if before.get(name) != now.get(name)]
        return [(name, before.get(name, ""), now.get(name, "")) for name in differing]

    def changed_for(self, script: Path) -> str | None:
        """A file that bears on this script and differs from its latest pin.

        None if the script and all such files are as in any one trusted version, or if nothing is pinned.
        """
        if not is_pinned(self._pinned_as):
            return None
        name = os.path.relpath(script, self._project)
        try:
            source = files.read_text(script)
            changed = self._latest.changed_for(name, source)
        except _DAMAGED:
            return "its record of digests (or a file that cannot be read)"
        if changed and all(version.changed_for(name, source) for version in self._earlier):
            return changed
        return None


class _Version:
    """Today's files against those that the person trusted together on one occasion."""

    def __init__(self, project: Path, record: Record, names: list[str], digest: Callable[[str], str]) -> None:
        self._project = project
        self._record = record
        self._names = names
        self._digest = digest

    def has_frontmatter(self, name: str) -> bool:
        return name in self._record["files"] and not self._frontmatter_differs(name)

    @cached_property
    def _found(self) -> tuple[set[str], list[str]]:
        """The folders that have a way or a script, and the files that differ or, being text, may."""
        names = {*self._record["files"], *self._names}
        folders = {os.path.dirname(name) for name in names if is_entry_point(name) or _owns_folder(name)}
        return folders, sorted(name for name in names if _is_markdown(name) or self._differs(name))

    def _differs(self, name: str) -> bool:
        return self._record["files"].get(name) != self._digest(name)

    def _frontmatter_differs(self, name: str) -> bool:
        if not self._differs(name):
            return False
        return self._record["frontmatter"].get(name, "") != _frontmatter_digest(self._project / name)

    def changed_for(self, script: str, source: str) -> str | None:
        if self._differs(script):
            return script
        folders, suspects = self._found
        return next((other for other in suspects if self._stops(other, script, folders, source)), None)

    def _stops(self, other: str, script: str, folders: set[str], source: str) -> bool:
        """Whether a change to the file `other` stops the script, whose text is `source`."""
        is_named = os.path.basename(other) in source
        if _is_markdown(other) and not is_named:
            return _stands_beside(other, script) and self._frontmatter_differs(other)
        if is_litter(other) and not is_named and not _may_glob(other, source):
            return False
        return _bears_on(other, script, folders, source) and self._differs(other)


def _owns_folder(name: str) -> bool:
    folder, base = os.path.split(name.lower())
    return base in ("way.md", f"{os.path.basename(folder)}.md")


def _stands_beside(markdown: str, script: str) -> bool:
    """Whether this could be the script's way, whose triggers and `env:` decide what the script does."""
    folder, base = os.path.split(script)
    if base in _ENTRY_POINTS:
        return os.path.dirname(markdown) == folder
    return markdown[:-3] == f"{folder}/{base.rsplit('.', 2)[0]}"


def _may_glob(litter: str, source: str) -> bool:
    is_hidden = os.path.basename(litter).startswith(".") or "/__pycache__/" in litter
    return not is_hidden and _TAKES_ANY_FILE.search(source) is not None


def _bears_on(other: str, script: str, way_folders: set[str], source: str) -> bool:
    """Everything does except, as a rule, the scripts and helpers of other ways."""
    folder, base = os.path.split(script)
    if other == script or ".." in source or ".claude" in source:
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
