"""Characters that the model or a shell reads, and that a person who reviews the way cannot see."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ways.base import files, tree
from ways.base.errors import WaysError
from ways.base.problem import Problem
from ways.catalog import sections
from ways.catalog.way import Included, Way

_MOST_LINES = 20  # in one file
_MOST_ENTRIES = 1_000  # of a way's folder
_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".awk", ".js", ".jq")
# Unicode's default-ignorable code points, the control characters, and the separators that editors hide.
_INVISIBLE = (
    r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    r"\u2028-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3"
    r"\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_EMOJI = r"[\xa9\xae\u203c\u2049\u2122\u2139\u2190-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
# Arabic and its neighbours, the scripts of South and South-East Asia, and Mongolian.
_JOINING = r"[\u0590-\u109f\u1780-\u18af\ufb1d-\ufdff\ufe70-\ufefc]"
_UNSPACED = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
_WITH_VARIANTS = r"[\u1000-\u109f\u3400-\u9fff\uaa60-\uaa7f\uf900-\ufaff\U00020000-\U0003ffff]"
# England, Scotland and Wales have the only emoji that are made of tag characters.
_FLAG_TAGS = ["".join(chr(0xE0000 + ord(tag)) for tag in f"gb{land}\x7f") for land in ("eng", "sct", "wls")]
# Where one does its usual job, straight after a visible character.
_ORDINARY = (
    rf"(?<={_EMOJI})[\ufe0e\ufe0f]?\u200d(?={_EMOJI})",  # joins two emoji
    rf"(?<={_EMOJI})[\ufe0e\ufe0f]",  # chooses an emoji's style
    r"(?<=.)[\ufe0e\ufe0f](?=\u20e3)",  # or a keycap's
    rf"(?<={_JOINING})[\u200c\u200d]|(?<=.)[\u200c\u200d](?={_JOINING})",  # joins letters, or parts them
    rf"(?<={_UNSPACED})\u200b(?={_UNSPACED})",  # parts two words
    rf"(?<={_WITH_VARIANTS})[\ufe00-\ufe0d\U000e0100-\U000e01ef]",  # chooses a Han or Burmese letter's form
    r"(?<=[\u1800-\u18af])[\u180b-\u180f]",  # or a Mongolian one's
    rf"(?<=\U0001f3f4)(?:{'|'.join(_FLAG_TAGS)})",
)
_DIRECTION_MARKS = "\u200e\u200f\u061c"


def check(way: Way) -> Iterator[Problem]:
    """`way` has its includes filled in."""
    for path in (way.path, *_scripts(way)):
        with suppress(OSError, WaysError):  # other checks report a file that cannot be read
            yield from islice(_in_text(path, files.read_text(path), 1), _MOST_LINES)
    for part in way.included or ():
        with suppress(OSError, WaysError):
            yield from islice(_in_text(part.path, part.text, _first_line(part)), _MOST_LINES)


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


def _in_text(path: Path, text: str, first_line: int) -> Iterator[Problem]:
    if not re.search(_INVISIBLE, text):
        return
    # Each ordinary one becomes a space, so that the columns stay.
    text = re.sub(rf"(?<!{_INVISIBLE})(?:{'|'.join(_ORDINARY)})", lambda hit: " " * len(hit[0]), text)
    for number, line in enumerate(text.split("\n"), first_line):
        found = [hit.start() for hit in re.finditer(_INVISIBLE, line)]
        hidden = [at for at in found if not _gives_direction(line, at)]
        if hidden:
            first = line[hidden[0]]
            name = f"U+{ord(first):04X} {unicodedata.name(first, '')}".rstrip()
            more = f", and {len(hidden) - 1:,} more on this line" if hidden[1:] else ""
            fault = f"invisible character {name} at column {hidden[0] + 1}{more}"
            yield Problem(path, number, f"{fault}; a reviewer cannot see it, so remove it")


def _gives_direction(line: str, at: int) -> bool:
    """Whether it is a single mark, near text that runs from right to left."""
    if line[at] not in _DIRECTION_MARKS or re.match(_INVISIBLE, line[at - 1 : at]):
        return False
    near = re.sub(_INVISIBLE, "", line[max(0, at - 40) : at + 40])
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in near)
