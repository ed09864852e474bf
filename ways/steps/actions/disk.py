"""file_transform: files as text or bytes.

Every file action reads and writes through here: bounded, locked, all at once, and in memory for a dry run.
"""

import glob
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ways.base import files, screen
from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.frame import Frame, path_of
from ways.steps.values import StepResult

MAX_BYTES = 64 << 20
MAX_ATTACHED = 8 << 20
MAX_COPY = 1 << 30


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


@contextmanager
def _locked(path: Path, params: dict[str, Any], frame: Frame) -> Iterator[Path]:
    """The real path of a file that may be written."""
    create_dirs = values.flag(params.get("create_dirs", False))
    overwrite = values.flag(params.get("overwrite", True))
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
        yield real


def _store(real: Path, content: bytes, frame: Frame, source: Path | None = None) -> None:
    """A new file is no more public than its source."""
    if frame.run.dry:
        frame.run.unwritten[str(real)] = content
    else:
        files.write(real, content, source.stat().st_mode & 0o777 if source else 0o666)


@contextmanager
def editing(params: dict[str, Any], frame: Frame) -> Iterator[bytearray]:
    """The bytes of `input_file`. What they are changed to is written back, or to `output_file`."""
    source = path_of(params["input_file"])
    target = path_of(params.get("output_file") or params["input_file"])
    with _locked(target, params, frame) as real:
        before = read(source, frame)
        if b"\0" in before[:100]:
            raise WaysError(f"{source} is not UTF-8 text (it may be UTF-16); save it as UTF-8")
        data = bytearray(before)
        yield data
        if data != before or target != source:
            _store(real, bytes(data), frame, source)


def read_file(params: dict[str, Any], frame: Frame) -> StepResult:
    path = path_of(params["path"])
    data = read(path, frame)
    content = decoded(data, path, values.text(params.get("encoding", "utf-8"))).removeprefix("\ufeff")
    if "start_line" in params or "end_line" in params:
        lines = content.splitlines(keepends=True)
        first = values.integer(params.get("start_line", 1))
        last = values.integer(params.get("end_line", len(lines)))
        content = "".join(lines[max(first - 1, 0) : last])
    return StepResult({"path": str(path), "content": content, "size_bytes": len(data)}, content)


def read_files(params: dict[str, Any], frame: Frame) -> StepResult:
    """A file, or the text files of a folder or glob (hidden ones aside), each under its name."""
    path = path_of(params["path"])
    pattern = os.path.expanduser(values.text(params["path"]))
    if path.is_dir():
        pattern = f"{glob.escape(str(path))}/**"
    matches = [str(path)] if path.is_file() else glob.iglob(pattern, recursive=True)
    sections, size = {}, 0
    for name in filter(os.path.isfile, matches):
        frame.check_time()
        data = read(Path(name), frame, MAX_ATTACHED)
        if b"\0" in data[:8000]:
            continue
        size += len(data)
        if size > MAX_ATTACHED:
            raise WaysError(f"{path} holds more than {MAX_ATTACHED >> 20} MB of text; name fewer files")
        sections[name] = f"--- {screen.line(name)} ---\n{data.decode('utf-8-sig', 'replace')}"
    if not sections:
        raise WaysError(f"there is no text file at {path}")
    return StepResult({"paths": sorted(sections)}, "\n".join(sections[name] for name in sorted(sections)))


def write_file(params: dict[str, Any], frame: Frame) -> StepResult:
    path, content = path_of(params["path"]), encoded(values.text(params["content"]))
    with _locked(path, params, frame) as real:
        _store(real, content, frame)
    return StepResult({"path": str(path), "bytes_written": len(content)}, str(path))


def copy_file(params: dict[str, Any], frame: Frame) -> StepResult:
    source, target = path_of(params["src"]), path_of(params["dst"])
    if target.is_dir():
        target /= source.name
    content = read(source, frame, MAX_COPY)
    with _locked(target, params, frame) as real:
        _store(real, content, frame, source)
    return StepResult({"src": str(source), "dst": str(target), "size": len(content)}, str(target))


def text_replace(params: dict[str, Any], frame: Frame) -> StepResult:
    old, new = (encoded(values.text(params[key])) for key in ("find", "replace"))
    if not old:
        raise WaysError("find is empty; give the text to replace")
    with editing(params, frame) as data:
        if 0 < data.count(b"\r\n") == data.count(b"\n") and b"\r" not in old + new:
            old, new = old.replace(b"\n", b"\r\n"), new.replace(b"\n", b"\r\n")
        count = data.count(old)
        data[:] = data.replace(old, new)
    return StepResult({"replacements": count}, str(count))
