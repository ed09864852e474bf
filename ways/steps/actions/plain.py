"""file_transform: files as text or bytes."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ways.base import screen
from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.actions import disk
from ways.steps.frame import Frame, path_of
from ways.steps.values import StepResult

MAX_ATTACHED = 8 << 20
MAX_COPY = 1 << 30


def read_file(params: dict[str, Any], frame: Frame) -> StepResult:
    path = path_of(params["path"])
    data = disk.read(path, frame)
    content = disk.decoded(data, path, values.text(params.get("encoding", "utf-8"))).removeprefix("\ufeff")
    if "start_line" in params or "end_line" in params:
        lines = content.splitlines(keepends=True)
        first = values.integer(params.get("start_line", 1))
        last = values.integer(params.get("end_line", len(lines)))
        content = "".join(lines[max(first - 1, 0) : last])
    return StepResult({"path": str(path), "content": content, "size_bytes": len(data)}, content)


def read_files(params: dict[str, Any], frame: Frame) -> StepResult:
    """A file, or the text files of a folder or glob (hidden ones aside), each under its name."""
    path = path_of(params["path"])
    sections, size = {}, 0
    for name in _files_at(path, values.text(params["path"])):
        frame.check_time()
        data = disk.read(Path(name), frame, MAX_ATTACHED)
        if b"\0" in data[:8000]:
            continue
        size += len(data)
        if size > MAX_ATTACHED:
            raise WaysError(f"{path} holds more than {MAX_ATTACHED >> 20} MB of text; name fewer files")
        sections[name] = f"--- {screen.line(name)} ---\n{data.decode('utf-8-sig', 'replace')}"
    if not sections:
        raise WaysError(f"there is no text file at {path}")
    return StepResult({"paths": sorted(sections)}, "\n".join(sections[name] for name in sorted(sections)))


def _files_at(path: Path, written: str) -> Iterable[str]:
    if path.is_file():
        return [str(path)]
    pattern = f"{glob.escape(str(path))}/**" if path.is_dir() else os.path.expanduser(written)
    return filter(os.path.isfile, glob.iglob(pattern, recursive=True))


def _write(path: Path, content: bytes, params: dict[str, Any], frame: Frame, mode: int = 0o666) -> None:
    create_dirs = values.flag(params.get("create_dirs", False))
    overwrite = values.flag(params.get("overwrite", True))
    disk.replace(
        path, lambda: (content, None), frame, create_dirs=create_dirs, overwrite=overwrite, mode=mode
    )


def write_file(params: dict[str, Any], frame: Frame) -> StepResult:
    path, content = path_of(params["path"]), disk.encoded(values.text(params["content"]))
    _write(path, content, params, frame)
    return StepResult({"path": str(path), "bytes_written": len(content)}, str(path))


def copy_file(params: dict[str, Any], frame: Frame) -> StepResult:
    source, target = path_of(params["src"]), path_of(params["dst"])
    if target.is_dir():
        target /= source.name
    content = disk.read(source, frame, MAX_COPY)
    _write(target, content, params, frame, disk.mode_of(source))
    return StepResult({"src": str(source), "dst": str(target), "size": len(content)}, str(target))


def text_replace(params: dict[str, Any], frame: Frame) -> StepResult:
    find, replacement = (disk.encoded(values.text(params[key])) for key in ("find", "replace"))
    if not find:
        raise WaysError("find is empty; give the text to replace")

    def change(data: bytes, path: Path) -> tuple[bytes, int]:
        old, new = find, replacement
        if 0 < data.count(b"\r\n") == data.count(b"\n") and b"\r" not in old + new:
            old, new = old.replace(b"\n", b"\r\n"), new.replace(b"\n", b"\r\n")
        return data.replace(old, new), data.count(old)

    count = disk.edit(params, frame, change)
    return StepResult({"replacements": count}, str(count))
