"""Recognising our own text, or a file's, in what a host has recorded."""

import re
from functools import lru_cache

_TITLE = re.compile(r"\[(?:way|check|finding): .+\](?=\n)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)  # a host may take these out of a memory file


def titles_in(text: str) -> list[str]:
    return _TITLE.findall(text)


def holds(loaded: str, wanted: str) -> bool:
    return _comparable(wanted) in _comparable(loaded)


@lru_cache(256)
def _comparable(text: str) -> str:
    return " ".join(_COMMENT.sub("", text).split())
