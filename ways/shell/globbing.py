"""Looking for the files that a glob matches."""

import glob
import os
import re
from collections.abc import Iterator

from ways.shell.word import QUALIFIERS

_ANY_DEPTH = re.compile(r"(?<![^/])\*\*(\*?)/")
_KINDS = {".": "f", "/": "d", "@": "l"}


def search(word: str, folder: str) -> Iterator[str]:
    """The files that a glob matches, with zsh's `**/` and its qualifiers for kinds of file.

    Yields "" for each folder that it goes through, so that a limit on the count bounds the work.
    Qualifiers of age, size and order are not worked out, so they leave every match in.
    """
    pattern, _, qualifiers = word.removesuffix(QUALIFIERS).partition(QUALIFIERS)
    kind = re.match(r"[ND]*([./@])[^,]*$", qualifiers)
    for path in _search(pattern, folder, with_hidden="D" in qualifiers):
        if not path or not kind or kind_of(os.path.join(folder, path)) == _KINDS[kind[1]]:
            yield path


def kind_of(path: str) -> str:
    """As a letter of find's `-type`."""
    if os.path.islink(path):
        return "l"
    return "d" if os.path.isdir(path) else "f"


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
