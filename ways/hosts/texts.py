"""Recognising our own text, or a file's, in what a host has recorded."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ways.hosts.host import Change

_TITLE = re.compile(r"\[(?:way|check|finding): .+\](?=\n)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)  # a host may take these out of a memory file


def ways_in(texts: Iterable[str], place: int) -> list[Change]:
    return [Change("way", title, place) for text in texts for title in _TITLE.findall(text)]


def holds(loaded: str, wanted: str) -> bool:
    return _comparable(wanted) in _comparable(loaded)


@lru_cache(256)
def _comparable(text: str) -> str:
    return " ".join(_COMMENT.sub("", text).split())
