"""Reading a person's file with a bound, and replacing one safely."""

import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ways.base.errors import WaysError

TEXT_LIMIT = 1 << 20


class TooLong(WaysError):
    """A limit of ours, and no fault of the file."""


def read_text(path: Path, limit: int = TEXT_LIMIT) -> str:
    """A regular file's text, with no BOM and with LF line ends. Never blocks on a FIFO."""
    with open(
        path,
        encoding="utf-8-sig",
        errors="replace",
        opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK),
    ) as file:
        found = os.fstat(file.fileno())
        if not stat.S_ISREG(found.st_mode):
            raise WaysError("not a regular file; replace or remove it")
        if found.st_size > limit:
            raise TooLong(f"{found.st_size:,} bytes is over the limit of {limit:,}; split or shorten it")
        text = file.read(limit)
    if "\0" in text[:100]:
        raise WaysError("not UTF-8 text (it may be UTF-16); save it as UTF-8")
    return text


def text_or_empty(path: Path, limit: int = TEXT_LIMIT) -> str:
    """For a file whose absence or damage needs no message."""
    try:
        return read_text(path, limit)
    except (OSError, WaysError):
        return ""


def cause(error: Exception) -> str:
    """Why a file could not be read, for a message that already names the file."""
    return (error.strerror if isinstance(error, OSError) else None) or str(error)


def write(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Replace a file all at once. A link stays a link and an existing file keeps its mode."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(mode=0o700 if mode == 0o600 else 0o777, parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(6).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            with suppress(FileNotFoundError):
                os.fchmod(file.fileno(), stat.S_IMODE(target.stat().st_mode))
            file.write(content.encode() if isinstance(content, str) else content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Serialise read-change-write of a file. The lock is on its folder, which outlives the rename."""
    folder = os.open(os.path.dirname(os.path.realpath(path)), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
