"""The store of copies: each content once, unreadable as text, within limits of size and age."""

import hashlib
import os
import re
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path

from ways.base import files, places

MAX_FILE = 20 << 20
SMALL_FILE = 256 << 10
MAX_STORE = 500 * 10**6
_RESERVED = 100 * 10**6  # for small files, so that a folder of data cannot crowd out source code
KEPT_SECONDS = 7 * 86400
_UNNAMED_SECONDS = 60  # a new copy may not be named by any record yet
_BLOCK = 4096  # what the smallest file takes of a disk
_NAME = re.compile(rb"[0-9a-f]{64}")
_INVERTED = bytes(range(255, -1, -1))  # zlib leaves text as it is where it cannot shorten it

_used: dict[Path, tuple[int, float]] = {}  # bytes in the store, and when they were counted


def folder() -> Path:
    return places.state() / "journal"


def would_go_with(path: str) -> bool:
    """Whether deleting this folder, such as the home folder, deletes any copy of its files too."""
    return os.path.isdir(path) and folder().resolve().is_relative_to(path)


def name_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def put(content: bytes) -> str:
    """Returns the copy's name. Raises OSError if the disk or the store is full."""
    name = name_of(content)
    path = folder() / "copies" / name
    with suppress(FileNotFoundError):
        os.utime(path)
        return name
    packed = zlib.compress(content, 1).translate(_INVERTED)
    _make_room(len(packed) + _BLOCK)
    write(path, packed)
    return name


def get(name: str) -> bytes | None:
    try:
        content = zlib.decompress((folder() / "copies" / name).read_bytes().translate(_INVERTED))
    except (OSError, zlib.error):
        return None
    return content if name_of(content) == name else None


def make_folder(path: Path) -> None:
    for private in (places.state(), folder(), path):
        private.mkdir(mode=0o700, parents=True, exist_ok=True)


def write(path: Path, content: bytes) -> None:
    if not path.parent.is_dir():
        make_folder(path.parent)
    files.write(path, content, 0o600)


def reserve_room() -> None:
    with suppress(OSError):
        if not (folder() / "spare").exists():
            write(folder() / "spare", os.urandom(SMALL_FILE))


def write_even_if_full(path: Path, content: bytes) -> None:
    """Copies are of no use without the record of their loss."""
    try:
        write(path, content)
    except OSError:
        (folder() / "spare").unlink()
        write(path, content)


def _make_room(size: int) -> None:
    used, counted = _used.get(folder()) or (sum(map(_size, _listed("copies"))), 0.0)
    is_small = size <= SMALL_FILE
    limit = MAX_STORE if is_small else MAX_STORE - _RESERVED
    if used + size > limit and time.time() - counted > _UNNAMED_SECONDS:
        used, counted = tidy(wanted=_RESERVED if is_small else 0), time.time()
    fits = used + size <= limit
    _used[folder()] = used + size * fits, counted
    if not fits:
        raise OSError("the journal is full")


def tidy(wanted: int = 0) -> int:
    """Drop what is old or unnamed, and the oldest losses while room is `wanted`. Returns what is used."""
    for record in (*_listed("projects"), *_listed("losses")):
        with suppress(OSError):
            if time.time() - record.stat().st_mtime > KEPT_SECONDS:
                os.unlink(record)
    used = _sweep()
    for loss in _listed("losses")[:-1]:
        if used + wanted <= MAX_STORE:
            break
        Path(loss).unlink(missing_ok=True)
        used = _sweep()
    _used.pop(folder(), None)
    return used


def _sweep() -> int:
    named: set[bytes] = set()
    for record in (*_listed("projects"), *_listed("losses")):
        with suppress(FileNotFoundError):
            named.update(_NAME.findall(Path(record).read_bytes()))
    for copy in _listed("copies"):
        with suppress(OSError):
            if copy.name.encode() not in named and time.time() - copy.stat().st_mtime > _UNNAMED_SECONDS:
                os.unlink(copy)
    return sum(map(_size, _listed("copies")))


def _listed(name: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder() / name) as entries:
        return sorted(entries, key=lambda entry: entry.name)
    return []


def _size(entry: os.DirEntry[str]) -> int:
    with suppress(OSError):
        return entry.stat().st_size + _BLOCK
    return 0


def forget() -> bool:
    """Remove the whole journal. Returns whether there was one."""
    if not folder().exists():
        return False
    with tempfile.TemporaryDirectory(dir=places.state()) as bin_:
        folder().rename(f"{bin_}/journal")  # a daemon may be writing to it
    return True
