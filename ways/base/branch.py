"""The branch that is checked out, from git's own files. Running git would cost more than the whole hook."""

import io
import os
from pathlib import Path

from ways.base.worktree import checkout_around, text_of

_BRANCHES = "refs/heads/"
_IN_REFTABLE = "refs/heads/.invalid"  # what the HEAD file names when the real HEAD is in a reftable
_SYMBOLIC = 3  # the type of a reftable record that names another ref; types 0 to 2 hold that many hashes
_READ_LIMIT = 1 << 16  # refs are sorted, so HEAD is among the first


def current(folder: Path) -> str | None:
    """None outside a checkout, and when HEAD is detached."""
    checkout = checkout_around(folder)
    if not checkout:
        return None
    git_folder = checkout.git_folder
    target = text_of(git_folder / "HEAD").removeprefix("ref: ")
    if target == _IN_REFTABLE:
        target = _head_in_stack(git_folder / "reftable")
    if not target.startswith(_BRANCHES):
        return None
    return target.removeprefix(_BRANCHES)


def _head_in_stack(stack: Path) -> str:
    """The ref that HEAD names in the newest table that has it."""
    for name in reversed(text_of(stack / "tables.list").split()):
        if not os.path.isfile(stack / name):
            return ""
        try:
            with open(stack / name, "rb") as table:
                target = _head_in_table(table.read(_READ_LIMIT))
        except (OSError, ValueError):
            return ""
        if target is not None:
            return target
    return ""


def _head_in_table(table: bytes) -> str | None:
    """Empty if HEAD is detached; None if this table does not say. See git-scm.com/docs/reftable."""
    header_size = {b"REFT\1": 24, b"REFT\2": 28}.get(table[:5])
    if not header_size:
        raise ValueError("not a reftable")
    hash_size = 32 if table[24:header_size] == b"s256" else 20
    if table[header_size : header_size + 1] != b"r":
        return None
    block = table[: int.from_bytes(table[header_size + 1 : header_size + 4])]
    records_end = len(block) - 2 - 3 * int.from_bytes(block[-2:])  # a list of offsets closes the block
    records = io.BytesIO(block)
    records.seek(header_size + 4)
    name = b""
    while name < b"HEAD" and records.tell() < records_end:
        shared_prefix = _number(records)
        suffix_size, value_type = divmod(_number(records), 8)
        name = name[:shared_prefix] + records.read(suffix_size)
        _number(records)  # the update index
        target = b""
        if value_type == _SYMBOLIC:
            target = records.read(_number(records))
        else:
            records.read(value_type * hash_size)
        if name == b"HEAD":
            return target.decode(errors="replace")
    return None


def _number(records: io.BytesIO) -> int:
    """One of git's variable-length integers."""
    number = -1
    for _ in range(8):
        (byte,) = records.read(1)
        number = ((number + 1) << 7) | (byte & 0x7F)
        if byte < 0x80:
            return number
    raise ValueError("a number without an end")
