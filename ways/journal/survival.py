"""Whether the work in one text lives on in another. An edit or a formatter leaves most of its words."""

import re
from collections import Counter

MOST = 0.5  # of the work's words
ALL = 1.0
_WORD = re.compile(rb"[\w\x80-\xff]+")
_LONGEST_TEXT = 2 << 20  # bytes; more is compared whole


def survives(work: bytes, base: bytes, now: bytes, share: float = MOST) -> bool:
    """`base` is what git has of the file, so only the lines in which `work` differs from it are at stake."""
    if now.startswith(work):
        return True
    if not now or b"\0" in work or max(len(work), len(now)) > _LONGEST_TEXT:
        return False
    old, then, present = _lines(base), _lines(work), _lines(now)
    if added := then - old:
        return _share_left(added, present - old) >= share
    return _share_left(old - then, old - present) >= share


def _lines(text: bytes) -> Counter[bytes]:
    return Counter(filter(None, (b" ".join(line.split()) for line in text.split(b"\n"))))


def _share_left(lines: Counter[bytes], among: Counter[bytes]) -> float:
    wanted = _words(lines)
    if not wanted:
        return 1.0 if lines <= among else 0.0
    return (wanted & _words(among)).total() / wanted.total()


def _words(lines: Counter[bytes]) -> Counter[bytes]:
    return Counter(_WORD.findall(b"\n".join(lines.elements()).lower()))
