"""Characters that the model or a shell reads, and that a person who reviews the way cannot see."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ways.authoring.lint.problem import LintProblem, error
from ways.base import files, tree
from ways.base.errors import WaysError
from ways.catalog import sections
from ways.catalog.way import Included, Way

_MOST_LINES = 20  # in one file
_MOST_ENTRIES = 1_000  # of a way's folder
_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".awk", ".js", ".jq")
# Unicode's default-ignorable code points, the control characters, and the separators that editors hide.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    r"\u2028-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3"
    r"\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_JOINERS = "\u200c\u200d"
_DIRECTION_MARKS = "\u200e\u200f\u061c"
_EMOJI_STYLES = "\ufe0e\ufe0f"
_KEYCAP = "\u20e3"
_EMOJI_OUTSIDE_SYMBOLS = "\u203c\u2049\u2139\u3030\u303d"
# Arabic and its neighbours, the scripts of South and South-East Asia, and Mongolian.
_JOINING_SCRIPT = re.compile(r"[\u0590-\u109f\u1780-\u18af\ufb1d-\ufdff\ufe70-\ufefc]")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_MONGOLIAN = re.compile(r"[\u1800-\u18af]")


def _flag(region: str) -> str:
    return "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f"


_FLAGS = tuple(map(_flag, ("gbeng", "gbsct", "gbwls")))  # the only emoji that are made of tag characters


def check(way: Way) -> Iterator[LintProblem]:
    """`way` has its includes filled in."""
    for path in (way.path, *_scripts(way)):
        with suppress(OSError, WaysError):  # other checks report a file that cannot be read
            yield from _in_text(path, files.read_text(path), 1)
    for part in way.included or ():
        with suppress(OSError, WaysError):
            yield from _in_text(part.path, part.text, _first_line(part))


def _scripts(way: Way) -> list[Path]:
    """Its own, and those beside or above them that they may call."""
    own = list(filter(None, (way.scripts.macro_file, way.scripts.precheck, way.scripts.postcheck)))
    if not own:
        return []
    beside = []
    for folder in way.path.parents:
        if not folder.is_relative_to(way.layer.path):
            break
        for path in islice(folder.glob("*"), _MOST_ENTRIES):
            is_shared = folder == way.path.parent or path.name.startswith("_")
            if is_shared and path.suffix in _SCRIPT_SUFFIXES and not tree.leaves(path, way.layer.confined_to):
                beside.append(path)
    return [path for path in dict.fromkeys(own + beside) if os.path.isfile(path)]


def _first_line(part: Included) -> int:
    if part.line:
        return part.line
    text = files.read_text(part.path)
    return text.count("\n") - sections.body_of(text).lstrip("\n").count("\n") + 1


def _in_text(path: Path, text: str, first_line: int) -> Iterator[LintProblem]:
    if not _INVISIBLE.search(text):
        return
    told = 0
    for number, line in enumerate(text.split("\n"), first_line):
        places = _hidden_in(line)
        if places:
            yield error(path, number, _message(line, places))
            told += 1
        if told == _MOST_LINES:
            return


def _hidden_in(line: str) -> list[int]:
    for flag in _FLAGS:
        line = line.replace(flag, flag[0] * len(flag))
    return [found.start() for found in _INVISIBLE.finditer(line) if not _is_ordinary(line, found.start())]


def _message(line: str, places: list[int]) -> str:
    first = line[places[0]]
    name = f"U+{ord(first):04X} {unicodedata.name(first, '')}".rstrip()
    more = f", and {len(places) - 1:,} more on this line" if places[1:] else ""
    return (
        f"invisible character {name} at column {places[0] + 1}{more}; a reviewer cannot see it, so remove it"
    )


def _is_ordinary(line: str, at: int) -> bool:
    """Whether it does its usual job, between visible characters that need it."""
    mark, before, after = line[at], line[at - 1 : at], line[at + 1 : at + 2]
    if not before:
        return mark in _DIRECTION_MARKS and _is_right_to_left(after)
    if mark == "\u200d" and _is_emoji(after):
        return _is_emoji(before) or (before in _EMOJI_STYLES and _is_emoji(line[at - 2 : at - 1]))
    if _INVISIBLE.match(before):
        return False
    if mark in _JOINERS:
        return bool(_JOINING_SCRIPT.match(before) or _JOINING_SCRIPT.match(after))
    if mark in _EMOJI_STYLES:
        return _is_emoji(before) or after == _KEYCAP
    if mark in _DIRECTION_MARKS:
        return any(map(_is_right_to_left, line[max(0, at - 40) : at + 40]))
    if mark == "\u200b":
        return bool(_UNSPACED_SCRIPT.match(before) and _UNSPACED_SCRIPT.match(after))
    if _MONGOLIAN.match(mark):
        return bool(_MONGOLIAN.match(before))
    is_selector = unicodedata.name(mark, "").startswith("VARIATION SELECTOR")
    return is_selector and unicodedata.name(before, "").startswith(("CJK", "MYANMAR"))


def _is_emoji(character: str) -> bool:
    if not character or character.isascii():
        return False
    is_pictograph = "\U0001f000" <= character <= "\U0001faff"  # some are newer than Python's tables
    is_symbol = unicodedata.category(character) in ("So", "Sm")
    return is_pictograph or is_symbol or character in _EMOJI_OUTSIDE_SYMBOLS


def _is_right_to_left(character: str) -> bool:
    if not character or _INVISIBLE.match(character):
        return False
    return unicodedata.bidirectional(character) in ("R", "AL")
