"""A file of JSON lines, read from the end or from an offset, so that its size does not matter."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ways.hosts.fields import mapping_from

LOOK_BACK = 16 << 20


def whole_lines(path: Path, start: int) -> Iterator[bytes]:
    """From an offset on, without a last line that is still being written."""
    with open(path, "rb") as file:
        file.seek(start)
        for line in file:
            if not line.endswith(b"\n"):
                return
            yield line


def from_end(path: Path | None, *needles: str, look_back: int = LOOK_BACK) -> Iterator[dict[str, Any]]:
    """The rows that have one of these keys or values, newest first. A half-written row is empty."""
    if path:
        quoted = tuple(json.dumps(needle).encode() for needle in needles)
        for _, line in lines_from_end(path, quoted, look_back):
            yield mapping_from(line)


def lines_from_end(
    path: Path, needles: tuple[bytes, ...], look_back: int = LOOK_BACK, before: int | None = None
) -> Iterator[tuple[int, bytes]]:
    """The lines that hold a needle, each with its offset."""
    with suppress(OSError), open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as file:
        end = file.seek(0, os.SEEK_END) if before is None else before
        floor = max(0, end - look_back)
        step, carried = 1 << 14, b""
        while end > floor:
            start = max(floor, end - step)
            block = os.pread(file.fileno(), end - start, start) + carried
            # The block's first line may begin in the block before it.
            whole_from = 0 if start == floor else (block.find(b"\n") + 1 or len(block))
            carried, stop = block[:whole_from], len(block)
            while (at := max(block.rfind(needle, whole_from, stop) for needle in needles)) >= 0:
                stop = block.rfind(b"\n", 0, at) + 1
                finish = block.find(b"\n", at) + 1 or len(block)
                yield start + stop, block[stop:finish]
            end, step = start, step * 2
