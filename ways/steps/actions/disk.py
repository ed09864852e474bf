"""How file actions read and write: bounded, locked, all at once, and only in memory for a dry run."""

import os
import stat
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from ways.base import files
from ways.base.errors import WaysError
from ways.steps.frame import Frame, path_of

MAX_BYTES = 64 << 20
T = TypeVar("T")


def read(path: Path, frame: Frame, limit: int = MAX_BYTES) -> bytes:
    planned = frame.run.unwritten.get(os.path.realpath(path))
    if planned is not None:
        return planned
    found = path.stat()
    if not stat.S_ISREG(found.st_mode):
        raise WaysError(f"{path} is not a regular file")
    if found.st_size > limit:
        raise WaysError(f"{path} is over the limit of {limit >> 20} MB; use a command for it")
    return path.read_bytes()


def decoded(data: bytes, path: Path, encoding: str = "utf-8") -> str:
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise WaysError(f"{path} is not {encoding} text ({error}); save it as UTF-8") from None


def encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeError:
        raise WaysError("the value is not valid UTF-8, so nothing was written") from None


def replace(
    path: Path,
    make: Callable[[], tuple[bytes | None, T]],
    frame: Frame,
    *,
    create_dirs: bool = False,
    overwrite: bool = True,
    mode: int = 0o666,
) -> T:
    """Under the lock, write the bytes that `make` gives, if any, and return its other value."""
    real = Path(os.path.realpath(path))
    if not real.parent.is_dir() and not create_dirs:
        raise WaysError(f"there is no folder {real.parent}; create it first")
    if not frame.run.dry:
        real.parent.mkdir(parents=True, exist_ok=True)
    with nullcontext() if frame.run.dry else files.locked(real):
        if not overwrite and (real.exists() or str(real) in frame.run.unwritten):
            raise WaysError(f"{path} already exists; remove it, or set overwrite to true")
        if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
            raise WaysError(f"{path} is read-only or not a regular file, so it was left as it is")
        content, outcome = make()
        if content is not None and frame.run.dry:
            frame.run.unwritten[str(real)] = content
        elif content is not None:
            files.write(real, content, mode)
    return outcome


def edit(params: dict[str, Any], frame: Frame, change: Callable[[bytes, Path], tuple[bytes, T]]) -> T:
    """Change `input_file` in place, or into `output_file`, which is then no more public than its source."""
    source = path_of(params["input_file"])
    target = path_of(params.get("output_file") or params["input_file"])

    def make() -> tuple[bytes | None, T]:
        before = read(source, frame)
        if b"\0" in before[:100]:
            raise WaysError(f"{source} is not UTF-8 text (it may be UTF-16); save it as UTF-8")
        after, outcome = change(before, source)
        return (None if after == before and target == source else after), outcome

    return replace(target, make, frame, mode=mode_of(source))


def mode_of(path: Path) -> int:
    return path.stat().st_mode & 0o777 if path.exists() else 0o666
