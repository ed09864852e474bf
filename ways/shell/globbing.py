"""The files that a glob matches, with zsh's `**/` and its qualifiers for kinds of file."""

import glob
import os
import re
import stat
from collections.abc import Iterator

from ways.shell.rewriting import QUALIFIERS

_ANY_DEPTH = re.compile(r"(?<![^/])\*\*(\*?)/")
_KINDS = {".": stat.S_IFREG, "/": stat.S_IFDIR, "@": stat.S_IFLNK}


def search(word: str, folder: str) -> Iterator[str]:
    """Yields "" for each folder that it goes through, so that a limit on the count bounds the work.

    Qualifiers of age, size and order are not worked out, so they leave every match in.
    """
    pattern, _, qualifiers = word.removesuffix(QUALIFIERS).partition(QUALIFIERS)
    kind = re.match(r"[ND]*([./@])[^,]*$", qualifiers)
    for path in _search(pattern, folder, with_hidden="D" in qualifiers):
        if not path or not kind or _kind_of(os.path.join(folder, path)) == _KINDS[kind[1]]:
            yield path


def _kind_of(path: str) -> int:
    return stat.S_IFMT(os.lstat(path).st_mode) if os.path.lexists(path) else 0


def _search(pattern: str, folder: str, with_hidden: bool) -> Iterator[str]:
    deep = _ANY_DEPTH.search(pattern)
    if not deep:
        yield from glob.iglob(pattern, root_dir=folder, include_hidden=with_hidden)
        return
    start, rest = pattern[: deep.start()], pattern[deep.end() :]
    for top in _search(start, folder, with_hidden) if start else [""]:
        place = os.path.join(folder, top)
        for inner, names, _ in os.walk(place, followlinks=bool(deep[1])):
            names[:] = [name for name in names if with_hidden or not name.startswith(".")]
            yield ""
            reached = top + os.path.join(inner, "").removeprefix(place)
            yield from _search(glob.escape(reached) + rest, folder, with_hidden)
